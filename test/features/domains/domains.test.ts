import { expect, onTestFinished, test, vi } from "vitest";
import { runJobs } from "../../../lib/app/jobs/run.ts";
import { sweep } from "../../../lib/pipeline/sweep.ts";
import { DAY_MS, MINUTE_MS } from "../../../lib/ports/clock.ts";
import { collect } from "../../../lib/ports/many.ts";
import { everyItem } from "../../../lib/ports/records.ts";
import * as catalogue from "../../../lib/store/catalogue/read.ts";
import { linkRecords } from "../../../lib/store/records/link.ts";
import { testHome } from "../../support/home.ts";
import { startRdap } from "../../support/rdap.ts";
import { reply } from "../../support/server.ts";
import { daysAgo } from "../archives/support.ts";

const SOUND = { registration: daysAgo(4000), expiration: daysAgo(-900) };

async function setUp(domains, urls) {
  const rdap = await startRdap(domains);
  const app = testHome({ loopback: true, settings: { LINKDRIFT_RDAP_URL: rdap.rdapUrl } });
  const { id, ids } = await app.collect(urls);
  async function after(days) {
    app.home.clock.advance(days * DAY_MS);
    await app.runJobs();
    await sweep(app.home, { final: true });
    return (await app.call("listDomains", { id })).items.map(({ domain, warning, state }) => [
      domain,
      warning ?? state,
    ]);
  }
  return { ...app, rdap, id, ids, after, lookUps: () => rdap.paths().filter((path) => path.includes("/domain/")) };
}

test("each domain is looked up once, however many links and collections have it", async () => {
  const app = await setUp({ "a.example": SOUND }, [
    "https://a.example/1",
    "https://www.a.example/2",
    "https://b.test/",
  ]);
  await app.collect(["https://a.example/3"], "Others");
  await app.call("checkDomains", { id: app.id });
  await app.after(0);
  await app.after(1);
  expect(await app.after(20)).toEqual([
    ["a.example", "registered"],
    ["b.test", "unknown"],
  ]);
  expect(app.lookUps()).toEqual(["/rdap/domain/a.example"]);
  expect(app.home.mail.sent).toEqual([]);
});

test("a domain about to lapse reaches its links' subscribers once, and a renewal clears it", async () => {
  const app = await setUp({ "a.example": { ...SOUND, expiration: daysAgo(-25) } }, ["https://a.example/"]);
  await app.call("createSubscription", { id: app.id, channel: "email", target: "curator@example.org" });
  await app.call("createSubscription", { id: app.id, channel: "email", target: "other@example.org", owner: "Maps" });
  expect([await app.after(1), app.home.mail.sent]).toEqual([[["a.example", "expiring"]], []]);
  await app.after(12);
  await app.after(3);
  expect(app.home.mail.sent).toMatchObject([
    { to: "curator@example.org", text: expect.stringContaining(`only until ${daysAgo(-25).slice(0, 10)}`) },
  ]);
  app.rdap.domains["a.example"] = SOUND;
  expect(await app.after(3)).toEqual([["a.example", "registered"]]);
});

test("a domain registered anew is marked for the judge, but not one that a link was moved to", async () => {
  const app = await setUp({ "a.example": SOUND, "b.example": SOUND }, ["https://a.example/", "https://b.example/"]);
  await app.after(1);
  app.rdap.domains["a.example"] = app.rdap.domains["new.example"] = { ...SOUND, registration: daysAgo(-10) };
  await app.call("updateResource", { id: app.ids[1], url: "https://new.example/", force: true });
  expect(await app.after(40)).toEqual([
    ["a.example", "registered-anew"],
    ["new.example", "registered"],
  ]);
  const stored = await linkRecords.getMany(
    app.home.table,
    app.ids.map((id) => ({ id })),
  );
  expect(stored.map(({ reregisteredAt }) => reregisteredAt)).toEqual([daysAgo(-10), undefined]);
  expect(app.home.mail.sent).toMatchObject([
    { to: "admin@example.org", subject: "Early warning for a.example (Guides)" },
  ]);
});

test("a registry's failure hides no other domain's warning", async () => {
  const app = await setUp({ "b.example": { status: ["pending delete"] } }, [
    "https://a.example/",
    "https://b.example/",
    "https://c.example/",
  ]);
  app.rdap.interruptions.push(reply("", { status: 500 }));
  expect(await app.after(1)).toEqual([
    ["b.example", "lapsed"],
    ["c.example", "lapsed"],
    ["a.example", "unchecked"],
  ]);
});

test("a large collection's domains are listed by its check, and a request reads none of its links", async () => {
  const urls = ["a.example/1", "www.a.example/2", "b.example/", "c.example/", "d.test/"].map((url) => `https://${url}`);
  const app = await setUp({ "a.example": SOUND, "b.example": SOUND }, urls);
  const list = (cursor) => app.call("listDomains", { id: app.id, limit: 1, cursor });
  onTestFinished(() => vi.restoreAllMocks());
  vi.spyOn(catalogue, "countLinks").mockResolvedValue(1_000_000);
  expect(await list()).toMatchObject({ items: [], isPending: true });

  await app.after(1);
  const reads = vi.spyOn(catalogue, "linksOf");
  const stored = await collect(everyItem(list));
  expect(stored.map(({ domain, links }) => `${domain} ${links}`).join()).toBe(
    "c.example 1,a.example 2,b.example 1,d.test 1",
  );
  expect(await list()).toMatchObject({ warnings: 1, listedAt: expect.any(String) });
  expect(reads).not.toHaveBeenCalled();
  vi.restoreAllMocks();
  expect(await collect(everyItem(list))).toEqual(stored);
});

test("no public service is called on a schedule about a private link", async () => {
  const app = testHome({ settings: { LINKDRIFT_RDAP_URL: "", LINKDRIFT_WAYBACK_URL: "" } });
  await app.collect(["https://a.example/", "http://127.0.0.1:9/"]);
  await app.pass(72);
  const before = app.network.requests.length;
  await app.runJobs();
  expect((await app.call("listIncidents", {})).items).toHaveLength(2);
  expect(app.network.requests).toHaveLength(before);
});

test("a run leaves a long check after a minute, and the next one tells what was learnt", async () => {
  const names = Array.from({ length: 40 }, (_, i) => `site-${10 + i}.example`);
  const sound = Object.fromEntries(names.slice(1).map((name) => [name, SOUND]));
  const app = await setUp(
    sound,
    names.map((name) => `https://${name}/`),
  );
  const { clock, mail } = app.home;
  async function runNextDay() {
    clock.advance(DAY_MS);
    const startMs = clock.nowMs();
    await runJobs(app.home, { upkeepDeadlineMs: startMs + MINUTE_MS });
    await sweep(app.home, { final: true });
    return clock.nowMs() - startMs;
  }
  expect(await runNextDay()).toBeLessThan(1.5 * MINUTE_MS);
  await runNextDay();
  expect(app.lookUps().length).toBeLessThan(names.length);
  expect(new Set(app.lookUps()).size).toBe(app.lookUps().length);
  expect(mail.sent).toMatchObject([{ text: expect.stringContaining("site-10.example is not registered") }]);
});
