import { expect, test } from "vitest";
import { scriptWith } from "../../lib/features/readers/publication.ts";
import { reply, startSite } from "../support/server.ts";
import { audit, useBrowser } from "./console.ts";

const openPage = useBrowser();

const PROXY = "https://ezproxy.example.edu/login?url=";
const [OLD, GONE, TAKEN, EVIL, FINE] = ["old", "gone", "taken", "evil", "fine"].map(
  (name) => `https://${name}.example.org/`,
);
const COPY = `https://archive.example.org/2025/${GONE}`;

const LINKS = {
  moved: `${OLD}#part`,
  section: `${OLD}#renamed`,
  proxied: `${PROXY}${OLD}#part`,
  longer: `${OLD}more`,
  gone: GONE,
  taken: TAKEN,
  evil: EVIL,
  fine: FINE,
};

const guide = (tag) => `<!doctype html><html lang="en"><head><title>Maps</title>
<meta name="viewport" content="width=device-width">${tag}</head><body><main><h1>Maps</h1>
${Object.entries(LINKS)
  .map(([id, href]) => `<p><a id="${id}" href="${href}">The ${id} page</a></p>`)
  .join("")}
<div data-linkdrift="off"><a id="off" href="${OLD}">The old page</a></div><div id="later"></div></main></body></html>`;

async function openGuide({ attributes = "", times = 1, answer = undefined } = {}) {
  const site = await startSite({ "/new": "<title>New</title>" });
  const target = `${site.origin}/new`;
  const { text } = await scriptWith(async function* () {
    yield Object.entries({
      [OLD]: { to: target },
      [`${OLD}#renamed`]: { to: `${target}#other` },
      [PROXY + OLD]: { to: PROXY + target },
      [GONE]: { notice: "gone", copy: COPY, copiedOn: "2025-03-04" },
      [TAKEN]: { notice: "taken", copy: "javascript:alert(1)", copiedOn: "2025-03-04" },
      [EVIL]: { to: " JavaScript:alert(1)" },
    });
  });
  site.routes["/readers.js"] = answer ?? reply(text, { type: "text/javascript" });
  const tag = `<script src="/readers.js" async ${attributes}></script>`.repeat(times);
  site.routes["/guide"] = reply(guide(tag), { "content-security-policy": "default-src 'none'; script-src 'self'" });
  const page = await openPage(site.origin);
  await page.goto("/guide");
  const hrefs = () =>
    page.locator("a[id]").evaluateAll((all) => Object.fromEntries(all.map((a) => [a.id, a.getAttribute("href")])));
  return { page, target, hrefs, notices: () => page.getByRole("note").allTextContents() };
}

test("it sends readers to replacements, puts notices before broken links, and is accessible", async () => {
  const { page, target, hrefs, notices } = await openGuide({ times: 2 });
  expect(await hrefs()).toEqual({
    ...LINKS,
    moved: `${target}#part`,
    section: `${target}#other`,
    proxied: `${PROXY}${target}#part`,
    off: OLD,
  });
  expect(await notices()).toEqual([
    "[This link did not work when it was last checked. Archived copy from 2025-03-04] ",
    "[Take care: this link's site seems to have changed hands.] ",
  ]);
  expect(await page.locator("[role=note]:has(+ #gone) a").getAttribute("href")).toBe(COPY);
  expect(await page.locator(`#${await page.getAttribute("#taken", "aria-describedby")}`).textContent()).toMatch(
    /^Take care/,
  );
  expect(await page.content()).not.toMatch(/javascript:/i);
  await audit(page);

  const [tab] = await Promise.all([page.context().waitForEvent("page"), page.click("#moved", { button: "middle" })]);
  await tab.waitForURL(`${target}#part`);
});

test("it follows links that are added, changed, copied or removed later, but not those in an editor", async () => {
  const { page, target, hrefs, notices } = await openGuide({ attributes: 'data-gone="Dieser Link ist defekt."' });
  const change = (id, property, value) =>
    page.evaluate(
      ([id, property, value]) => void Object.assign(document.getElementById(id), { [property]: value }),
      [id, property, value],
    );
  await change(
    "later",
    "innerHTML",
    `<a id="added" href="${OLD}">a</a><a id="dead" href="${GONE}#x">b</a><p contenteditable><a id="edited" href="${OLD}">c</a></p>`,
  );
  expect(await hrefs()).toMatchObject({ added: target, edited: OLD });
  expect((await notices()).filter((words) => words.includes("Dieser Link ist defekt."))).toHaveLength(2);
  await change("later", "innerHTML", await page.innerHTML("#later"));
  expect(await notices()).toHaveLength(3);
  await change("dead", "outerHTML", "");
  await change("taken", "href", OLD);
  expect(await notices()).toHaveLength(1);
  expect([(await hrefs()).taken, await page.getAttribute("#taken", "aria-describedby")]).toEqual([target, null]);
});

test("the links stay as they are if it cannot load", async () => {
  const { hrefs, notices } = await openGuide({ answer: reply("Busy", { status: 503 }) });
  expect([await hrefs(), await notices()]).toEqual([{ ...LINKS, off: OLD }, []]);
});
