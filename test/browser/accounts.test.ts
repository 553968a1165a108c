import { expect, test } from "vitest";
import { audit, follow, press, see, signIn, startServe, useBrowser } from "./console.ts";

const openPage = useBrowser();

test("a reload makes no second token, and removing asks first", async () => {
  const { cli, origin, signInUrl } = await startServe();
  await cli.run("add", "Guides", `${origin}/guide`);
  const page = await openPage(origin);
  await signIn(page, signInUrl);

  await page.goto("/admin/tokens");
  await page.getByLabel("What it is for").fill("Dashboard");
  await press(page, "Make it");
  await see(page, "The new token");
  await page.reload();
  await see(page, "That token was made already");
  expect((await cli.run("token", "list")).rows).toHaveLength(1);
  await press(page, "Revoke");
  await audit(page);
  await follow(page, "Cancel");
  await see(page, "Dashboard");

  await page.goto("/collections/Guides/alerts");
  await page.getByLabel("By", { exact: true }).selectOption("webhook");
  await page.getByLabel("Address").fill(`${origin}/hook`);
  await page.getByLabel("Name").fill("Tickets");
  await page.getByLabel("Only the links of this owner").fill("Map desk");
  await press(page, "Subscribe");
  await see(page, "No link in this collection has the owner");
  await audit(page);
  await press(page, "Remove");
  await audit(page);
  await press(page, "Remove");
  await see(page, "The subscription has ended.");
});
