// A month on 200 pages, read in Chromium. The month is played on a simulated web and clock, which takes seconds.
import { once } from "node:events";
import { createServer } from "node:http";
import { getRequestListener } from "@hono/node-server";
import { expect, onTestFinished, test } from "vitest";
import { BANNER, news, watched } from "../features/changes/site.ts";
import { audit, follow, leave, leaveBy, press, see, signIn, useBrowser } from "./console.ts";

const newPage = useBrowser();

/** By page: the day of the edit, and the text before and after it. Page 10 has daily news too. */
const QUIET_EDITS = {
  10: [
    24,
    "Grants favour projects that advance equity in flood defence.",
    "Grants favour projects that advance value in flood defence.",
  ],
  57: [
    26,
    "Climate change is making winter floods more frequent.",
    "Unsettled weather is making winter floods more frequent.",
  ],
  121: [
    29,
    "We consult Indigenous communities. Their fishing rights are protected.",
    "Their fishing rights are protected.",
  ],
  184: [
    27,
    'The record since 1961 is free to use. <a href="/data/river-flows.csv">Daily river flows</a>',
    "The record since 1961 is free to use.",
  ],
};

function pageAt(number, day) {
  const [editedOn, before, after] = QUIET_EDITS[number] ?? [];
  const standing = before ? `<p>${day < editedOn ? before : after}</p>` : "";
  return {
    top: day >= 26 ? BANNER : "",
    main: standing + (number % 20 === 10 ? news(number, day) : ""),
    foot: number % 20 === 10 ? `<p>Generated on ${day + 1} January 2026 at 12:00:${10 + day}</p>` : "",
  };
}

test("in a month of banners and news, three quiet edits and a removed data set lead the list", async () => {
  const server = createServer();
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => server.close().closeAllConnections());
  const origin = `http://127.0.0.1:${server.address().port}`;
  const world = await watched(200, pageAt, { settings: { LINKDRIFT_PUBLIC_URL: origin } });
  server.on("request", getRequestListener(world.app.fetch, { overrideGlobalObjects: false }));
  await world.days(30);

  const page = await newPage(origin);
  await signIn(page, (await world.call("createSignInLink", {})).url);
  await page.goto(`/collections/${world.id}`);
  await follow(page, "Changes");
  await page.getByLabel("One word or phrase to a line").fill("equity\nclimate change\nIndigenous community");
  await press(page, "Save the terms");

  const rows = page.locator(".change");
  const leaders = async () => (await rows.locator("h3").allTextContents()).slice(0, 4).sort();
  const expected = Object.keys(QUIET_EDITS)
    .map((number) => `River guidance ${number}`)
    .sort();
  expect(await leaders()).toEqual(expected);
  const rowOf = (number) =>
    rows.filter({ has: page.getByRole("link", { name: `River guidance ${number}`, exact: true }) }).first();
  expect(await rowOf(57).locator("del, ins").allTextContents()).toEqual([
    "removed: Climate change",
    "added: Unsettled weather",
  ]);
  expect(await rowOf(184).textContent()).toMatch(/Data removed.*river-flows\.csv/);
  expect(await rows.filter({ hasText: "bank holiday" }).locator("h3").allTextContents()).toEqual([
    "The same edit on 200 pages",
  ]);

  await leaveBy(rowOf(121).getByRole("button", { name: "Seen" }));
  await leaveBy(rowOf(57).getByRole("button", { name: "Important" }));
  await rowOf(57).getByText("Add a note").click();
  await page.keyboard.type("Asked the agency why");
  await leave(page, () => page.keyboard.press("Enter"));
  expect(await rowOf(57).textContent()).toMatch(/Important.*Asked the agency why/);
  await audit(page);

  await follow(page, /^Month$/);
  expect(await leaders()).toEqual(expected);
  await follow(page, "Next page");
  await page.goBack();
  await page.getByLabel("Show").selectOption("Not yet seen");
  await press(page, "Filter");
  expect(await rowOf(121).count()).toBe(0);
  await follow(page, "The same edit on 200 pages");
  await see(page, "One edit, made 200 times");
  await follow(page, "Back to all changes");

  await leaveBy(rowOf(184).getByRole("button", { name: "Make an incident" }));
  await see(page, "Removed the link to the data file");
  await page.goBack();
  await press(page, "CSV");
  await world.runJobs();
  await page.reload();
  await see(page, "Your file is ready");

  await follow(page, "Digest and feed");
  await press(page, "Make a feed");
  await audit(page);
  const feed = await (await fetch(await page.locator(".copyable").textContent())).text();
  const faults = await page.evaluate(
    (xml) => new DOMParser().parseFromString(xml, "text/xml").querySelector("parsererror")?.textContent,
    feed,
  );
  expect([faults, feed.match(/<entry>/g).length]).toEqual([undefined, 50]);
});
