// An incident about content ends only when the page recovers or a person decides, and shows the page that was reported.
import { expect, test } from "vitest";
import { testHome } from "../support/home.ts";
import { GONE, guide, PARKED, TAKEOVER } from "../support/pages.ts";

const URL = "https://records.example/guide";

async function watched(watching = {}) {
  const world = testHome();
  world.pages.set(URL, guide());
  const { id, ids } = await world.collect([URL]);
  const set = (changes) => world.call("updateCollection", { id, watching: changes, force: true });
  await set(watching);
  await world.run();
  return {
    ...world,
    set,
    show: (page, hours = 48) => world.pages.set(URL, page) && world.pass(hours, 6),
    open: async () => (await world.call("listIncidents", {})).items,
    health: async () => (await world.call("getResource", { id: ids[0] })).health,
  };
}

test.each([
  { name: "a taken page", page: TAKEOVER },
  { name: "a parked page", page: PARKED },
  { name: "a page that is gone", page: GONE },
])("new selectors leave the incident of $name open until it recovers", async ({ page }) => {
  const { set, show, open, health, home } = await watched();
  await show(page, 72);
  const [incident] = await open();
  for (const ignore of [".nothing", ".nothing-else"]) {
    await set({ ignore });
    await show(page);
    expect(await open()).toEqual([incident]);
  }
  expect(home.mail.sent).toHaveLength(1);
  await show(guide());
  expect([await open(), await health()]).toEqual([[], "healthy"]);
});

test("new selectors do not make a page good that was only suspected", async () => {
  const { set, show, open, pages, pass } = await watched();
  pages.set(URL, TAKEOVER);
  await pass(24);
  await set({ ignore: ".nothing" });
  await show(TAKEOVER);
  expect(await open()).toHaveLength(1);
});

test("a reported change stays open until it is reviewed, even across an outage", async () => {
  const { show, open } = await watched({ sensitivity: "every-change" });
  await show(guide(1), 24 * 4);
  const [change] = await open();
  expect(change.problem).toBe("changed");
  await show(GONE, 72);
  expect(await open()).toMatchObject([{ problem: "not-found" }]);
  await show(guide(1));
  expect(await open()).toEqual([change]);
});
