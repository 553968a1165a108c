// A decision or a form means what its screen showed, however long that screen has been open.
import { expect, test } from "vitest";
import { offerLinks } from "../../lib/features/suggestions/queue.ts";
import { editLink } from "../../lib/store/links.ts";
import { linkRecords } from "../../lib/store/records/link.ts";
import { BAKERY, curated } from "../support/curators.ts";
import { GONE, TAKEOVER } from "../support/pages.ts";
import { openTab } from "../support/screens.ts";

const URL = "https://records.example/guide";
const [SECOND, THIRD] = ["https://second.example/", "https://third.example/"];

async function withIncident(page = TAKEOVER) {
  const world = await curated([URL]);
  await world.turnInto(page);
  world.pages.set(SECOND, BAKERY);
  const [incident] = await world.open();
  return { ...world, incident, screen: `/incidents/${incident.id}` };
}

test("a different bad page is shown and alerts anew, and Fine from the older screen is refused", async () => {
  const { ann, screen, turnInto, link, home } = await withIncident();
  const old = await ann(screen);
  const mails = home.mail.sent.length;
  await turnInto(BAKERY);
  expect(home.mail.sent).toHaveLength(mails + 1);
  const refused = await old.press("Fine");
  expect(refused.status).toBe(409);
  expect(refused.text).toMatch(/shows another page.*Millstone Bakery/s);
  expect((await link()).health).toBe("problem");
});

test("Fine accepts the page that was shown, not one that a visit has found since", async () => {
  const { ann, screen, pages, pass, link, open } = await withIncident();
  pages.set(URL, BAKERY);
  await pass(24);
  await (await ann(screen)).press("Fine");
  expect((await link()).health).toBe("suspect");
  await pass(48, 6);
  expect(await open()).toMatchObject([{ state: "new" }]);
});

test("a failure that is called fine is a link that cannot be checked", async () => {
  const { ann, screen, pass, link } = await withIncident(GONE);
  await (await ann(screen)).press("Fine");
  expect((await link()).health).toBe("unchecked");
  await pass(96);
  expect((await link()).health).toBe("unchecked");
});

test.each([
  { label: "problem", state: "confirmed" },
  { label: "topic-shift", state: "confirmed" },
  { label: "fine", state: "closed" },
])("the label $label on Compare decides the incident, and its Undo takes that back", async ({ label, state }) => {
  const { ann, ids, call, incident, open } = await withIncident();
  const labelled = await (await ann(`/resources/${ids[0]}/compare`)).press("Save the label", { label });
  expect(await call("getIncident", { id: incident.id })).toMatchObject({ state, decision: { by: "ann@example.org" } });
  await labelled.press("Undo");
  expect(await open()).toEqual([incident]);
});

test("Undo of a pause brings its incident back as it was", async () => {
  const { ann, ids, screen, open } = await withIncident();
  await (await ann(screen)).press("Snooze");
  const before = await open();
  await (await (await ann(`/resources/${ids[0]}`)).press("Pause")).press("Undo");
  expect(await open()).toEqual(before);
});

test("Undo of an old replacement keeps a later one", async () => {
  const { ann, screen, call, ids, link } = await withIncident();
  const replaced = await (await ann(screen)).press("Replace", { url: SECOND });
  await call("updateResource", { id: ids[0], url: THIRD, force: true });
  expect((await replaced.press("Undo")).text).toContain(`given another address since: ${THIRD}`);
  expect(await link()).toMatchObject({ url: THIRD, formerUrls: [URL, SECOND] });
});

test("Undo of a replacement restores the anchor and the domain's new registration", async () => {
  const { ann, screen, home, ids } = await withIncident();
  const known = { anchor: "#burials", reregisteredAt: "2020-01-01T00:00:00.000Z" };
  const { revision: _, ...before } = await editLink(home, ids[0], (link) => ({ ...link, ...known }));
  const stored = () => linkRecords.get(home.table, { id: ids[0] });
  const replaced = await (await ann(screen)).press("Replace", { url: `${SECOND}#graves` });
  expect([(await stored()).anchor, (await stored()).reregisteredAt]).toEqual(["#graves", undefined]);
  await replaced.press("Undo");
  expect(await stored()).toEqual({ ...before, revision: expect.any(Number) });
});

test("an old Undo does not take back a colleague's decision", async () => {
  const { ann, bo, screen, open } = await withIncident();
  const snoozed = await (await ann(screen)).press("Snooze");
  await (await bo(screen)).press("Real problem");
  expect((await snoozed.press("Undo")).text).toContain("bo@example.org called it a real problem");
  expect(await open()).toMatchObject([{ state: "confirmed" }]);
});

test("a link's old Settings form changes only what was edited, and explains a clash", async () => {
  const { ann, call, ids, link } = await curated([URL]);
  const form = await ann(`/resources/${ids[0]}/settings`);
  const theirs = { url: SECOND, notes: "One\nTwo", tags: ["a"], watching: { silence: false } };
  await call("updateResource", { id: ids[0], title: "Theirs", ...theirs, force: true });
  await form.press("Save", { owner: "ann@example.org" });
  expect(await link()).toMatchObject({ ...theirs, title: "Theirs", owner: "ann@example.org" });

  const clash = await form.press("Save", { title: "Mine" });
  expect([clash.status, clash.values("title"), clash.values("url")]).toEqual([409, ["Mine"], [SECOND]]);
  expect(clash.text).toContain("to “Theirs”");
  await clash.press("Save");
  expect(await link()).toMatchObject({ ...theirs, title: "Mine", owner: "ann@example.org" });
});

test("a collection's old forms keep a colleague's pause and schedule", async () => {
  const { ann, call, id, at } = await curated([URL]);
  const [settings, schedule] = [await ann(`${at}/settings`), await ann(`${at}/dynamics`)];
  await call("updateCollection", { id, paused: true });
  await call("setSchedule", { id, adaptive: true });
  await settings.press("Save", { description: "Mine" });
  await schedule.press("Save", { maxHours: "100" });
  expect(await call("getCollection", { id })).toMatchObject({ paused: true, description: "Mine" });
  expect(await call("getSchedule", { id })).toMatchObject({ adaptive: true, maxHours: 100 });
});

test("a suggestion that a colleague has accepted keeps its link, whatever an old screen sends", async () => {
  const { ann, bo, call, home, id, at } = await curated([URL]);
  await offerLinks(home, id, [{ url: SECOND }, { url: THIRD }]);
  const old = await ann(`${at}/suggestions`);
  const rejected = await old.press("Reject", { ids: SECOND });
  await call("decideSuggestions", { id, action: "undo", urls: [SECOND] });
  await (await bo(`${at}/suggestions`)).press("Accept", { ids: SECOND });

  expect((await rejected.press("Undo")).text).toContain("accepted by bo@example.org");
  expect((await old.press("Reject", { ids: [SECOND, THIRD] })).text).toMatch(/rejected 1 suggestion.*accepted by bo/);
  await expect(call("decideSuggestions", { id, action: "reject", urls: [SECOND] })).rejects.toThrow(/accepted by bo/);
  const question = await (await ann(`${at}/suggestions?state=accepted`)).press("Put back", { ids: SECOND });
  expect((await call("getCollection", { id })).links).toBe(2);
  await question.press("Put back");
  expect((await call("getCollection", { id })).links).toBe(1);
});

test("a host's ban is replaced only after a question, survives an old form, and comes back by Undo", async () => {
  const { call, signIn } = await curated([URL]);
  const admin = await signIn();
  const rules = async () => (await call("listHostRules", {})).items;
  await call("setHostRule", { host: "vendor.example", dailyBudget: 5 });
  const change = await openTab(admin, "/admin/hosts?host=vendor.example");
  await call("setHostRule", { host: "vendor.example", dailyBudget: 5, leaveAlone: true });
  await change.press("Save", { dailyBudget: "9" });
  const banned = [{ host: "vendor.example", dailyBudget: 9, leaveAlone: true }];
  expect(await rules()).toEqual(banned);

  const fresh = await openTab(admin, "/admin/hosts");
  await (await fresh.press("Remove")).press("Undo");
  expect((await fresh.press("Save", { host: "www.vendor.example", dailyBudget: "1" })).text).toContain("is covered by");
  const question = await fresh.press("Save", { host: "Vendor.example", dailyBudget: "40" });
  expect([question.text, await rules()]).toEqual([
    expect.stringContaining("has a rule already: Never visit it"),
    banned,
  ]);
  await question.press("Save");
  expect(await rules()).toEqual([{ host: "vendor.example", dailyBudget: 40 }]);
});

test("an import's preview is carried out once, and not after a newer import of its list", async () => {
  const { call, id, runJobs } = await curated([URL]);
  const urls = async () => (await call("listResources", { id, health: "waiting" })).items.map(({ url }) => url);
  async function bring(input) {
    const job = await call("startImport", { id, ...input });
    await runJobs();
    return job.id;
  }
  const first = await bring({ text: SECOND, source: "list", dryRun: true });
  const second = await bring({ text: SECOND, source: "list", dryRun: true });
  expect(await bring({ preview: first, retire: true })).toBe(await bring({ preview: first, retire: true }));
  await bring({ text: `${SECOND}\n${THIRD}`, source: "list" });
  await bring({ preview: first, retire: true });
  await expect(bring({ preview: second, retire: true })).rejects.toThrow(/imported again since/);
  expect(await urls()).toEqual([SECOND, THIRD]);
});
