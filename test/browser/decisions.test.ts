// Two tabs, the Back button and 120 incidents, in Chromium, against the real `serve`.
import { expect, test } from "vitest";
import { range } from "../../lib/stats/descriptive.ts";
import { guide, TAKEOVER } from "../support/pages.ts";
import { startSite } from "../support/server.ts";
import { until } from "../support/wait.ts";
import { audit, follow, leave, press, see, signIn, startServe, useBrowser } from "./console.ts";

const newPage = useBrowser();

test("a whole group is decided, undone and rewritten, while another tab goes stale", async () => {
  const paths = range(120).map((index) => `/docs/${100 + index}`);
  const serving = (body) => Object.fromEntries(paths.map((path) => [path, body]));
  const site = await startSite(serving(guide()));
  const { origin, signInUrl, cli } = await startServe();
  const page = await newPage(origin);
  await signIn(page, signInUrl);
  const count = async (health) => (await cli.run("status", "guides", "--health", health)).rows.length;
  await cli.run("add", "guides", ...paths.map((path) => site.origin + path));
  await cli.run("run");
  await until(async () => (await count("healthy")) === 120, 400);
  Object.assign(site.routes, serving(TAKEOVER));
  for (const _ of range(3)) await cli.run("run", "--all");
  await until(async () => (await count("problem")) === 120, 400);

  const other = await page.context().newPage();
  await other.goto("/");
  await follow(other, "Searching parish registers");

  // The group's box covers the rows that are not shown, until one of those that are is unticked.
  await page.goto("/");
  const group = page.getByLabel("Select all 120 on");
  await group.check();
  await see(page, "120 selected");
  await page.locator("[name=ids]").last().uncheck();
  await see(page, "4 selected");
  await page.locator("[name=ids]").last().check();
  await see(page, "5 selected");
  await group.check();
  await audit(page);
  await press(other, "Real problem");
  await press(page, "Fine");
  await see(page, "You called 119 links fine. 1 link stayed unchanged.");
  await see(page, "called it a real problem");
  await audit(page);

  // The other tab has moved on to an incident that has been closed since.
  await press(other, "Snooze");
  await see(other, "That incident is closed already");
  await audit(other);

  await page.goto("/collections/guides/activity");
  await audit(page);
  await press(page, "Undo");
  await see(page, "You undid the decision on 119 links");
  expect(await count("problem")).toBe(120);

  await page.goto("/collections/guides/links");
  await page.getByLabel("Select all on this page").check();
  await page.getByLabel("All 120 that match").check();
  await see(page, "120 selected");
  await audit(page);

  for (const path of paths) site.routes[path.replace("/docs/", "/docs/en/")] = guide();
  await page.goto("/collections/guides/rewrites");
  await page.getByLabel("Find").fill("/docs/");
  await page.getByLabel("Replace with").fill("/docs/en/");
  await press(page, "Preview the rewrite");
  await see(page, "120 links would get");
  for (const _ of range(2)) {
    await page.getByLabel("Force").check();
    await press(page, "Rewrite 120 links");
    await see(page, "You gave 120 links a new address");
    await audit(page);
    await leave(page, () => page.goBack());
  }
  const urls = async () => (await cli.run("status", "guides")).rows.map(({ url }) => new URL(url).pathname);
  expect(await urls()).toEqual(paths.map((path) => path.replace("/docs/", "/docs/en/")));

  // Two tabs edit one link's title.
  const settings = `/resources/${(await cli.run("status", "guides")).rows[0].id}/settings`;
  for (const [tab, title] of [
    [page, "Mine"],
    [other, "Theirs"],
  ]) {
    await tab.goto(settings);
    await tab.getByLabel("Title").fill(title);
  }
  await press(other, "Save the settings");
  await press(page, "Save the settings");
  await see(page, "to “Theirs”");
  await audit(page);

  const [{ batchId }] = (await cli.run("activity", "guides")).rows.filter(({ did }) => did.startsWith("rewrote"));
  expect((await cli.run("undo", batchId)).rows).toHaveLength(120);
  expect(await urls()).toEqual(paths);
});
