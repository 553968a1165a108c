// A librarian's first quarter of an hour, in Chromium, against the real `serve`.
import { expect, test } from "vitest";
import { DAY_MS, isoDay, SECOND_MS } from "../../lib/ports/clock.ts";
import { guide, PARKED } from "../support/pages.ts";
import { html, redirect, reply, startSite } from "../support/server.ts";
import { audit, follow, leave, press, see, signIn, startServe, useBrowser } from "./console.ts";

const newPage = useBrowser();

const TITLE = "Searching parish registers";

test("what the first check finds is mended before any of it is confirmed", async () => {
  const site = await startSite({
    "/": html("Records office", `<h1>Records office</h1><a href="/guides/parish-registers">${TITLE}</a>`),
    "/guides/parish-registers": guide(),
    "/old-wills": redirect("/wills", 301),
    "/wills": guide(2),
    "/fine": guide(3),
    "/sold": PARKED,
    "/walled": reply("Forbidden", { status: 403 }),
  });
  const { cli, origin, signInUrl, passUntil } = await startServe();
  const rows = [`parish-registers,${TITLE}`, "tithe-maps,Tithe maps", "sold,", "old-wills,", "fine,", "walled,"];
  const list = ["URL,Title,Record id,Owner", ...rows.map((row, i) => `${site.origin}/${row},b10${i},Ann Lee`)];
  await cli.run("import", "guides", cli.file("guides.csv", list.join("\n")));
  await cli.run("add", "theses", `${site.origin}/parish-registers`);
  const page = await newPage(origin);
  await signIn(page, signInUrl);

  const found = page.getByText("Perhaps at").first();
  await passUntil(10 * SECOND_MS, async () => (await page.goto("/")) && found.isVisible());
  await see(page, "Awaiting confirmation");
  await audit(page);

  // J and X work from a row's tick box, and a snooze says when it ends.
  await page.getByLabel(`Select ${TITLE}`).focus();
  await page.keyboard.press("x");
  await see(page, "1 selected");
  await page.keyboard.press("x");
  await page.getByLabel("Select all 3 on").focus();
  await page.keyboard.press("j");
  expect(await page.locator(":focus").getAttribute("href")).toContain("/incidents/");
  await page.getByLabel("Select Tithe maps").check();
  await page.getByText("Snooze until…").click();
  await page.getByLabel("Snooze until").fill(isoDay(Date.now() + 40 * DAY_MS));
  await audit(page);
  await press(page, "Put them off");
  await page.goto("/incidents?state=snoozed");
  await see(page, "Snoozed until");

  await page.goto("/collections/guides");
  await see(page, "The first check found 2 problems");
  await audit(page);
  await press(page, "I looked, it is fine");
  await see(page, "found all well");

  await follow(page, TITLE);
  await see(page, "Use this page");
  expect(await page.getByText("What changed").count()).toBe(0);
  await audit(page);
  await page.keyboard.press("r");
  await page.keyboard.press("Escape");
  expect(await page.getByLabel("The new address").isVisible()).toBe(false);
  await page.keyboard.press("r");
  await page.getByLabel("The new address").fill(`${site.origin}/typo`);
  await leave(page, () => page.keyboard.press("Enter"));
  await see(page, "I have opened the address");
  await audit(page);
  await press(page, "Use this page");
  await see(page, "Your other collections have the old address too");
  await audit(page);
  await press(page, "Mend it there too");
  await see(page, "the same fix");

  await page.goto("/");
  await follow(page, "Review and accept");
  await audit(page);
  await press(page, "Accept it");
  await see(page, "You accepted the new address of 1 link");
  await press(page, "Undo");
  await see(page, "1 page has moved for good");
});
