import { pathToFileURL } from "node:url";
import { test } from "vitest";
import { guide } from "../support/pages.ts";
import { reply, startSite } from "../support/server.ts";
import { audit, downloadBy, follow, press, see, signIn, startServe, useBrowser } from "./console.ts";

const openPage = useBrowser();

test("a comparison is accessible on the screen and as a file", async () => {
  const site = await startSite({ "/2019/03/04/a": reply(guide(0)), "/b": reply(guide(5)) });
  const { cli, origin, signInUrl } = await startServe();
  await cli.run("add", "Guides", `${site.origin}/2019/03/04/a`, `${site.origin}/b`);
  await cli.run("run", "--all");
  await cli.run("add", "Sources", `${site.origin}/c`, `${site.origin}/c?page=2`);

  const page = await openPage(origin);
  await signIn(page, signInUrl);
  await page.goto("/collections/Guides/profile");
  await audit(page);
  await press(page, "Measure the profile");
  await see(page, "At a glance");
  await audit(page);
  await press(page, "Compare");
  await see(page, "What tells them apart");
  await audit(page);

  const download = await downloadBy(page.getByText("Download as HTML"));
  await follow(page, "Stop comparing");
  const file = cli.file("profile.html", "");
  await download.saveAs(file);
  await page.goto(pathToFileURL(file).href);
  await see(page, "Guides compared with Sources");
  await audit(page);
});
