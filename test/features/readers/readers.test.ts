import { gunzipSync } from "node:zlib";
import { expect, test, vi } from "vitest";
import { copySearches } from "../../../lib/features/archives/copies.ts";
import { scriptWith } from "../../../lib/features/readers/publication.ts";
import { HOUR_MS, iso } from "../../../lib/ports/clock.ts";
import { range } from "../../../lib/stats/descriptive.ts";
import { ORIGIN } from "../../support/console.ts";
import { citedByGuides, citedIn, GONE } from "../../support/guides.ts";

const at = (name) => `https://${name}.example.org/page`;
const PROXY = "https://ezproxy.example.edu/login?url=";
const rulesIn = (script) => JSON.parse(script.slice(script.lastIndexOf("({\n") + 1, -");\n".length));

async function publishing(entries) {
  const world = await citedByGuides(entries);
  const url = `${ORIGIN}/published/${world.id}/readers.js`;
  async function publish() {
    await world.call("setReadersScript", { id: world.id, enabled: true });
    await world.runJobs();
    return (await world.visitor().get(url)).text;
  }
  return { ...world, url, publish };
}

test("it holds what readers of public pages need, and nothing else", async () => {
  const keyed = `${at("keyed")}?api_key=Can4ryPass99`;
  const world = await publishing([
    citedIn("Maps", "Ann Reed", `${PROXY}${at("moved")}#part`),
    citedIn("Maps", "Ann Reed", "../hours"),
    citedIn("Maps", "Ann Reed", at("gone")),
    citedIn("Maps", "Ann Reed", at("snoozed")),
    citedIn("Maps", "Ann Reed", at("fine")),
    citedIn("Maps", "Ann Reed", keyed),
    citedIn("Maps", "Ann Reed", at("locked")),
    citedIn("Staff wiki", "Bo", at("moved"), { isPublic: false }),
    citedIn("Staff wiki", "Bo", at("private"), { isPublic: false }),
    citedIn("A list", "Bo", at("listed"), { isPublic: undefined }),
  ]);
  await world.turnInto(GONE, at("gone"), at("snoozed"), keyed, at("private"), at("listed"));
  await world.call("decideIncident", { id: (await world.incidentOf(at("snoozed"))).id, action: "snooze" });
  await world.replace(at("moved"), at("new"));
  await world.replace("https://guides.example.edu/hours", "https://guides.example.edu/opening");
  await world.replace(at("locked"), `${at("locked")}s?token=Can4ryPass99`);
  const copy = {
    url: `https://archive.example.org/2025/${at("gone")}`,
    time: "2025-03-04T10:00:00.000Z",
    title: "Tides",
  };
  await world.home.table.put(
    copySearches.toRow({ resourceId: await world.idOf(at("gone")), url: at("gone"), searchedAt: iso(0), copy }),
  );

  expect(rulesIn(await world.publish())).toEqual({
    [at("gone")]: { notice: "gone", copy: copy.url, copiedOn: "2025-03-04" },
    [PROXY + at("moved")]: { to: PROXY + at("new") },
    "https://guides.example.edu/hours": { to: "https://guides.example.edu/opening" },
  });
  expect(await world.call("getReadersScript", { id: world.id })).toMatchObject({
    url: world.url,
    replacements: 2,
    notices: 1,
  });

  await world.cite([citedIn("Maps", "Ann Reed", at("gone"), { isPublic: false })]);
  world.home.clock.advance(HOUR_MS);
  await world.runJobs();
  expect((await world.visitor().get(world.url)).text).not.toContain("gone.example.org");
});

test.each(["http://wiki.corp/", "http://10.0.0.7/", "https://intranet.example.edu/"])(
  "a page at %s is not public",
  async (url) => {
    const world = await publishing([citedIn("Staff", "Bo", at("moved"), { citedBy: { url } })]);
    await world.replace(at("moved"), at("new"));
    vi.spyOn(world.home.web, "resolve").mockResolvedValue(["10.0.0.7"]);
    expect(rulesIn(await world.publish())).toEqual({});
  },
);

test("a site that has a private address inside the campus is named, and published once a curator calls it public", async () => {
  const world = await publishing([citedIn("Maps", "Ann", at("moved"))]);
  await world.replace(at("moved"), at("new"));
  vi.spyOn(world.home.web, "resolve").mockResolvedValue(["10.0.0.7"]);
  await world.publish();
  const [admin, path] = [await world.signIn(), `/collections/${world.id}/readers`];
  expect((await admin.get(path)).text).toContain("leaves out the links on guides.example.edu");
  await admin.post(`${path}/hosts`, { publicHosts: "Guides.example.edu" });
  expect(rulesIn(await world.publish())).toEqual({ [at("moved")]: { to: at("new") } });
  expect((await admin.get(path)).text).not.toContain("leaves out the links");
});

test("anyone can fetch it, compressed and with no cookie, until it is switched off", async () => {
  const world = await publishing([citedIn("Maps", "Ann", at("moved"))]);
  const { app, url, call, id } = world;
  expect((await app.request(url)).status).toBe(404);
  const script = await world.publish();
  const answer = await app.request(url, { headers: { "Accept-Encoding": "gzip, br" } });
  expect(gunzipSync(await answer.arrayBuffer()).toString()).toBe(script);
  expect((await call("getReadersScriptFile", { id })).script).toBe(script);
  expect(answer.headers.getSetCookie()).toEqual([]);
  const again = await app.request(url, { headers: { "If-None-Match": answer.headers.get("ETag") } });
  expect([again.status, again.headers.get("Access-Control-Allow-Origin")]).toEqual([304, "*"]);
  await call("setReadersScript", { id, enabled: false });
  expect((await app.request(url)).status).toBe(404);
  await world.publish();
  await call("deleteCollection", { id });
  await world.runJobs();
  expect((await app.request(url)).status).toBe(404);
});

test("a job that is under way when the script is switched off does not put it back", async () => {
  const world = await publishing([citedIn("Maps", "Ann", at("moved"))]);
  const { blobs } = world.home;
  const put = blobs.put.bind(blobs);
  vi.spyOn(blobs, "put").mockImplementation(async (key, bytes) => {
    if (key.includes("/published/")) await world.call("setReadersScript", { id: world.id, enabled: false });
    return put(key, bytes);
  });
  expect(await world.publish()).toBe("Nothing is published here.");
});

test("a script that is full keeps its notices, and counts what it leaves out", async () => {
  const long = (number) => `${at("long")}/${"x".repeat(2000)}${number}`;
  const rules = [
    ...range(600).map((number) => [long(number), { to: long(-number) }]),
    [at("spam"), { notice: "taken" }],
  ];
  const { text, counts } = await scriptWith(async function* () {
    yield rules;
  });
  expect(counts.leftOut).toBeGreaterThan(0);
  expect(Object.keys(rulesIn(text))).toHaveLength(601 - counts.leftOut);
  expect(rulesIn(text)[at("spam")]).toEqual({ notice: "taken" });
});
