import { expect, test } from "vitest";
import { DAY_MS } from "../../lib/ports/clock.ts";
import { range } from "../../lib/stats/descriptive.ts";
import { reply, startSite } from "../support/server.ts";
import { pageOn } from "../support/topics.ts";
import { audit, follow, leaveBy, press, see, signIn, startServe, useBrowser } from "./console.ts";

const open = useBrowser();
const served = (subject, seed, links?) => reply(pageOn(subject, seed, links), { type: "text/html" });

test("a curator learns a topic, discovers links, and reads the dynamics", async () => {
  const members = Object.fromEntries(range(10).map((i) => [`/${i}`, served(i === 9 ? "trains" : "bees", i)]));
  const found = Object.fromEntries(range(4).map((i) => [`/new${i}`, served("bees", 50 + i)]));
  const site = await startSite({ ...members, ...found });
  const urlsOf = (routes) => Object.keys(routes).map((path) => site.origin + path);
  const { cli, origin, signInUrl, jump } = await startServe();
  const page = await open(origin);
  await signIn(page, signInUrl);
  await cli.run("add", "Bees", ...urlsOf(members));
  for (const day of range(6)) {
    site.routes["/0"] = served("bees", 0, urlsOf(found).slice(day % 2, day));
    if (day === 2) for (const i of [1, 2]) delete site.routes[`/${i}`];
    await cli.run("run", "--all");
    jump(DAY_MS);
  }

  await page.goto("/collections/Bees/topic");
  await audit(page);
  await press(page, "Learn the topic");
  await see(page, "1 link may not belong");
  await audit(page);

  await follow(page, "Sources");
  await follow(page, "Suggestions");
  await press(page, "Discover now");
  await see(page, "3 on the topic");
  await page.getByLabel("Select all on this page").check();
  await audit(page);
  await press(page, "Reject selected");
  await see(page, "You rejected 3 suggestions.");
  await follow(page, "Rejected");
  await audit(page);

  await follow(page, "Insight");
  await follow(page, "Dynamics");
  await press(page, "Measure now");
  await see(page, "2 of 10 died");
  await page.getByLabel("Let each page's interval follow").check();
  await press(page, "Save");
  await audit(page);
  await leaveBy(page.locator("table a[data-step]").first());
  await see(page, "Vanished links (down)");
  await audit(page);
  expect((await cli.run("schedule", "Bees")).rows).toMatchObject([{ schedule: "adaptive" }]);
});
