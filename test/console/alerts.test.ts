import { expect, test } from "vitest";
import { sweepAlerts } from "../../lib/alerts/sweep.ts";
import { iso, MINUTE_MS } from "../../lib/ports/clock.ts";
import { alerts } from "../../lib/store/records/alert.ts";
import { testConsole } from "../support/console.ts";

const URL = "https://museum.example.edu/models";
const HOOKS = ["https://hooks.example.org/one", "https://hooks.example.org/two"];

async function library() {
  const world = testConsole();
  const { id, ids } = await world.collect([URL]);
  const admin = await world.signIn();
  const screen = async (rest = "") => (await admin.get(`/collections/${id}${rest}`)).text;
  const now = iso(world.home.clock.nowMs());
  const about = {
    id: "a",
    incidentId: "i",
    resourceId: ids[0],
    collectionId: id,
    url: URL,
    host: "museum.example.edu",
  };
  const alert = { ...about, event: "opened", problem: "not-found", reasons: [], since: now, raisedAt: now };
  return { ...world, id, ids, admin, screen, raise: () => world.home.table.put(alerts.toRow(alert)) };
}

test.each([
  { name: "a subscriber", target: "desk@example.org" },
  { name: "the administrator", target: undefined },
])("the Overview warns while mail to $name is still being tried", async ({ target }) => {
  const { home, call, id, screen, raise } = await library();
  if (target) await call("createSubscription", { id, target });
  await raise();
  await sweepAlerts({ ...home, mail: { send: () => Promise.reject(new Error("Down.")) } }, { final: true });
  expect(await screen()).toContain(`${target ?? "admin@example.org"} could not be delivered`);
  home.clock.advance(MINUTE_MS);
  await sweepAlerts(home);
  expect(await screen()).not.toContain("could not be delivered");
});

test("two webhooks on one host are told apart wherever they are shown", async () => {
  const { home, call, id, pages, screen, raise } = await library();
  const unnamed = await call("createSubscription", { id, target: HOOKS[0] });
  await call("createSubscription", { id, target: HOOKS[1], name: "Tickets" });
  const labels = [`https://hooks.example.org/… (${unnamed.id.slice(0, 6)})`, "https://hooks.example.org/… (Tickets)"];
  pages.set(HOOKS[0], "Thanks");
  await raise();
  await sweepAlerts(home, { final: true });
  expect((await call("listDeliveries", { id })).items.map(({ recipient }) => recipient)).toEqual(
    expect.arrayContaining(labels),
  );
  for (const label of labels) for (const tab of ["/alerts", "/activity"]) expect(await screen(tab)).toContain(label);
  expect(await screen()).toContain(`${labels[1]} could not be delivered`);
});

test.each(["ann@library", "ann@library.o", "ann@10.0.0.1"])("%s is refused as not a whole address", async (target) => {
  const { call, id } = await library();
  await expect(call("createSubscription", { id, target })).rejects.toThrow("lacks the end of its domain");
});

test("an owner who has no links is pointed out, until one is theirs", async () => {
  const { call, id, ids, admin, screen } = await library();
  await admin.post(`/collections/${id}/alerts`, { target: "ann@localhost", owner: "Map desk" });
  expect(await screen("/alerts")).toContain("Subscribed ann@localhost. No link in this collection has the owner");
  expect(await screen("/alerts")).toContain("No link in this collection has the owner “Map desk”");
  await call("updateResource", { id: ids[0], owner: "map desk" });
  expect(await screen("/alerts")).not.toContain("No link in this collection");
});
