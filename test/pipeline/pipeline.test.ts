import { describe, expect, test } from "vitest";
import { analyze } from "../../lib/pipeline/analyze.ts";
import { queueDue } from "../../lib/pipeline/embedded/queueing.ts";
import { fetchVisits } from "../../lib/pipeline/fetch.ts";
import { relearn } from "../../lib/pipeline/relearn.ts";
import { DAY_MS, HOUR_MS, iso } from "../../lib/ports/clock.ts";
import { StoreUnavailableError } from "../../lib/ports/errors.ts";
import { collect } from "../../lib/ports/many.ts";
import { heads, models } from "../../lib/store/records/head.ts";
import { visits, visitsOf } from "../../lib/store/records/visit.ts";
import { testHome } from "../support/home.ts";
import { DOWN, GONE, guide, PARKED, TAKEOVER } from "../support/pages.ts";

const URL = "https://records.example/guide";

async function watching() {
  const world = testHome();
  world.pages.set(URL, guide());
  const { id, ids } = await world.collect([URL]);
  await world.run();
  const resourceId = ids[0];
  const snapshots = async () => (await world.home.blobs.list(`resources/${resourceId}/`)).items;
  const history = () => collect(visits.all(world.home.table, visitsOf(resourceId)));
  return { ...world, id, resourceId, snapshots, history, mail: world.home.mail.sent };
}

describe("from a visit to an alert", () => {
  test("a swapped page is confirmed an hour later, and raises one alert that says what it used to say", async () => {
    const { pages, pass, mail, call, id } = await watching();
    pages.set(URL, TAKEOVER);
    expect(await pass(24)).toMatchObject([{ verdict: expect.stringMatching(/topic-shift|abnormal/), alert: false }]);
    expect(await pass(0.5)).toEqual([]);
    expect(await pass(0.6)).toMatchObject([{ alert: true }]);
    await pass(24 * 5);

    expect(mail).toHaveLength(1);
    expect(mail[0]).toMatchObject({ to: "admin@example.org" });
    expect(mail[0].text).toContain(URL);
    expect(mail[0].text).toMatch(/parish|registers|archivists/i);
    expect((await call("listResources", { id })).items).toMatchObject([{ health: "problem", visits: 8 }]);
  });

  test("a failure that turns into a parked page is one incident with two alerts, and recovery closes it", async () => {
    const { pages, pass, call, id } = await watching();
    pages.set(URL, DOWN);
    const down = await pass(72, 6);
    pages.set(URL, PARKED);
    const parked = await pass(48, 6);
    expect([...down, ...parked].flatMap(({ event }) => event ?? [])).toEqual(["opened", "changed"]);
    expect((await call("listIncidents", {})).items).toMatchObject([{ problem: "parked" }]);

    pages.set(URL, guide());
    expect((await pass(24)).at(-1)).toMatchObject({ event: "recovered", alert: false });
    expect((await call("listIncidents", {})).items).toEqual([]);
    expect((await call("listClosedIncidents", { id })).items).toMatchObject([{ resolution: "recovered" }]);
  });

  test("one bad day opens nothing", async () => {
    const { pages, pass, mail } = await watching();
    pages.set(URL, GONE);
    await pass(24);
    pages.set(URL, guide());
    expect((await pass(24)).at(-1)).toMatchObject({ verdict: "no-change" });
    expect(mail).toEqual([]);
  });

  test("a page that blocks us is unchecked: neither healthy nor a problem", async () => {
    const { pages, pass, call, id, mail } = await watching();
    pages.set(URL, { status: 403, body: "Forbidden" });
    await pass(24 * 3);
    expect((await call("getCollection", { id })).totals).toMatchObject({ healthy: 0, problem: 0, unchecked: 1 });
    expect(mail).toEqual([]);
  });
});

describe("what is stored", () => {
  test("a snapshot only when the text differs, and a model only when it learns", async () => {
    const { pages, pass, snapshots, home, resourceId } = await watching();
    pages.set(URL, guide(0, "<p>Generated Mon, 05 Jan 2026 12:00:00 GMT</p>"));
    await pass(24);
    const [kept, model] = [await snapshots(), await models.get(home.table, { resourceId })];
    pages.set(URL, guide(0, "<p>Generated Tue, 06 Jan 2026 12:00:09 GMT</p>"));
    expect(await pass(24)).toMatchObject([{ verdict: "no-change" }]);
    expect(await snapshots()).toEqual(kept);
    expect(await models.get(home.table, { resourceId })).toEqual(model);

    pages.set(URL, guide(1));
    expect(await pass(24)).toMatchObject([{ verdict: "normal-change" }]);
    expect(await snapshots()).toHaveLength(kept.length + 1);
  });

  test("the head stays under 1 KB with an incident open", async () => {
    const { pages, pass, home, resourceId } = await watching();
    for (let day = 1; day < 12; day++) {
      pages.set(URL, guide(day));
      await pass(24);
    }
    pages.set(URL, TAKEOVER);
    await pass(48, 2);
    const head = await home.table.get(heads.key({ resourceId }));
    expect(head.incidentId).toBeDefined();
    expect(JSON.stringify(head).replace(/[",:{}]/g, "").length).toBeLessThan(1000);
  });

  test("a host that allows no copies is still judged, and only the judge's outcomes are kept", async () => {
    const { pages, call, collect, run, pass, home } = testHome();
    await call("setHostRule", { host: "records.example", keepNoCopies: true });
    pages.set(URL, guide());
    await collect([URL]);
    await run();
    pages.set(URL, TAKEOVER);
    expect((await pass(48, 2)).filter(({ alert }) => alert)).toHaveLength(1);
    expect((await home.blobs.list("")).items.filter((key) => !key.includes("/outcomes/"))).toEqual([]);
  });

  test("a lost model is rebuilt from the snapshots, as it would have been", async () => {
    const { pages, pass, home, resourceId } = await watching();
    const stored = async () => Buffer.from((await models.get(home.table, { resourceId })).bytes).toString("hex");
    for (const day of [1, 2, 3, 4]) {
      if (day === 3) await home.table.delete(models.key({ resourceId }));
      pages.set(URL, guide(day));
      expect(await pass(24)).toMatchObject([{ verdict: "normal-change" }]);
    }
    const learnt = await stored();
    await relearn(home, resourceId);
    expect(await stored()).toBe(learnt);
  });

  test("a replay leaves an open incident as it is, and sends nothing", async () => {
    const { pages, pass, home, resourceId, call, mail } = await watching();
    pages.set(URL, PARKED);
    await pass(48, 2);
    const before = await call("listIncidents", {});
    await relearn(home, resourceId);
    await pass(24);
    expect((await call("listIncidents", {})).items).toEqual(before.items);
    expect(mail).toHaveLength(1);
  });

  test("a selector that matches nothing is pointed out", async () => {
    const { call, resourceId, run } = await watching();
    await call("updateResource", { id: resourceId, watching: { watch: "#hours" }, force: true });
    expect(await run()).toMatchObject([{ reasons: [expect.stringContaining("matches nothing")] }]);
  });

  test("new selectors start a new habit instead of raising an alarm", async () => {
    const { call, resourceId, run, mail } = await watching();
    await call("updateResource", { id: resourceId, watching: { watch: "h1, h2" } });
    expect(await run()).toMatchObject([{ verdict: "first-visit" }]);
    expect(mail).toEqual([]);
  });
});

describe("messages that come twice, late or never", () => {
  async function queued(world) {
    world.home.clock.advance(DAY_MS + HOUR_MS);
    await queueDue(world.home);
    const messages = await world.home.inbox.peek(10);
    await world.home.inbox.acknowledge(messages.map(({ id }) => id));
    return messages;
  }

  test("a doubled message makes one visit, and doubled wake-ups one step", async () => {
    const world = await watching();
    world.pages.set(URL, guide(1));
    const [message] = await queued(world);
    const requests = () => world.network.requests.filter(({ url }) => url === URL).length;
    expect(await fetchVisits(world.home, [message, message])).toEqual([]);
    const before = requests();
    await fetchVisits(world.home, [message]);
    const key = visits.key((await world.history())[1]);
    await Promise.all([analyze(world.home, key), analyze(world.home, key), analyze(world.home, key)]);

    expect(requests()).toBe(before);
    expect(await heads.get(world.home.table, world)).toMatchObject({
      visits: 2,
      revision: 2,
      verdict: "normal-change",
    });
  });

  test("a poisoned message fails alone", async () => {
    const world = await watching();
    const messages = [{ id: "a", body: "{" }, { id: "b", body: "{}" }, ...(await queued(world))];
    expect(await fetchVisits(world.home, messages)).toEqual(["a", "b"]);
    expect(await world.history()).toHaveLength(2);
  });

  test("a commit that is lost after the model was written is finished, not stepped again", async () => {
    const world = await watching();
    const { home } = world;
    world.pages.set(URL, guide(1));
    await fetchVisits(home, await queued(world));
    const key = visits.key((await world.history())[1]);
    const failing = { ...home.table, update: () => Promise.reject(new StoreUnavailableError("full")) };
    await expect(analyze({ ...home, table: failing }, key)).rejects.toThrow("full");

    const written = await models.get(home.table, world);
    await analyze(home, key);
    expect(await models.get(home.table, world)).toEqual(written);
    expect(await heads.get(home.table, world)).toMatchObject({
      visits: 2,
      model: written.stamp,
      verdict: "normal-change",
    });
  });

  test("a visit that lands behind the cursor is judged by a silent replay", async () => {
    const world = await watching();
    await world.pass(48);
    const [first] = await world.history();
    const at = iso(Date.parse(first.time) + HOUR_MS);
    const late = { ...first, dueAt: at, time: at, judged: undefined };
    await world.home.table.put(visits.toRow(late));
    await world.run();
    expect((await world.history())[1].judged.verdict).toBe("no-change");
    expect(await heads.get(world.home.table, world)).toMatchObject({ visits: 4 });
  });

  test("a run that died after queueing is carried on by the next, with one visit", async () => {
    const world = await watching();
    world.home.clock.advance(DAY_MS);
    await queueDue(world.home);
    expect(await world.run({ all: true })).toHaveLength(1);
    expect(await world.home.inbox.peek(10)).toEqual([]);
  });

  test("a visit that ends after its link was removed leaves nothing behind", async () => {
    const world = await watching();
    const [visit] = await world.history();
    await world.call("deleteResource", { id: world.resourceId });
    await world.home.table.put(visits.toRow({ ...visit, judged: undefined }));
    await world.run();
    expect((await world.home.table.query({ pk: `r#${world.resourceId}` })).items).toEqual([]);
  });
});

describe("the schedule on one machine", () => {
  test("a daily cron job that starts a little early still visits", async () => {
    const { pass } = await watching();
    expect(await pass(23.97)).toHaveLength(1);
    expect(await pass(12)).toEqual([]);
  });

  test("a link's own interval overrides its collection's", async () => {
    const { call, id, resourceId, run, pass } = await watching();
    await call("updateCollection", { id, watching: { everyHours: 168 } });
    await call("updateResource", { id: resourceId, watching: { everyHours: 6 } });
    await run();
    expect(await pass(24, 6)).toHaveLength(4);
  });

  test("a host's daily budget goes round all of its links", async () => {
    const { pages, call, collect, run, pass } = testHome();
    const urls = Array.from({ length: 6 }, (_, i) => `https://records.example/${i}`);
    for (const url of urls) pages.set(url, guide());
    await call("setHostRule", { host: "records.example", dailyBudget: 2 });
    await collect(urls);
    const rows = [...(await run()), ...(await pass(48))];
    expect(rows.map(({ url }) => url).sort()).toEqual(urls);
  });

  test("a slow host holds up no other", async () => {
    const { pages, collect, run } = testHome();
    const slow = Array.from({ length: 5 }, (_, i) => `https://slow.example/${i}`);
    for (const url of slow) pages.set(url, { body: guide(), tookMs: 9000 });
    pages.set(URL, guide());
    await collect([...slow, URL]);
    expect((await run())[0].url).toBe(URL);
  });
});

test("pausing a collection also stops the visits that were queued", async () => {
  const { home, call, id, run, history } = await watching();
  home.clock.advance(DAY_MS);
  await queueDue(home);
  expect(await home.inbox.peek(10)).toHaveLength(1);
  await call("updateCollection", { id, paused: true });
  expect(await run()).toEqual([]);
  expect(await history()).toHaveLength(1);
});
