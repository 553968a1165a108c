import { expect, test, vi } from "vitest";
import { sweepAlerts } from "../../../lib/alerts/sweep.ts";
import { ownerRecordsOf } from "../../../lib/features/owners/records.ts";
import { DAY_MS, HOUR_MS } from "../../../lib/ports/clock.ts";
import { collect } from "../../../lib/ports/many.ts";
import { everyItem } from "../../../lib/ports/records.ts";
import { range } from "../../../lib/stats/descriptive.ts";
import { citedByGuides, citedIn, GONE } from "../../support/guides.ts";
import { openTab } from "../../support/screens.ts";

const [TIDES, CHARTS, FINE] = ["tides", "charts", "fine"].map((name) => `https://${name}.example.org/page`);
const NEW = "https://tides.example.org/new";
const PROXY = "https://ezproxy.example.edu/login?url=";
const [ANN, BO] = ["ann@example.edu", "bo@example.edu"];

async function library(entries = []) {
  const world = await citedByGuides([
    citedIn("Maps", "Ann Reed", `${PROXY}${TIDES}`, { ownerEmail: ANN }),
    citedIn("Maps", "Ann Reed", CHARTS, { ownerEmail: ANN }),
    citedIn("Sailing", "Bo Lind", TIDES),
    citedIn("Botany", "Cy", FINE, { ownerEmail: "cy@example.edu" }),
    citedIn("Opening hours", undefined, TIDES),
    ...entries,
  ]);
  const { call, id, home } = world;
  async function settle() {
    await world.runJobs();
    await sweepAlerts(home);
  }
  return {
    ...world,
    settle,
    refresh: () => call("refreshWorklists", { id }).then(settle),
    switchTo: (digest) => call("setOwnerDigests", { id, digest }).then(settle),
    later(ms) {
      home.clock.advance(ms);
      return settle();
    },
    tasksOf: async (owner) => (await call("getWorklist", { id, owner })).items,
    mailTo: (address) => home.mail.sent.filter(({ to }) => to === address),
  };
}

const worklistIn = ({ text }) => text.match(/Open your worklist: (\S+)/)[1];

test("each owner gets their own citations, and curators see what has no owner or no address", async () => {
  const world = await library();
  await world.turnInto(GONE, TIDES);
  await world.replace(TIDES, NEW);
  await world.switchTo("daily");
  expect(await world.call("listOwners", { id: world.id })).toMatchObject({
    items: [
      { name: "Ann Reed", email: ANN, links: 2, tasks: 1 },
      { name: "Bo Lind", email: undefined, links: 1, tasks: 1 },
      { name: "Cy", tasks: 0 },
    ],
    unowned: { tasks: 1, pages: 1 },
    unaddressed: { owners: 1, tasks: 1 },
  });
  expect(await world.tasksOf("ann reed")).toMatchObject([
    {
      citedBy: "Maps",
      problem: "not-found",
      text: "the tide tables",
      newUrl: PROXY + NEW,
      editUrl: "https://guides.example.edu/maps/edit",
    },
  ]);
  expect(await world.tasksOf(undefined)).toMatchObject([{ citedBy: "Opening hours", newUrl: NEW }]);
  expect(world.mailTo("cy@example.edu")).toEqual([]);

  const [letter] = world.mailTo(ANN);
  expect(letter.subject).toBe("1 link to mend on 1 page (Guides)");
  const { status, text } = await world.visitor().get(worklistIn(letter));
  expect(status).toBe(200);
  for (const shown of [letter.text, letter.html, text]) {
    for (const words of ["Page not found", "the tide tables", PROXY + NEW, "/maps/edit"])
      expect(shown).toContain(words);
    expect(shown).not.toMatch(/Sailing|Opening hours|Bo Lind/);
  }
});

test("a digest comes when there is news, at most at its cadence, and otherwise only as a reminder", async () => {
  const world = await library();
  await world.switchTo("weekly");
  expect(world.mailTo(ANN)).toEqual([]);
  await world.turnInto(GONE, TIDES);
  await world.later(HOUR_MS);
  expect(world.mailTo(ANN)).toHaveLength(1);
  expect(world.mailTo(ANN)[0].text).toContain("No new address is known yet");
  await world.replace(TIDES, NEW);
  await world.later(DAY_MS);
  expect(world.mailTo(ANN)).toHaveLength(1);
  await world.later(4 * DAY_MS);
  expect(world.mailTo(ANN)[1].text).toContain(`Change it to: ${PROXY}${NEW}`);
  for (const _ of range(3)) await world.later(9 * DAY_MS);
  expect(world.mailTo(ANN)).toHaveLength(2);
  await world.later(2 * DAY_MS);
  expect(world.mailTo(ANN)[2].subject).toMatch(/^Reminder/);
});

test("a citation stays on the list until its source is seen mended, and goes with its page to a new owner", async () => {
  const world = await library();
  await world.replace(TIDES, NEW);
  await world.switchTo("daily");
  const url = worklistIn(world.mailTo(ANN)[0]);
  await world.cite([citedIn("Maps", "Cy", `${PROXY}${TIDES}`, { ownerEmail: "cy@example.edu" })]);
  expect((await world.visitor().get(url)).text).toContain("There is nothing to mend");
  await world.later(HOUR_MS);
  expect(world.mailTo("cy@example.edu")).toHaveLength(1);

  await world.cite([citedIn("Sailing", "Bo Lind", NEW)]);
  await world.revise(NEW, (citation) =>
    citation.cited === TIDES && citation.title === "Sailing" ? undefined : citation,
  );
  expect(await world.tasksOf("Bo Lind")).toEqual([]);
  await world.refresh();
  const rows = await collect(everyItem((cursor) => world.home.table.scan(cursor)));
  expect(rows.filter(({ sk }) => sk.startsWith("task#"))).toHaveLength(2);
});

test("a snoozed problem, one that has ended and a replacement that is broken itself are not handed to owners", async () => {
  const world = await library();
  await world.replace(TIDES, NEW);
  await world.turnInto(GONE, NEW, CHARTS);
  await world.refresh();
  expect(await world.tasksOf("Ann Reed")).toMatchObject([{ citedAs: CHARTS, newUrl: undefined }]);
  await world.call("decideIncident", { id: (await world.incidentOf(CHARTS)).id, action: "snooze" });
  expect(await world.tasksOf("Ann Reed")).toEqual([]);
});

test.each([
  {
    name: "the address changes",
    end: ({ call, id }) => call("setOwnerAddresses", { id, owners: [{ name: "Ann Reed", email: BO }] }),
  },
  { name: "a curator replaces it", end: ({ call, id }) => call("renewWorklistLink", { id, owner: "Ann Reed" }) },
  {
    name: "the digests are switched off and on",
    end: (world) => world.switchTo("off").then(() => world.switchTo("daily")),
  },
])("a worklist's link ends when $name, and the owner is sent a new one", async ({ end }) => {
  const world = await library();
  await world.replace(TIDES, NEW);
  await world.switchTo("daily");
  const url = worklistIn(world.mailTo(ANN)[0]);
  await end(world);
  expect((await world.visitor().get(url)).status).toBe(404);
  await world.later(HOUR_MS);
  expect((await world.visitor().get(worklistIn(world.home.mail.sent.at(-1)))).status).toBe(200);
});

test("a worklist's link opens no other owner's list, and nothing else", async () => {
  const world = await library();
  await world.replace(TIDES, NEW);
  await world.switchTo("daily");
  const url = worklistIn(world.mailTo(ANN)[0]);
  const [ann, bo] = (await world.call("listOwners", { id: world.id })).items;
  const guest = world.visitor();
  for (const wrong of [url.replace(ann.id, bo.id), url.slice(0, -1)]) expect((await guest.get(wrong)).status).toBe(404);
  expect((await guest.get(`${url}?owner=${bo.id}&cursor=${"_".repeat(7000)}`)).text).not.toContain("Sailing");
  expect((await guest.get(`/collections/${world.id}/owners`)).location).toMatch(/^\/sign-in/);
});

test("an owner unsubscribes with one click, keeps the worklist, and can come back", async () => {
  const world = await library();
  await world.replace(TIDES, NEW);
  await world.switchTo("daily");
  const [letter] = world.mailTo(ANN);
  const guest = world.visitor();
  await guest.get(letter.unsubscribeUrl);
  expect((await world.call("listOwners", { id: world.id })).items[0].unsubscribed).toBe(false);
  expect((await guest.post(letter.unsubscribeUrl, { "List-Unsubscribe": "One-Click" }, {})).status).toBe(200);
  await world.replace(CHARTS, "https://charts.example.org/new");
  await world.later(2 * DAY_MS);
  expect(world.mailTo(ANN)).toHaveLength(1);
  await (await openTab(guest, worklistIn(letter))).press("Get the digests again");
  await world.later(HOUR_MS);
  expect(world.mailTo(ANN)[1].text).toContain("You have already heard of 1 other.");
});

test("a job that dies after posting a digest does not post it again", async () => {
  const world = await library();
  await world.replace(TIDES, NEW);
  await world.refresh();
  vi.spyOn(world.home.table, "update").mockRejectedValueOnce(new Error("Killed."));
  await world.switchTo("daily");
  expect((await ownerRecordsOf(world.home.table, world.id)).filter(({ toldAt }) => toldAt)).toEqual([]);
  await world.later(HOUR_MS);
  expect(world.mailTo(ANN)).toHaveLength(1);
});

test("a source's text stays text, and a credential is masked, in the mail and on the worklist", async () => {
  const secret = "https://data.example.org/feed?api_key=Can4ryPass99";
  const words = '<img src=x onerror="alert(1)"> see www.spam.com';
  const hostile = { ownerEmail: ANN, text: words, sentence: words, editUrl: "javascript:alert(1)" };
  const world = await library([citedIn(words, "Ann Reed", secret, hostile)]);
  await world.replace(secret, secret.replace("feed", "feeds"));
  await world.switchTo("daily");
  const [letter] = world.mailTo(ANN);
  const { text } = await world.visitor().get(worklistIn(letter));
  for (const shown of [letter.html, text]) expect(shown).not.toMatch(/<img src=x|href="javascript|Can4ry/);
  expect(letter.text).not.toMatch(/www\.spam\.com”|javascript:|Can4ry/);
});

test("a long worklist comes page by page, and only the citations of troubled links are read", async () => {
  const many = range(130).map((at) => citedIn(`Guide ${100 + (at % 13)}`, "Di", `${TIDES}#part${at}`));
  const world = await library(many);
  await world.replace(TIDES, NEW);
  const query = vi.spyOn(world.home.table, "query");
  await world.call("refreshWorklists", { id: world.id });
  await world.runJobs();
  const read = query.mock.calls.flatMap(([{ pk, from }]) => (from?.startsWith("cite#") ? pk : []));
  expect(read).toEqual([`r#${await world.idOf(NEW)}`]);
  const tasks = await collect(
    everyItem((cursor) => world.call("getWorklist", { id: world.id, owner: "Di", limit: 50, cursor })),
  );
  expect(tasks.map(({ citedBy }) => citedBy)).toEqual(many.map(({ citedBy }) => citedBy.title).sort());
  expect(new Set(tasks.map(({ newUrl }) => newUrl)).size).toBe(130);
});

test("two curators edit the table of addresses without undoing each other, and a viewer cannot see it", async () => {
  const world = await library();
  const { call, id } = world;
  const admin = await world.signIn();
  const [first, second] = [
    await openTab(admin, `/collections/${id}/owners`),
    await openTab(admin, `/collections/${id}/owners`),
  ];
  const [ann, bo] = first.values("ids")[0].split(" ");
  await first.press("Save the addresses", { [`email-${bo}`]: BO });
  const refused = await second.press("Save the addresses", { [`email-${ann}`]: "ann@home" });
  expect(refused.text).toContain("Give Ann Reed one whole mail address");
  expect(refused.values(`email-${ann}`)).toEqual(["ann@home"]);
  const saved = await refused.press("Save the addresses", { [`email-${ann}`]: "ann@home.example.org" });
  const emails = async () => (await call("listOwners", { id })).items.map(({ email }) => email);
  expect(await emails()).toEqual(["ann@home.example.org", BO, "cy@example.edu"]);
  const cleared = await saved.press("Save the addresses", { [`email-${ann}`]: "" });
  const pasted = await cleared.press("Read the list", { text: "Lind, Bo <lind@example.edu>\nEd <ed@example.edu>" });
  expect(pasted.text).toContain("Saved the address of 1 owner. Kept 1 name that no source has, such as Ed.");
  expect(await emails()).toEqual([ANN, "lind@example.edu", "cy@example.edu", "ed@example.edu"]);

  await call("setMember", { id, email: "viewer@example.org", role: "viewer" });
  expect((await (await world.signIn("viewer@example.org")).get(`/collections/${id}/owners`)).status).toBe(403);
});
