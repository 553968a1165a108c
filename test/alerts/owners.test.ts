import { expect, test } from "vitest";
import { sweepAlerts } from "../../lib/alerts/sweep.ts";
import { iso } from "../../lib/ports/clock.ts";
import { citedByGuides, citedIn, GONE } from "../support/guides.ts";

const TIDES = "https://tides.example.org/tables";
const [HOOK, SLACK, TEAMS] = [
  "https://hooks.example.org/a",
  "https://hooks.slack.com/services/a",
  "https://teams.example.org/a",
];

const mailTo = ({ home }, address) => home.mail.sent.filter(({ to }) => to === address);
const ownedBy = async ({ call, id }, owner) => (await call("listResources", { id, owner })).items.map(({ url }) => url);

test("a link is the concern of each owner whose guide cites it, and each is shown their own guide first", async () => {
  const world = await citedByGuides([
    ...["A", "B", "C", "D"].map((letter) => citedIn(`Maps ${letter}`, "Ann Reed", TIDES)),
    citedIn("Sailing", "Bo Lind", TIDES, { ownerEmail: "bo@example.edu" }),
  ]);
  const { call, id } = world;
  await call("createSubscription", { id, target: "ann@example.edu", owner: "ann  reed" });
  const bos = await call("createSubscription", { id, target: "bo@example.edu", owner: "BO@example.edu" });
  expect(bos.warning).toBeUndefined();
  await world.turnInto(GONE, TIDES);
  expect(mailTo(world, "bo@example.edu")[0].text).toMatch(/Cited in: “Sailing” \(Bo Lind\); .*; and 2 more/);
  expect(mailTo(world, "ann@example.edu")[0].text).toMatch(/Cited in: (“Maps .” \(Ann Reed\); ){3}and 2 more/);
  expect(mailTo(world, "admin@example.org")).toEqual([]);
});

test("the administrator hears of a link while any of its owners has no subscription", async () => {
  const world = await citedByGuides([citedIn("Maps", "Ann", TIDES), citedIn("Sailing", "Bo", TIDES)]);
  await world.call("createSubscription", { id: world.id, target: "ann@example.edu", owner: "Ann" });
  await world.turnInto(GONE, TIDES);
  expect(mailTo(world, "admin@example.org")).toHaveLength(1);
});

test("every channel names the guide or the record", async () => {
  const record = citedIn("", undefined, TIDES, { citedBy: { title: "Tides of Kent", recordId: "b1042" } });
  const world = await citedByGuides([citedIn("Maps", "Ann", TIDES), record]);
  const bodies = [];
  const { web } = world.home;
  const send = web.call;
  web.call = (url, request) => {
    bodies.push(JSON.stringify([url, request]));
    return send(url, request);
  };
  for (const [channel, target] of Object.entries({
    webhook: HOOK,
    slack: SLACK,
    teams: TEAMS,
    email: "a@example.edu",
  })) {
    if (channel !== "email") world.pages.set(target, "ok");
    await world.call("createSubscription", { id: world.id, target, channel });
  }
  await world.turnInto(GONE, TIDES);
  await sweepAlerts(world.home, { final: true });
  const [{ text, html }] = mailTo(world, "a@example.edu");
  const posted = [HOOK, SLACK, TEAMS].map((target) => bodies.find((body) => body.includes(target)));
  for (const message of [text, html, ...posted, JSON.stringify(world.home.topic.published)])
    for (const words of ["Maps", "Tides of Kent", "b1042"]) expect(message).toContain(words);
});

test("ownership follows the source when a guide is handed over, or drops the link", async () => {
  const world = await citedByGuides([citedIn("Maps", "Ann", TIDES), citedIn("Sailing", "Bo", TIDES)]);
  const owners = async () =>
    (await Promise.all(["Ann", "Bo", "Cy"].map((name) => ownedBy(world, name)))).map(({ length }) => length);
  expect(await owners()).toEqual([1, 1, 0]);
  await world.cite([citedIn("Maps", "Cy", TIDES)]);
  expect(await owners()).toEqual([0, 1, 1]);
  const droppedAt = iso(world.home.clock.nowMs());
  await world.revise(TIDES, (citation) => (citation.owner === "Cy" ? { ...citation, droppedAt } : citation));
  expect(await owners()).toEqual([0, 1, 0]);
  expect(await world.call("getResource", { id: await world.idOf(TIDES) })).toMatchObject({ owner: "Bo" });
});

test("an owner that a curator gives a link stays, beside those of its guides", async () => {
  const world = await citedByGuides([citedIn("Maps", "Ann", TIDES)]);
  await world.call("updateResource", { id: await world.idOf(TIDES), owner: "Desk" });
  await world.cite([citedIn("Maps", "Cy", TIDES)]);
  expect([await ownedBy(world, "Desk"), await ownedBy(world, "Cy"), await ownedBy(world, "Ann")]).toEqual([
    [TIDES],
    [TIDES],
    [],
  ]);
});
