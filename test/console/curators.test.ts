// Two curators decide, undo and edit from screens that they opened at any earlier time, while the pages change.
// A small model says what must hold after every step. RUNS=500 tries more histories.
import fc from "fast-check";
import { expect, test } from "vitest";
import { BAKERY, curated } from "../support/curators.ts";
import { GONE, guide, TAKEOVER } from "../support/pages.ts";

const PAGES = {
  "Searching parish registers": guide(),
  "Harbour Motors": TAKEOVER,
  "Millstone Bakery": BAKERY,
  gone: GONE,
};
const [GOOD] = Object.keys(PAGES);
const URLS = ["https://records.example/a", "https://records.example/b"];

/** What the model knows of a link. `accepted` holds the decisions that called a page fine and have not been undone. */
const linkModel = (url) => ({ fields: { url, paused: false, title: "", notes: "" }, accepted: new Set() });

const fieldsOf = ({ url, paused, expectedTitle = "", notes = "" }) => ({ url, paused, title: expectedTitle, notes });

/** All that a decision may change. */
async function stateOf(world, index) {
  const { url, paused, health, formerUrls, incident } = await world.link(index);
  return {
    url,
    paused,
    health,
    formerUrls,
    incident: incident && { ...(await world.call("getIncident", { id: incident.id })), title: undefined },
  };
}

/** The title of the page that a link's incident shows. */
async function shownBy(world, index) {
  const { incident } = await stateOf(world, index);
  return incident ? (await world.call("getVisit", { id: incident.visitId })).title : undefined;
}

/** Presses a button that decides on some links, and if that went through, keeps its Undo with all that it must restore. */
async function decide(model, world, tab, button, edits, covered) {
  const before = await Promise.all(URLS.map((_, index) => stateOf(world, index)));
  const answer = await tab.press(button, edits);
  const changes = [];
  for (const [index, link] of model.links.entries()) {
    const after = await stateOf(world, index);
    if (JSON.stringify(after) === JSON.stringify(before[index])) continue;
    expect(Object.keys(covered)).toContain(String(index));
    const change = { index, before: before[index], after, page: covered[index], days: model.days };
    if (button === "Fine") link.accepted.add(change);
    if (button === "Replace") link.fields.url = edits.url;
    if (button === "Stop watching" || button === "Pause") link.fields.paused = true;
    changes.push(change);
  }
  if (changes.length > 0 && answer.has("Undo")) model.undos.push({ tab: answer, button, changes });
}

const pick = (list, nth) => list[list.length - 1 - (nth % list.length)];

const STEPS = {
  async change(model, world, { index, page }) {
    world.pages.set(model.links[index].fields.url, PAGES[page]);
  },
  async wait(model, world, { rounds }) {
    for (let round = 0; round < rounds; round++) await world.pass(25, 25);
    model.days += rounds;
  },
  async openIncident(model, world, { who, index }) {
    const { incident } = await world.link(index);
    if (incident)
      model.incidents.push({
        tab: await world[who](`/incidents/${incident.id}`),
        covered: { [index]: await shownBy(world, index) },
      });
  },
  async openInbox(model, world, { who }) {
    const tab = await world[who]("/");
    if (tab.has("Fine"))
      model.inboxes.push({ tab, covered: { 0: await shownBy(world, 0), 1: await shownBy(world, 1) } });
  },
  async openSettings(model, world, { who, index }) {
    const tab = await world[who](`/resources/${world.ids[index]}/settings`);
    model.forms.push({ tab, index, drawn: { ...model.links[index].fields } });
  },
  async decideOne(model, world, { nth, button }) {
    const { tab, covered } = pick(model.incidents, nth) ?? {};
    const url = `https://moved.example/${++model.count}`;
    world.pages.set(url, guide());
    if (tab) await decide(model, world, tab, button, button === "Replace" ? { url } : {}, covered);
  },
  async decideAll(model, world, { nth, button }) {
    const { tab, covered } = pick(model.inboxes, nth) ?? {};
    if (tab && button !== "Replace") await decide(model, world, tab, button, { ids: tab.values("ids") }, covered);
  },
  async pause(model, world, { who, index }) {
    await decide(
      model,
      world,
      await world[who](`${world.at}/links`),
      "Pause",
      { ids: world.ids[index] },
      { [index]: undefined },
    );
  },
  async edit(model, world, { nth, field }) {
    const { tab, index, drawn } = pick(model.forms, nth) ?? {};
    if (!tab) return;
    const { fields } = model.links[index];
    const value = field === "url" ? `https://moved.example/${++model.count}` : `${GOOD} ${++model.count}`;
    if (field === "url") world.pages.set(value, guide());
    const clashes = fields[field] !== drawn[field];
    expect((await tab.press("Save", { [field]: value })).status).toBe(clashes ? 409 : 200);
    if (!clashes) fields[field] = value;
  },
  async undo(model, world, { nth }) {
    const undo = pick(model.undos, nth);
    if (!undo) return;
    model.undos.splice(model.undos.indexOf(undo), 1);
    const found = await Promise.all(URLS.map((_, index) => stateOf(world, index)));
    await undo.tab.press("Undo");
    for (const change of undo.changes) {
      const { index, before, after, days } = change;
      const [link, now] = [model.links[index], await stateOf(world, index)];
      const isUntouched = days === model.days && JSON.stringify(found[index]) === JSON.stringify(after);
      if (isUntouched) expect(now).toEqual(before);
      if (JSON.stringify(now) === JSON.stringify(found[index])) continue;
      link.accepted.delete(change);
      // Whatever else has happened since, an Undo takes back only what its own decision did.
      if (undo.button === "Replace" && link.fields.url === after.url) link.fields.url = before.url;
      if (undo.button === "Stop watching" || undo.button === "Pause") link.fields.paused = false;
    }
  },
};

async function check(model, world) {
  for (const [index, link] of model.links.entries()) {
    const stored = await world.link(index);
    expect(fieldsOf(stored), "no edit is lost").toEqual(link.fields);
    if (stored.health !== "healthy") continue;
    const { items } = await world.call("listVisits", { id: stored.id });
    const { title } = items.find(({ url }) => url === stored.url);
    // Whoever gives a link an address vouches for the first page that is found there.
    const first = items.findLast(({ url, status }) => url === stored.url && status === 200);
    const accepted = [first.title, ...[...link.accepted].map(({ page }) => page)];
    expect(accepted, "only an accepted page is healthy").toContain(title);
  }
}

const WEIGHTS = {
  change: 3,
  wait: 3,
  openIncident: 3,
  openInbox: 2,
  openSettings: 1,
  decideOne: 4,
  decideAll: 2,
  pause: 1,
  edit: 2,
  undo: 4,
};

const step = fc.record({
  name: fc.oneof(...Object.entries(WEIGHTS).map(([name, weight]) => ({ arbitrary: fc.constant(name), weight }))),
  who: fc.constantFrom("ann", "bo"),
  index: fc.constantFrom(0, 1),
  nth: fc.constantFrom(0, 0, 1, 2),
  page: fc.constantFrom(...Object.keys(PAGES)),
  rounds: fc.constantFrom(1, 2, 3),
  button: fc.constantFrom("Fine", "Fine", "Real problem", "Snooze", "Stop watching", "Replace"),
  field: fc.constantFrom("title", "notes", "notes", "url"),
});

test("no page that nobody accepted becomes healthy, no edit is lost, and Undo restores exactly", async () => {
  const undone = new Set();
  const history = fc.asyncProperty(
    fc.array(step, { minLength: 1, maxLength: 50, size: "max" }),
    fc.boolean(),
    async (steps, keepNoCopies) => {
      const world = await curated(URLS);
      if (keepNoCopies) await world.call("setHostRule", { host: "records.example", keepNoCopies });
      await world.turnInto(TAKEOVER);
      const model = { links: URLS.map(linkModel), incidents: [], inboxes: [], forms: [], undos: [], days: 0, count: 0 };
      const opening = ["openIncident", "openInbox", "openSettings"].map((name) => ({ name, who: "ann", index: 0 }));
      for (const each of [...opening, ...steps]) {
        world.home.clock.advance(1000);
        if (each.name === "undo") undone.add(pick(model.undos, each.nth)?.button);
        await STEPS[each.name](model, world, each);
        await check(model, world);
      }
    },
  );
  await fc.assert(history, { seed: 11, numRuns: Number(process.env.RUNS ?? 25), endOnFailure: true });
  expect([...undone]).toEqual(expect.arrayContaining(["Fine", "Snooze", "Stop watching", "Replace", "Pause"]));
});
