import { expect, test } from "vitest";
import { range } from "../../lib/stats/descriptive.ts";
import { STORY } from "../formats/stories/samples.ts";
import { reply, startSite } from "../support/server.ts";
import { startSocial } from "../support/social.ts";
import { pageOn } from "../support/topics.ts";
import { ADMIN, audit, follow, press, see, signIn, startServe, useBrowser } from "./console.ts";
import { untilWorkEnds } from "./reloads.ts";

const open = useBrowser();

async function siteAbout(subject) {
  const pages = range(6).map((i) => [`/${subject}-${i}`, reply(pageOn(subject, i), { type: "text/html" })]);
  const { origin } = await startSite(Object.fromEntries(pages));
  return pages.map(([path]) => origin + path);
}

test("a curator starts a collection from a Wikipedia article, and compares its profile with another's", async () => {
  const [bees, trains] = [await siteAbout("bees"), await siteAbout("trains")];
  const cited = bees.map((url, i) => ({ url: `${url}?utm_source=wikipedia`, text: `"Keeping bees, part ${i + 1}"` }));
  const wikipedia = await startSocial({ articles: { "Honey bee": cited } });
  const { cli, origin, signInUrl } = await startServe({
    LINKDRIFT_WIKIPEDIA_URL: wikipedia.origin,
    LINKDRIFT_CONTACT: ADMIN,
  });
  const page = await open(origin);
  await signIn(page, signInUrl);
  await page.getByLabel("Name").fill("Bees");
  await press(page, "Make the collection");
  await follow(page, /^Import$/);

  await follow(page, "Find links");
  await page.getByLabel("Article, words or hashtag").fill("Honey bee");
  await press(page, "Find links");
  await see(page, "6 new suggestions.");
  await audit(page);

  await follow(page, "Review the suggestions");
  await see(page, "Honey bee");
  expect((await cli.run("status", "Bees")).rows).toEqual([]);
  await page.getByLabel("Select all on this page").check();
  await page.getByLabel("Select Keeping bees, part 6").uncheck();
  await press(page, "Accept selected");
  await see(page, "You accepted 5 suggestions.");

  await cli.run("add", "Trains", ...trains);
  await cli.run("run");
  // The server may have taken some of the visits, and not be done with them.
  const healthyIn = async (name) =>
    (await cli.run("status", name)).rows.flatMap(({ url, condition }) => (condition === "ok" ? url : []));
  await expect
    .poll(async () => [await healthyIn("Bees"), await healthyIn("Trains")], { interval: 300 })
    .toEqual([bees.slice(0, 5), trains]);

  await follow(page, "Insight");
  await follow(page, "Profile");
  await press(page, "Measure the profile");
  await untilWorkEnds(page);
  await page.getByLabel("Compare with").selectOption({ label: "Trains" });
  await press(page, "Compare");
  await page.getByRole("heading", { name: "What tells them apart" }).waitFor();
  await audit(page);

  // A file goes straight to the store, and adds to the same queue.
  await follow(page, "Sources");
  await follow(page, "Suggestions");
  await follow(page, "Find links");
  const story = { name: "story.json", mimeType: "application/json", buffer: Buffer.from(JSON.stringify(STORY)) };
  await page.getByLabel("File", { exact: true }).setInputFiles(story);
  await press(page, "Read the file");
  await see(page, "3 new suggestions.");
});
