import { expect, test } from "vitest";
import { subscriptionsOf } from "../../lib/alerts/subscribers.ts";
import { unsubscribeToken } from "../../lib/alerts/unsubscribing.ts";
import { whoSubscribed, writeActivity } from "../../lib/app/activity.ts";
import { callAs } from "../../lib/app/registry.ts";
import { iso } from "../../lib/ports/clock.ts";
import { shardPk } from "../../lib/store/shards.ts";
import { testConsole } from "../support/console.ts";
import { START_MS, testPorts } from "../support/ports.ts";

async function withCollection() {
  const world = testConsole();
  const { id, ids } = await world.collect(["https://museum.example.edu/models"]);
  const as = (email, role) =>
    callAs({ home: world.home, actor: { id: email, name: email, email, roles: { [id]: role } } });
  /** What Activity gains while `act` runs. */
  async function recorded(act) {
    const before = (await world.call("listActivity", { id })).items.length;
    world.home.clock.advance(1000);
    await act();
    return (await world.call("listActivity", { id })).items.slice(0, -before).map(({ by, did }) => `${by} ${did}`);
  }
  return { ...world, id, linkId: ids[0], as, recorded };
}

test("a viewer learns from Activity neither who is subscribed nor who is a member", async () => {
  const { call, id, as } = await withCollection();
  await call("setMember", { id, email: "private-member@example.org", role: "viewer" });
  await call("removeMember", { id, email: "private-member@example.org" });
  await as("private-self@example.org", "viewer")("createSubscription", { id, target: "private-self@example.org" });
  for (const target of ["private-desk@example.org", "https://private-hooks.example.org/x"])
    await call("deleteSubscription", { id, subscriptionId: (await call("createSubscription", { id, target })).id });

  const seenBy = async (role) => (await as("reader@example.org", role)("listActivity", { id })).items;
  expect(JSON.stringify(await seenBy("viewer"))).not.toContain("private-");
  expect(await seenBy("viewer")).toContainEqual(expect.objectContaining({ did: "made the collection" }));
  expect((await seenBy("curator")).filter(({ did }) => did.includes("private-"))).toHaveLength(7);
});

test("Activity names only the settings that a save changed", async () => {
  const { call, id, linkId, recorded } = await withCollection();
  const watching = {
    everyHours: null,
    sensitivity: null,
    watch: null,
    ignore: null,
    phrases: ["Ships"],
    silence: null,
  };
  const whole = { id, name: "Guides", description: null, paused: false, ignoreRobots: false, watching };
  expect(await recorded(() => call("updateCollection", whole))).toEqual([
    "the operator changed the collection's settings (phrases)",
  ]);
  expect(await recorded(() => call("updateCollection", whole))).toEqual([]);
  expect(await recorded(() => call("updateCollection", { ...whole, watching: { silence: false } }))).toEqual([
    "the operator changed the collection's settings (silence)",
  ]);
  const link = { id: linkId, title: null, notes: "Seen", tags: [], owner: null, watching: { watch: null } };
  expect(await recorded(() => call("updateResource", link))).toEqual([
    "the operator edited https://museum.example.edu/models (notes)",
  ]);
  expect(await recorded(() => call("updateResource", link))).toEqual([]);
});

test("an unsubscribe link is recorded when it works, and says so when it is cut off", async () => {
  const { home, call, id, visitor, recorded } = await withCollection();
  await call("createSubscription", { id, target: "desk@example.org" });
  const path = `/unsubscribe/${unsubscribeToken((await subscriptionsOf(home, id))[0])}`;
  for (const cut of [1, 30, 41, 70]) {
    const { status, text } = await visitor().post(path.slice(0, -cut), {}, {});
    expect([status, text.includes("You are unsubscribed")]).toEqual([404, false]);
  }
  expect(await recorded(() => visitor().post(path, {}, {}))).toEqual([
    "someone with its unsubscribe link unsubscribed desk@example.org",
  ]);
  // A second press of the button finds nothing to end, and nothing is wrong.
  expect((await visitor().post(path, {}, {})).text).toContain("You are unsubscribed");
});

test.each([
  ["a", "c"],
  ["c", "a"],
])("of two webhooks on one host, each is credited to its maker, with entries %s and %s", async (first, second) => {
  expect(shardPk("list", first)).not.toBe(shardPk("list", second));
  const { table } = testPorts();
  const made = [
    { id: first, by: "Ann", at: iso(START_MS) },
    { id: second, by: "Bo", at: iso(START_MS + 1000) },
  ];
  const did = "subscribed https://hooks.example.org/… (at-once)";
  for (const entry of made) await writeActivity(table, { ...entry, collectionId: "maps", did });

  for (const { by, at } of made) {
    const subscription = { collectionId: "maps", channel: "webhook", target: `https://hooks.example.org/${by}` };
    expect(await whoSubscribed(table, { ...subscription, createdAt: at })).toBe(by);
  }
});
