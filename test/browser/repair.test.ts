// Mending a dead link, and looking after a collection's past, in Chromium, against the real `serve`.
import { readFile } from "node:fs/promises";
import { expect, test } from "vitest";
import { writeWarc } from "../../lib/formats/warc/write.ts";
import { DAY_MS } from "../../lib/ports/clock.ts";
import { collect } from "../../lib/ports/many.ts";
import { startArchive } from "../support/archive.ts";
import { guide, PARKED } from "../support/pages.ts";
import { reply, startSite } from "../support/server.ts";
import { audit, downloadBy, follow, leaveBy, press, see, signIn, startServe, useBrowser } from "./console.ts";

const newPage = useBrowser();

const TITLE = "Searching parish registers";
const START_MS = Date.now();
const daysAgo = (days) => START_MS - days * DAY_MS;

async function openCollection(settings, urls) {
  const served = await startServe({ LINKDRIFT_RDAP_URL: "off", ...settings });
  const page = await newPage(served.origin);
  await served.cli.run("add", "Guides", ...urls);
  await signIn(page, served.signInUrl);
  await follow(page, "Collections");
  await follow(page, "Guides");
  return { ...served, page, overview: page.url() };
}

test("from a dead link's incident to an accepted replacement, and an export that has it", async () => {
  const site = await startSite({ "/registers": guide(0) });
  const [lost, found] = [`${site.origin}/registers`, `${site.origin}/guides/parish-registers`];
  const archive = await startArchive([
    { url: lost, time: daysAgo(30), body: guide(0) },
    { url: lost, time: daysAgo(1), body: PARKED },
  ]);
  const { page, overview, passUntil } = await openCollection({ LINKDRIFT_WAYBACK_URL: archive.origin }, [lost]);
  await see(page, "1 of 1 link is healthy");

  // The site is rebuilt without redirects, and the page is lightly edited.
  Object.assign(site.routes, {
    "/registers": reply("Not found", { status: 404 }),
    "/guides/parish-registers": guide(1),
    "/sitemap.xml": reply(`<urlset><url><loc>${found}</loc></url></urlset>`, { type: "application/xml" }),
  });
  await passUntil(DAY_MS / 2, async () => (await page.goto("/")) && page.getByText("1 incident").isVisible());
  await leaveBy(page.locator("[data-step]"));

  // The archive's parked copy is newer, but the good one is offered.
  await see(page, "Read it as it was on");
  if (await page.getByRole("button", { name: "Look for a copy" }).isVisible()) await press(page, "Look for a copy");
  await page.getByText("Cite this copy").click();
  const goodDay = new Date(daysAgo(30)).toISOString().slice(0, 10);
  expect(await page.locator("#copies code").textContent()).toMatch(`data-versiondate="${goodDay}"`);

  await press(page, "Find a replacement");
  await see(page, "The same page");
  await see(page, "The site's sitemap lists it.");
  await page.getByText("Show the evidence").click();
  await audit(page);
  await press(page, `Use this page ${found}`);
  await press(page, "Undo");
  await see(page, "You undid the decision");
  await press(page, `Use this page ${found}`);
  await see(page, "The link now leads to");

  await page.goto(overview);
  await follow(page, /^Links$/);
  await follow(page, "Export");
  await press(page, "CSV file: Old and new addresses");
  await see(page, "Your file is ready");
  const download = await downloadBy(page.getByText("Download"));
  expect((await readFile(await download.path(), "utf8")).trim().split("\r\n").slice(1)).toEqual([
    expect.stringContaining(`${lost},${found},replaced`),
  ]);
});

test("an uploaded crawl dates a page's passages, and shows a link that was already wrong", async () => {
  const site = await startSite({ "/registers": guide(4), "/sold": PARKED });
  const [kept, sold] = [`${site.origin}/registers`, `${site.origin}/sold`];
  const { page } = await openCollection({ LINKDRIFT_WAYBACK_URL: "off" }, [kept, sold]);
  const captures = [500, 200, 60, 20].flatMap((days, edition) => [
    { url: kept, timeMs: daysAgo(days), body: guide(edition) },
    { url: sold, timeMs: daysAgo(days), body: edition < 2 ? guide(20) : PARKED },
  ]);
  const buffer = Buffer.concat(await collect(writeWarc(captures)));

  await follow(page, "Insight");
  await follow(page, "Preservation");
  await see(page, "Web archives are switched off here");
  await page
    .getByLabel("A WARC or WACZ file")
    .setInputFiles({ name: "a.warc.gz", mimeType: "application/gzip", buffer });
  await press(page, "Learn from old copies");
  await see(page, "Learnt from 8 old copies of 2 links");
  await see(page, "1 link had gone wrong before being added");

  await follow(page, "Preservation");
  await press(page, "Measure");
  await see(page, "50% grew over time");
  await page.getByText("Show the figures").click();
  await audit(page);

  await follow(page, "Links");
  await leaveBy(page.locator(".named", { hasText: "/registers" }).getByText(TITLE));
  await follow(page, "Passages");
  await page.getByLabel("New since").fill(new Date(daysAgo(300)).toISOString().slice(0, 10));
  await press(page, "Show");
  await see(page, "known to have appeared after");
  const runs = await page.locator(".passages > li").allInnerTexts();
  expect(runs.map((text) => [text.split(" ")[0], text.includes("New since")])).toEqual([
    ["Already", false],
    ["Appeared", false],
    ...Array(3).fill(["Appeared", true]),
  ]);
  await audit(page);
});
