// A new user goes from a site's address to a mended link, in Chromium, against the real `serve` and a real WordPress.
import { expect, onTestFinished, test } from "vitest";
import { audit, leaveBy, press, see, signIn, startServe, useBrowser } from "../browser/console.ts";
import { untilWorkEnds } from "../browser/reloads.ts";
import { guide } from "../support/pages.ts";
import { reply, startSite } from "../support/server.ts";
import { startWordPress } from "./support/wordpress.ts";

const newPage = useBrowser();

test("from a site's address to a mended link in a few steps, and back", async () => {
  const wp = await startWordPress();
  onTestFinished(wp.stop);
  const archives = await startSite({ "/guides/parish-registers": guide(0) });
  const [lost, found] = [`${archives.origin}/parish-registers`, `${archives.origin}/guides/parish-registers`];
  archives.routes["/sitemap.xml"] = reply(`<urlset><url><loc>${found}</loc></url></urlset>`, {
    type: "application/xml",
  });
  const post = await wp.publish(
    "Family history",
    `<p>Begin with <a href="${lost}">Searching parish registers</a>.</p>`,
  );
  const served = async () => (await fetch(post.link)).text();

  // The requests keep the pace that a user's would.
  const { origin, signInUrl } = await startServe({ LINKDRIFT_HOST_DELAY: "1" });
  const page = await newPage(origin);
  await signIn(page, signInUrl);
  const steps = [];
  /** Everything that is pressed is on the screen that the last step led to. */
  async function step(role, name) {
    const control = page.getByRole(role, { name }).first();
    steps.push(name);
    await leaveBy(control);
  }

  await page.getByLabel("Name").fill("Blog");
  await step("button", "Make the collection");
  await page.getByLabel("An address, or a pasted list").fill(wp.origin);
  await step("button", "Continue");
  await step("button", "Scan it");
  await step("link", "Watch the first check");
  await step("link", "Searching parish registers");
  // linkdrift would search by itself, but a quick user gets there first.
  if (await page.getByRole("button", { name: "Find a replacement" }).isVisible())
    await step("button", "Find a replacement");
  await step("button", `Use this page ${found}`);
  await step("button", "Preview the fixes");
  await untilWorkEnds(page);
  await page.getByLabel("WordPress user name").fill(wp.users.editor.user);
  await page.getByLabel("Application password").fill("not the password");
  await audit(page);
  await press(page, "Connect and preview");
  await see(page, "WordPress did not accept");
  expect(await page.content()).not.toContain("not the password");
  await audit(page);
  await page.getByLabel("Application password").first().fill(wp.users.editor.secret);
  await step("button", "Connect and preview");
  await see(page, "1 citation would be mended");
  expect(await page.locator(".markup").innerText()).toContain(`<a href="${found}">Searching parish registers</a>`);
  expect(await served()).toContain(lost);
  await audit(page);
  await step("button", "Mend 1 citation");
  await see(page, "1 citation mended");
  expect(await served()).toContain(found);
  expect(steps.length).toBeLessThanOrEqual(10);

  await step("link", "All runs and connections");
  await audit(page);
  await step("button", "Undo run 1");
  await see(page, "1 citation put back");
  expect(await served()).toContain(lost);
});
