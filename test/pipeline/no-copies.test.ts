// On a host whose pages may not be kept, decisions and replays must do without snapshots.
import { expect, test } from "vitest";
import { relearn } from "../../lib/pipeline/relearn.ts";
import { unpackJson } from "../../lib/store/packing.ts";
import { BAKERY } from "../support/curators.ts";
import { testHome } from "../support/home.ts";
import { guide, TAKEOVER } from "../support/pages.ts";

const URL = "https://records.example/guide";

async function takenOver() {
  const world = testHome();
  const { call, pages, pass } = world;
  await call("setHostRule", { host: "records.example", keepNoCopies: true });
  const [id] = (await world.collect([URL])).ids;
  async function show(page, visits) {
    pages.set(URL, page);
    await pass(25 * visits, 25);
  }
  await show(guide(), 2);
  await show(TAKEOVER, 4);
  const open = async () => (await call("listIncidents", {})).items;
  const [incident] = await open();
  const decide = (action) => call("decideIncident", { id: incident.id, action });
  return { ...world, id, show, open, incident, decide, health: async () => (await call("getResource", { id })).health };
}

const edited = TAKEOVER.replace("</h1>", "</h1><p>Open on Sundays too.</p>");

test.each([
  { name: "the same page", next: TAKEOVER, health: "healthy" },
  { name: "a small edit of it", next: edited, health: "healthy" },
  { name: "a page that nobody accepted", next: BAKERY, health: "problem" },
])("after Fine, $name is $health", async ({ next, health: expected }) => {
  const { decide, show, health, open } = await takenOver();
  await decide("fine");
  expect([await health(), await open()]).toEqual(["healthy", []]);
  await show(next, 3);
  expect(await health()).toBe(expected);
});

test("Fine does not cover a page that a visit has found since", async () => {
  const { decide, show, health } = await takenOver();
  await show(BAKERY, 1);
  await decide("fine");
  expect(await health()).toBe("suspect");
  await show(BAKERY, 2);
  expect(await health()).toBe("problem");
});

test.each([
  { name: "a replay", replay: ({ home, id }) => relearn(home, id) },
  {
    name: "a label on the first visit",
    async replay({ call, id }) {
      const first = (await call("listVisits", { id })).items.at(-1);
      await call("labelVisit", { id: first.id, label: "fine" });
    },
  },
  {
    name: "an undone Fine",
    async replay({ decide, show }) {
      await decide("fine");
      await show(edited, 1);
      await decide("undo");
    },
  },
])("after $name, the incident stays open until the page recovers", async ({ replay }) => {
  const world = await takenOver();
  const { show, open, incident, health } = world;
  await replay(world);
  await show(TAKEOVER, 2);
  expect(await open()).toMatchObject([{ id: incident.id }]);
  await show(guide(), 1);
  expect([await health(), await open()]).toEqual(["healthy", []]);
});

test("Fine closes the incident of an ordinary change", async () => {
  const { call, id, decide, show, open } = await takenOver();
  await decide("fine");
  await call("updateResource", { id, watching: { sensitivity: "every-change" } });
  await show(edited, 1);
  const [changed] = await open();
  await call("decideIncident", { id: changed.id, action: "fine" });
  expect(await open()).toEqual([]);
});

test("what is kept does not hold the page's text", async () => {
  const { home, id } = await takenOver();
  const { items } = await home.blobs.list(`resources/${id}/`);
  const kept = await Promise.all(items.map(async (key) => unpackJson(await home.blobs.get(key))));
  const text = JSON.stringify(kept, (name, value) => (name === "model" ? atob(value) : value));
  expect(kept.length).toBeGreaterThan(0);
  for (const page of [guide(), TAKEOVER]) expect(text).not.toContain(/>([^<]{40})/.exec(page)[1]);
});
