import { describe, expect, test } from "vitest";
import { findReplacements } from "../../lib/features/replacements/find.ts";
import { testHome } from "../support/home.ts";
import { guide } from "../support/pages.ts";
import { html } from "../support/server.ts";

const SITE = "https://records.example";
const URL = `${SITE}/guides/parish-registers`;
const DAY = 24;

async function watching(first = guide(), cited = URL) {
  const world = testHome();
  world.pages.set(`${SITE}/`, html("Record office", "<h1>Record office</h1><p>We keep the county's old papers.</p>"));
  world.pages.set(URL, first);
  const { id, ids } = await world.collect([cited]);
  await world.run();
  const link = async () => (await world.call("listResources", { id })).items[0];
  return { ...world, id, resourceId: ids[0], link };
}

const alerts = (rows) => rows.filter(({ alert }) => alert);
const events = (rows) => rows.flatMap(({ event }) => event ?? []);

describe("a cited anchor", () => {
  const withSection = (attribute) => guide(0, `<h2 ${attribute}>Burials</h2><p>Burials begin in 1558.</p>`);

  test.each([
    { name: "an id", fragment: "burials", attribute: 'id="burials"' },
    { name: "a code host's id", fragment: "Burials", attribute: 'id="user-content-burials"' },
    { name: "a named link", fragment: "b7", attribute: '><a name="b7"></a' },
    { name: "an escaped id", fragment: "Gr%C3%A4ber", attribute: 'id="Gräber"' },
    { name: "an id with text to highlight", fragment: "b7", cited: "b7:~:text=1558", attribute: 'id="b7"' },
  ])("$name that goes while the text stays alerts once, and recovers", async ({ fragment, cited, attribute }) => {
    const { pages, pass } = await watching(withSection(attribute), `${URL}#${cited ?? fragment}`);
    await pass(2 * DAY);
    pages.set(URL, withSection('id="renamed"'));
    const raised = alerts(await pass(6 * DAY));
    expect(raised).toHaveLength(1);
    expect(raised[0].reasons.join()).toContain(`"#${fragment}"`);
    pages.set(URL, withSection(attribute));
    expect(events(await pass(2 * DAY))).toEqual(["recovered"]);
  });

  test.each(["never-there", "page=4", ":~:text=Burials", "top"])("#%s is not missed", async (fragment) => {
    const id = fragment === "never-there" ? "other" : fragment;
    const { pages, pass, link } = await watching(withSection(`id="${id}"`), `${URL}#${fragment}`);
    pages.set(URL, withSection(""));
    expect(alerts(await pass(4 * DAY))).toEqual([]);
    expect(await link()).toMatchObject({ health: "healthy" });
  });

  test("is watched from when its citation is added, though the page does not change", async () => {
    const { pages, pass, call, id } = await watching(withSection('id="burials"'));
    await call("addResources", { id, urls: [`${URL}#burials`] });
    await pass(DAY);
    pages.set(URL, withSection(""));
    expect(alerts(await pass(3 * DAY))).toHaveLength(1);
  });
});

describe("a page that is closed to readers", () => {
  const refusal = (text, status = 403, headers = {}) => ({ status, headers, body: html("Sorry", `<h1>${text}</h1>`) });
  const SIGN_IN = html("Sign in", '<h1>Sign in</h1><form><input name="user"><input type="password"></form>');

  test.each([
    { name: "access denied", answer: refusal("Access denied") },
    { name: "a bare 401", answer: { status: 401, body: "" } },
    { name: "a sign-in form", answer: SIGN_IN },
    { name: "a redirect to a sign-in that scripts build", answer: { status: 302, headers: { location: "/login" } } },
  ])("$name for a week, after weeks of reading, alerts once", async ({ answer }) => {
    const { pages, pass, call } = await watching();
    await pass(20 * DAY);
    pages.set(URL, answer);
    pages.set(`${SITE}/login`, html("Accounts", '<div id="app"></div><script src="/app.js"></script>'));
    expect(alerts(await pass(7 * DAY))).toEqual([]);
    const raised = alerts(await pass(14 * DAY));
    expect(raised).toHaveLength(1);
    expect(raised[0].reasons.join()).toMatch(/withdrawn or made private/);
    expect((await call("listIncidents", {})).items).toMatchObject([{ problem: "access-withdrawn" }]);
    pages.set(URL, guide());
    expect(events(await pass(2 * DAY))).toEqual(["recovered"]);
  });

  test.each([
    { name: "a rate limit", answer: refusal("Access denied: too many requests") },
    { name: "a regional block", answer: refusal("Access denied. This page is not available in your country.") },
    { name: "a legal block", answer: refusal("Access denied", 451) },
    { name: "a challenge", answer: refusal("Access denied", 403, { "cf-mitigated": "challenge" }) },
    { name: "a site that refuses us everywhere", answer: refusal("Access denied"), everywhere: true },
    { name: "a page that was read for only days", answer: refusal("Access denied"), readDays: 4 },
  ])("$name is only unchecked", async ({ answer, everywhere, readDays = 20 }) => {
    const { pages, pass, link } = await watching();
    await pass(readDays * DAY);
    pages.set(URL, answer);
    if (everywhere) pages.set(`${SITE}/`, answer);
    expect(alerts(await pass(16 * DAY))).toEqual([]);
    expect(await link()).toMatchObject({ health: "unchecked" });
  });

  test("a day on which it can be read starts the week again", async () => {
    const { pages, pass } = await watching();
    await pass(20 * DAY);
    const rows = [];
    for (const [answer, days] of [
      [SIGN_IN, 5],
      [guide(), 1],
      [SIGN_IN, 5],
    ]) {
      pages.set(URL, answer);
      rows.push(...(await pass(days * DAY)));
    }
    expect(alerts(rows)).toEqual([]);
  });
});

describe("a page that leads to its section's list", () => {
  const LIST = html(
    "Guides",
    "<main><h1>Guides</h1><p>Our guides help with searching wills, maps and parish registers.</p></main>".replace(
      "</main>",
      `<ul>${"abcdefghi"
        .split("")
        .map((n) => `<li><a href="/guides/${n}">A guide to the papers of class ${n}</a></li>`)
        .join("")}</ul></main>`,
    ),
  );

  test("alerts once, and the list is offered neither as a move nor as a replacement", async () => {
    const { pages, pass, link, home } = await watching();
    pages.set(URL, { status: 301, headers: { location: `${SITE}/guides/` }, body: "" });
    pages.set(`${SITE}/guides/`, LIST);
    const raised = alerts(await pass(6 * DAY));
    expect(raised).toMatchObject([{ condition: "soft-404" }]);
    expect(raised[0].reasons.join()).toContain(`${SITE}/guides/`);
    expect((await link()).movedTo).toBeUndefined();

    const lost = { url: URL, title: "Searching parish registers", siblings: [] };
    const { replacements } = await findReplacements(home, lost);
    expect(replacements.map(({ url }) => url)).not.toContain(`${SITE}/guides/`);
  });
});
