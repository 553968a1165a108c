// The screens as a browser without scripts meets them. test/browser walks them in Chromium.
import { DomUtils, parseDocument } from "htmlparser2";
import { describe, expect, test } from "vitest";
import { subscriptionsOf } from "../../lib/alerts/subscribers.ts";
import { unsubscribeToken } from "../../lib/alerts/unsubscribing.ts";
import { ASSETS } from "../../lib/console/assets/assets.ts";
import { relativeTime } from "../../lib/console/ui/time.tsx";
import { DAY_MS, HOUR_MS, iso } from "../../lib/ports/clock.ts";
import { testConsole } from "../support/console.ts";
import { guide, PARKED } from "../support/pages.ts";
import { html } from "../support/server.ts";

const ME = "admin@example.org";
const URL = "https://archive.example/guide";

const elementsOf = ({ text }, wanted) => DomUtils.findAll(wanted, parseDocument(text).children);
const wordsOf = (page) => DomUtils.textContent(elementsOf(page, ({ name }) => name === "main")).replace(/\s+/g, " ");
const fieldOf = (page, field) => elementsOf(page, ({ attribs }) => attribs.name === field)[0]?.attribs;
const linkOf = (page, words) =>
  elementsOf(page, (one) => one.name === "a" && DomUtils.textContent(one).includes(words))[0]?.attribs.href;

/** A collection of `links`, which are checked once and then turn into `later`. */
async function signedInWith(links, later = undefined) {
  const world = testConsole();
  const { id, ids } = await world.collect(links);
  const serve = (page) => links.map((link) => world.pages.set(link.url ?? link, page));
  serve(guide());
  for (const url of ["https://new.example/", "https://new.example/a/guide"]) world.pages.set(url, guide());
  await world.run();
  if (later) {
    serve(later);
    await world.pass(28, 2);
  }
  const me = await world.signIn();

  /** Posts a form, lets its job run, and lands where a browser would. */
  async function send(path, fields) {
    const answer = await me.post(path, fields);
    await world.runJobs();
    return answer.location ? { ...(await me.get(answer.location)), path: answer.location } : answer;
  }
  function press(page, words, more = {}) {
    const holds = (one) => one.name === "button" && DomUtils.textContent(one).includes(words);
    const [form] = elementsOf(page, (one) => one.name === "form" && DomUtils.existsOne(holds, one.children));
    const controls = DomUtils.findAll((one) => one.attribs.type === "hidden" || holds(one), form.children);
    const fields = controls.flatMap(({ attribs }) => (attribs.name ? [[attribs.name, attribs.value]] : []));
    return send(form.attribs.action, [...fields, ...Object.entries(more)]);
  }
  const incidents = async (input = {}) => (await world.call("listIncidents", input)).items;
  return { ...world, me, send, press, incidents, id, ids, collection: `/collections/${id}` };
}

describe("triage", () => {
  test.each([
    { button: "Fine", said: "called it fine" },
    { button: "Real problem", said: "called it a real problem" },
    { button: "Snooze", said: "snoozed it until" },
    { button: "Stop watching", said: "stopped watching it" },
    { button: "Replace", said: "replaced it", fields: { url: "https://new.example/" } },
  ])("$button leads on to the next incident, and is undone", async ({ button, said, fields }) => {
    const { me, press, incidents } = await signedInWith([URL, "https://b.example/guide"], PARKED);
    const [first, second] = await incidents();
    const next = await press(await me.get(`/incidents/${first.id}`), button, fields);
    expect(next.path).toBe(`/incidents/${second.id}`);
    expect(wordsOf(next)).toMatch(new RegExp(`^You ${said.replace("it", "“Searching parish registers”")}`));
    expect(await incidents({ state: "new" })).toMatchObject([{ id: second.id }]);

    expect((await press(next, "Undo")).path).toBe(`/incidents/${first.id}`);
    expect(await incidents({ state: "new" })).toMatchObject([{ id: first.id, url: URL }, { id: second.id }]);
  });

  test("My links narrows the inbox, and the next incident stays within it", async () => {
    const links = ["a", "b", "c"].map((host) => ({ url: `https://${host}.example/guide`, title: `Registers ${host}` }));
    const { me, press } = await signedInWith(
      [{ ...links[0], owner: ME }, links[1], { ...links[2], owner: ME }],
      PARKED,
    );
    const inbox = await me.get("/incidents?mine=on&problem=&q=");
    expect(wordsOf(inbox)).not.toContain("Registers b");
    const next = await press(await me.get(linkOf(inbox, "Registers a")), "Fine");
    expect(wordsOf(next)).toContain("Registers c");
    expect((await press(next, "Fine")).path).toBe("/incidents?mine=on");
  });

  test("a host's incidents take a few lines, and a full page of them is decided and undone at once", async () => {
    const links = Array.from({ length: 76 }, (_, i) => `${URL}/${i}`);
    const { me, send, press, incidents } = await signedInWith(links, PARKED);
    const ticksOf = (page) =>
      elementsOf(page, ({ attribs }) => attribs.name === "ids").map(({ attribs }) => attribs.value);
    const inbox = await me.get("/");
    expect(wordsOf(inbox)).toContain("76 links on archive.example");
    expect(ticksOf(inbox)).toHaveLength(5);

    const ids = ticksOf(await me.get(linkOf(inbox, "Show all 76")));
    const after = await send("/incidents/decisions", [["action", "snooze"], ...ids.map((id) => ["ids", id])]);
    expect(await incidents({ state: "snoozed" })).toHaveLength(75);
    await press(after, "Undo");
    expect(await incidents({ state: "snoozed" })).toEqual([]);
  });

  test.each(["https://elsewhere.example/", "//elsewhere.example/", "/\\elsewhere.example"])(
    "a form cannot lead on to %s",
    async (onward) => {
      const { me, incidents } = await signedInWith([URL], PARKED);
      const [{ id }] = await incidents();
      expect((await me.post(`/incidents/${id}/decision`, { action: "snooze", onward })).location).toBe("/");
    },
  );
});

test("what pages and lists say stays text on every screen", async () => {
  const markup = `"'><x-mark onclick=go()>`;
  const spelt = markup.replace("<", "&lt;");
  const citedBy = { title: markup, recordId: markup, url: "javascript:go()" };
  const link = {
    url: URL,
    title: markup,
    owner: markup,
    notes: markup,
    tags: [markup],
    cited: "data:text/html,x",
    citedBy,
  };
  const parked = html(`This domain is for sale ${spelt}`, `<h1>This domain is for sale</h1><p>Buy it. ${spelt}</p>`);
  const { me, call, incidents, id, ids, collection } = await signedInWith([link], parked);
  await call("updateCollection", { id, name: markup, description: markup });
  const [incident] = await incidents();
  const paths = [
    ...["/", `/?${new URLSearchParams({ q: markup, host: markup })}`, "/collections", `/incidents/${incident.id}`],
    ...["", "/links", "/settings", "/alerts", "/activity"].map((rest) => collection + rest),
    ...["", "/compare", "/settings"].map((rest) => `/resources/${ids[0]}${rest}`),
    `/visits/${incident.visitId}/snapshot/frame`,
  ];
  for (const path of paths) {
    const page = await me.get(path);
    const active = ({ name, attribs }) =>
      name === "x-mark" || attribs.onclick || /^(javascript|data):/.test(attribs.href);
    expect([path, page.status, elementsOf(page, active)]).toEqual([path, 200, []]);
    expect(page.text, path).toContain("x-mark");
    expect(page.headers.get("Content-Security-Policy")).toContain("default-src 'none'");
  }
});

describe("forms", () => {
  test("a refused one keeps what was typed, and marks the field at fault", async () => {
    const { send, collection } = await signedInWith([]);
    const page = await send(`${collection}/settings`, { name: "Typed", everyHours: "0", paused: "on" });
    expect(page.status).toBe(400);
    expect(fieldOf(page, "name")).toMatchObject({ value: "Typed" });
    expect(fieldOf(page, "paused")).toHaveProperty("checked");
    expect(fieldOf(page, "everyHours")).toMatchObject({ value: "0", "aria-invalid": "true" });
  });

  test("a link's settings are saved, and an empty field clears its own", async () => {
    const { send, call, ids } = await signedInWith([URL]);
    const [id] = ids;
    const typed = { url: URL, tags: "maps\r\n\r\n wills ", everyHours: "168", silence: "false", phrases: "parish" };
    await send(`/resources/${id}/settings`, typed);
    const saved = await call("getResource", { id });
    expect([saved.tags, saved.watching]).toEqual([
      ["maps", "wills"],
      { everyHours: 168, silence: false, phrases: ["parish"] },
    ]);
    await send(`/resources/${id}/settings`, { url: URL, everyHours: "", silence: "" });
    expect((await call("getResource", { id })).watching).toEqual({});
  });

  test("undoing a pause leaves alone what was paused before", async () => {
    const { send, press, call, id, ids, collection } = await signedInWith([URL, "https://b.example/"]);
    await call("updateResource", { id: ids[0], paused: true });
    await press(await send(`${collection}/links/actions`, { action: "pause", ids: ids.join(" ") }), "Undo");
    expect((await call("listResources", { id, health: "paused" })).items).toMatchObject([{ id: ids[0] }]);
  });

  test("removing a link and deleting a collection both ask first", async () => {
    const { send, press, call, id, ids, collection } = await signedInWith([URL]);
    const asking = await send(`${collection}/links/actions`, { action: "remove", ids: ids[0] });
    expect((await call("getCollection", { id })).links).toBe(1);
    await press(asking, "Remove 1 link");
    expect((await call("getCollection", { id })).links).toBe(0);
    expect((await send(`${collection}/delete`, { confirm: "Other" })).status).toBe(400);
    expect(wordsOf(await send(`${collection}/delete`, { confirm: "Guides" }))).toContain("Your first collection");
  });

  test("check now waits for its visit, and a label on that is undone", async () => {
    const { me, send, press, pass, call, home, ids } = await signedInWith([URL]);
    home.clock.advance(HOUR_MS);
    const waiting = await send(`/resources/${ids[0]}/check`);
    expect(waiting.text).toContain("data-live");
    await pass(0.01);
    expect(wordsOf(await me.get(waiting.path))).toContain("Checked just now: no change.");

    const [{ id }] = (await call("listVisits", { id: ids[0] })).items;
    const labelled = await press(await me.get(`/visits/${id}`), "Save the label", { label: "too-slow" });
    expect(wordsOf(labelled)).toContain(`${ME} labelled it “Gone quiet”`);
    expect(wordsOf(await press(labelled, "Undo"))).toContain("No one has labelled");
  });

  test("a host's rule is made and removed", async () => {
    const { send, press, call } = await signedInWith([]);
    const page = await send("/admin/hosts", { host: "vendor.example", dailyBudget: "40", statusOnly: "on" });
    expect(wordsOf(page)).toContain("Check only that pages answer. At most 40 visits a day");
    await press(page, "Remove");
    expect((await call("listHostRules", {})).items).toEqual([]);
  });

  test.each([
    { name: "too large", fields: { text: "x".repeat(4.1 * 2 ** 20) }, status: 413, said: "4 MB at most" },
    { name: "without a link", fields: { text: "No address here" }, status: 200, said: "This is not a web address" },
  ])("a pasted list that is $name is explained", async ({ fields, status, said }) => {
    const { send, collection } = await signedInWith([]);
    const page = await send(`${collection}/import/text`, fields);
    expect([page.status, wordsOf(page)]).toEqual([status, expect.stringContaining(said)]);
  });
});

describe("imports and rewrites", () => {
  test("a preview pages through every row that was left out, wherever it stands in the list", async () => {
    const { me, send, collection } = await signedInWith([]);
    const rows = Array.from({ length: 1300 }, (_, i) =>
      i % 5 ? `https://a.example/${i},x` : `mailto:${i}@example.org,x`,
    );
    const pages = [await send(`${collection}/import/text`, { text: `URL,Title\n${rows.join("\n")}` })];
    while (linkOf(pages.at(-1), "Next page")) pages.push(await me.get(linkOf(pages.at(-1), "Next page")));
    expect(pages).toHaveLength(3);
    expect(pages.flatMap(({ text }) => text.match(/mailto:\d+@example.org/g))).toEqual(
      rows.flatMap((row) => row.match(/mailto:[^,]+/) ?? []),
    );
  });

  test("importing an address again offers to retire what it has dropped, and it can be followed", async () => {
    const { send, press, pages, call, id, collection } = await signedInWith([]);
    const url = "https://library.example/links.txt";
    const list = (body) => pages.set(url, { headers: { "content-type": "text/plain" }, body });
    list("https://a.example/\nhttps://b.example/");
    await press(await send(`${collection}/import/address`, { url }), "Import 2 links");
    list("https://a.example/");
    const preview = await send(`${collection}/import/address`, { url });
    expect(wordsOf(preview)).toContain("Retire 1 link that this list no longer cites");
    await press(preview, "Import", { retire: "on" });
    expect((await call("listResources", { id, health: "paused" })).items).toMatchObject([
      { url: "https://b.example/" },
    ]);

    const following = await send(`${collection}/follows`, { url, everyHours: "168" });
    expect(wordsOf(following)).toContain("Read again in 7 days");
    await press(following, "Stop following");
    expect((await call("listFollows", { id })).items).toEqual([]);
  });

  test("a rewrite changes nothing until its preview is confirmed", async () => {
    const { send, press, call, ids, collection } = await signedInWith([URL]);
    const urlNow = async () => (await call("getResource", { id: ids[0] })).url;
    const preview = await send(`${collection}/rewrites`, { find: "archive.example/*", replace: "new.example/a/*" });
    expect(await urlNow()).toBe(URL);
    expect(wordsOf(await press(preview, "Rewrite 1 link"))).toContain("You gave 1 link a new address");
    expect(await urlNow()).toBe("https://new.example/a/guide");
  });
});

describe("alerts", () => {
  test("a webhook's secret is shown once, and its failure is shown on the overview", async () => {
    const { me, send, press, collection } = await signedInWith([URL]);
    const made = await send(`${collection}/alerts`, { channel: "webhook", target: "https://hooks.example/private" });
    expect(wordsOf(made)).toContain("whsec_");
    const tested = await press(made, "Send a test");
    expect(wordsOf(tested)).toContain("The test did not reach");
    expect(tested.text).not.toMatch(/whsec_|private/);
    expect(wordsOf(await me.get(collection))).toContain("could not be delivered");
  });

  test("opening an unsubscribe link changes nothing, and a mail program's bare post ends the subscription", async () => {
    const { call, visitor, home, id } = await signedInWith([]);
    await call("createSubscription", { id, target: ME });
    const path = `/unsubscribe/${unsubscribeToken((await subscriptionsOf(home, id))[0])}`;
    expect((await visitor().get(path)).status).toBe(200);
    await visitor().post(`${path}0`, {}, {});
    expect(await subscriptionsOf(home, id)).toHaveLength(1);
    expect((await visitor().post(path, { "List-Unsubscribe": "One-Click" }, {})).status).toBe(200);
    expect(await subscriptionsOf(home, id)).toEqual([]);
  });
});

test("only the assets may be cached", async () => {
  const stranger = testConsole().visitor();
  for (const { path } of Object.values(ASSETS))
    expect((await stranger.get(path)).headers.get("Cache-Control")).toContain("immutable");
  for (const path of ["/sign-in", "/assets/old.css"])
    expect((await stranger.get(path)).headers.get("Cache-Control")).toBe("no-store");
});

test.each([
  [-30_000, "just now"],
  [-1.5 * HOUR_MS, "90 minutes ago"],
  [-45 * DAY_MS, "45 days ago"],
  [23 * HOUR_MS, "in 23 hours"],
])("%d ms from now is %s", (aheadMs, expected) => {
  expect(relativeTime(iso(aheadMs), 0)).toBe(expected);
});

test.each([
  { receipt: "250 OK", said: `A test was sent to ${ME}.` },
  { receipt: "mail/test.eml", said: `The test did not reach ${ME}. No mail server is set up` },
])("a test message with the receipt $receipt is reported as it went", async ({ receipt, said }) => {
  const world = testConsole();
  const [{ id }, me] = [await world.collect([URL]), await world.signIn()];
  world.home.mail.send = async () => receipt;
  const subscription = await world.call("createSubscription", { id, target: ME });
  const { location } = await me.post(`/collections/${id}/alerts/${subscription.id}/test`);
  expect((await me.get(location)).text).toContain(said);
});
