import { expect, test } from "vitest";
import { range } from "../../lib/stats/descriptive.ts";
import { testConsole } from "../support/console.ts";
import { curated } from "../support/curators.ts";
import { GONE, guide, TAKEOVER } from "../support/pages.ts";
import { openTab } from "../support/screens.ts";

const URL = "https://records.example/guide";

test("the inbox says that nothing needs you only when that is known", async () => {
  const world = testConsole();
  const me = await world.signIn();
  const inbox = async () => (await openTab(me, "/")).text;
  world.pages.set(URL, guide());
  await world.collect([URL]);
  expect(await inbox()).toMatch(/first check is under way.*No problem found so far/s);
  await world.run();
  expect(await inbox()).toContain("Nothing needs you");
  world.pages.set(URL, GONE);
  await world.pass(25, 25);
  expect(await inbox()).toMatch(/Nothing new to decide.*awaits confirmation/s);
});

test("an incident gives its reason once, and a snooze ends on the day that was chosen", async () => {
  const { turnInto, open, ann } = await curated([URL]);
  await turnInto(GONE);
  const [{ id, summary }] = await open();
  const screen = await ann(`/incidents/${id}`);
  expect(screen.text).toMatch(/Where it is cited.*The best replacement.*What happened.*HTTP 404/s);
  expect([screen.text.match(/HTTP 404|error 404/g).length, screen.text.includes(summary)]).toEqual([1, false]);
  await screen.press("Put it off", { until: "2026-06-01" });
  expect((await ann(`/incidents/${id}`)).text).toContain("The snooze ends on 1 Jun 2026");
});

test.each([
  { name: "a link's overview", page: guide(), path: ({ id }) => `/resources/${id}` },
  { name: "an incident", page: TAKEOVER, path: ({ incident }) => `/incidents/${incident.id}` },
])("$name accepts a move", async ({ page, path }) => {
  const { turnInto, pages, ann, link } = await curated([URL]);
  const location = "https://records.example/handbook";
  pages.set(location, page);
  await turnInto({ status: 301, headers: { location }, body: "" });
  await (await ann(path(await link()))).press("Accept the new address");
  expect((await link()).url).toBe(location);
});

test("removing the last page of links leads to the one before", async () => {
  const world = testConsole();
  const { id, ids } = await world.collect(range(101).map((n) => `${URL}/${100 + n}`));
  const { cursor } = await world.call("listResources", { id, limit: 100 });
  const me = await world.signIn();
  const page = `/collections/${id}/links?cursor=${cursor}`;
  await world.call("changeResources", { id, action: "remove", ids: [ids[100]] });
  const { location } = await me.get(page);
  expect((await openTab(me, location)).values("ids")).toEqual(ids.slice(50, 100));
});
