// A new user's first week, in Chromium, against the real `serve`.
import { readFile } from "node:fs/promises";
import { expect, test } from "vitest";
import { HOUR_MS } from "../../lib/ports/clock.ts";
import { guide, PARKED } from "../support/pages.ts";
import { reply, startSite } from "../support/server.ts";
import {
  ADMIN,
  audit,
  auditTheRest,
  downloadBy,
  follow,
  leave,
  leaveBy,
  press,
  see,
  signIn,
  startServe,
  useBrowser,
} from "./console.ts";

const newPage = useBrowser();

const TITLE = "Searching parish registers";

test("from the first sign-in, through import, an alert and triage, to export", async () => {
  const sound = {
    "/registers": guide(0),
    "/maps": guide(1),
    "/wills": guide(2),
    "/new-home": guide(0),
    "/probate": guide(2),
  };
  const site = await startSite({ ...sound, "/locked": reply("Forbidden", { status: 403 }) });
  const { origin, signInUrl, smtp, jump, passUntil } = await startServe();
  const page = await newPage(origin);
  const key = (name) => leave(page, () => page.keyboard.press(name));
  const tab = (name) => leaveBy(page.locator(".tabs").getByRole("link", { name }).first());

  // Signing in, with the link that `serve` printed.
  await page.goto("/");
  await audit(page);
  await page.goto(signInUrl);
  await audit(page);
  await signIn(page, signInUrl);
  await see(page, "Your first collection");
  await audit(page);
  await page.getByLabel("Name").fill("Local history");
  await press(page, "Make the collection");
  await follow(page, /^Import$/);

  // Importing a spreadsheet.
  const rows = ["registers", "maps", "wills", "locked"].map((path, i) => `b10${i};${TITLE};${site.origin}/${path}`);
  const csv = ["Record id;Title;URL", ...rows, "b199;Ask at the desk;mailto:desk@example.org"].join("\r\n");
  await page
    .getByLabel("Or a file")
    .setInputFiles({ name: "guide.csv", mimeType: "text/csv", buffer: Buffer.from(csv) });
  const uploaded = page.waitForRequest((request) => request.method() === "PUT");
  await press(page, "Continue");
  expect((await uploaded).url()).toContain("/blobs/");
  await see(page, "It has 4 new links");
  expect(await page.getByRole("row", { name: /desk@example/ }).innerText()).toMatch(/row 6.*\w/is);
  await audit(page);
  await press(page, "Import 4 links");
  await see(page, "You added 4 links");
  await audit(page);

  // The first check. The link that was refused is not counted as healthy.
  await follow(page, "Watch the first check");
  await see(page, "3 of 4 links are healthy");
  await page.locator("#unchecked").getByText("Checks blocked").waitFor();
  const overview = page.url();

  // After two quiet days, two of the pages are lost to a domain seller.
  const visited = () => site.paths().filter((path) => path === "/maps").length;
  await passUntil(12 * HOUR_MS, () => visited() >= 3);
  expect(smtp.received).toEqual([]);
  Object.assign(site.routes, { "/registers": PARKED, "/maps": PARKED });
  jump(20 * HOUR_MS);
  const alert = await passUntil(HOUR_MS, () => smtp.received.find(({ text }) => text.includes("/registers")));
  expect(alert.recipients).toEqual([ADMIN]);
  expect(alert.subject).toMatch(/parked/i);

  // The inbox has them as one group. A decision on both is undone with one key.
  await passUntil(HOUR_MS, async () => (await page.goto("/")) && page.getByText("2 links on 127.0.0.1").isVisible());
  await page.getByLabel("Select all 2 on").check();
  await see(page, "2 selected");
  await audit(page);
  await key("s");
  await see(page, "You snoozed 2 links");
  await see(page, "Nothing new to decide");
  await audit(page);
  await key("u");
  await see(page, "2 incidents, worst first");

  // The mail leads to the incident.
  await page.goto(alert.text.match(/\/registers[\s\S]*?(http\S+\/incidents\/\S+)/)[1]);
  await see(page, "Domain parked");
  await see(page, "Record b100");
  expect(await page.locator("ins").first().innerText()).toBe("This domain is for sale");
  expect(await page.locator("del").first().innerText()).toBe(TITLE);
  await page.keyboard.press("r");
  await page.getByLabel("The new address").fill("not an address");
  await key("Enter");
  await see(page, "That did not go through");
  expect(await page.getByLabel("The new address").inputValue()).toBe("not an address");
  await audit(page);
  await page.getByLabel("The new address").fill(`${site.origin}/new-home`);
  await key("Enter");

  // That led on to the other one.
  await see(page, "You replaced");
  await see(page, "Record b101");
  expect(await auditTheRest(page)).toEqual(
    expect.arrayContaining(["/incidents/:id", "/resources/:id", "/visits/:id/snapshot", "/admin/hosts"]),
  );
  await page.goto("/");
  await page.keyboard.press("j");
  await key("Enter");
  await key("p");
  await see(page, "Nothing new to decide");
  await tab("Real problems");
  await follow(page, TITLE);
  await see(page, `${ADMIN} called this link a real problem`);

  // Getting the fix out.
  await page.goto(overview);
  await tab("Links");
  await tab("Export");
  await press(page, "CSV file: Old and new addresses");
  await see(page, "Your file is ready");
  await audit(page);
  const download = await downloadBy(page.getByText("Download"));
  expect((await readFile(await download.path(), "utf8")).trim().split("\r\n").slice(1)).toEqual([
    expect.stringContaining(`${site.origin}/registers,${site.origin}/new-home,replaced,b100`),
  ]);

  // A rewrite is previewed, and a removal asked about, before either is done.
  await tab("Export");
  await page.getByLabel("Find").fill("/wills");
  await page.getByLabel("Replace with").fill("/probate");
  await press(page, "Preview the rewrite");
  await see(page, "1 link would get a new address");
  await audit(page);
  await tab("Links");
  await page.getByLabel("Select all on this page").check();
  await press(page, "Remove");
  await see(page, "Remove 4 links?");
  await audit(page);

  // The mail's last link ends the subscription, for someone who is not signed in.
  await press(page, "Sign out");
  await page.goto(alert.text.match(/http\S+\/unsubscribe\/\S+/)[0]);
  await audit(page);
  await press(page, "Unsubscribe");
  await see(page, "You are unsubscribed");
});

test("without scripts, a file is imported and a stored page can do nothing", async () => {
  const elsewhere = await startSite();
  const away = elsewhere.origin;
  const extra = `<meta http-equiv="refresh" content="20;url=${away}/refresh"><link rel="stylesheet" href="${away}/css">
    <script>fetch("${away}/script")</script><img src="${away}/image" alt="A map"><iframe src="${away}/frame"></iframe>
    <style>@import "${away}/import"; body { background: url(${away}/background) }</style>
    <a href="${away}/link">Elsewhere</a><form action="${away}/form"><button>Send</button></form>`;
  const site = await startSite({ "/registers": guide(0, extra) });
  const { origin, signInUrl } = await startServe();
  const page = await newPage(origin, { javaScriptEnabled: false });
  const reloadUntil = (text) => expect.poll(async () => (await page.reload()) && page.getByText(text).count()).toBe(1);

  await signIn(page, signInUrl);
  await page.getByLabel("Name").fill("Plain");
  await press(page, "Make the collection");
  await follow(page, /^Import$/);
  const buffer = Buffer.from(`${site.origin}/registers`);
  await page.getByLabel("Or a file").setInputFiles({ name: "links.txt", mimeType: "text/plain", buffer });
  await press(page, "Continue");
  await reloadUntil("It has 1 new link");
  await press(page, "Import 1 link");
  await reloadUntil("You added 1 link");
  await follow(page, "Watch the first check");
  await reloadUntil("1 of 1 link is healthy");
  await follow(page, "Links");
  await follow(page, TITLE);
  await follow(page, "Compare");
  await follow(page, "Snapshot");

  // Scripts are on for this reader, who even opens the frame's address on its own.
  const reader = await newPage(origin, { storageState: await page.context().storageState() });
  await reader.goto(page.url());
  await reader.frameLocator("iframe").getByText("[A map]").waitFor();
  await reader.goto(`${page.url()}/frame`);
  await reader.getByText("Elsewhere").click();
  expect(await reader.locator("script, link, iframe, form, img, [href], [http-equiv=refresh]").count()).toBe(0);
  expect(await reader.evaluate(() => window.origin)).toBe("null");
  expect(elsewhere.requests).toEqual([]);
});
