import { describe, expect, test } from "vitest";
import { subscriptionsOf } from "../../lib/alerts/subscribers.ts";
import { sweepAlerts } from "../../lib/alerts/sweep.ts";
import { drainFeed } from "../../lib/pipeline/embedded/feed.ts";
import { DAY_MS, HOUR_MS } from "../../lib/ports/clock.ts";
import { collect } from "../../lib/ports/many.ts";
import { everyItem } from "../../lib/ports/records.ts";
import { subscriptions } from "../../lib/store/records/subscription.ts";
import { testConsole } from "../support/console.ts";

const [ANN, BEN] = ["ann@example.org", "ben@example.org"];
const failingMail = { send: () => Promise.reject(new Error("The mail server is down.")) };

async function library() {
  const world = testConsole();
  const { id } = await world.collect(["https://museum.example.edu/models"], "Maps");
  const admin = await world.signIn();
  const mailed = () => drainFeed(world.home).then(() => world.home.mail.sent.splice(0));
  const rows = () => collect(everyItem((cursor) => world.home.table.scan(cursor)));
  const targets = async () => (await world.call("listSubscriptions", { id })).items.map(({ target }) => target).sort();
  const api = (token, method, path, body) =>
    world.app.request(`/v1${path}`, {
      method,
      body: JSON.stringify(body),
      headers: { Authorization: `Bearer ${token}` },
    });
  return { ...world, id, path: `/collections/${id}`, admin, mailed, rows, targets, api };
}

/** The hidden fields of a page's form that posts to `action`. */
function hiddenIn({ text }, action) {
  const [form] = text.slice(text.indexOf(`action="${action}"`)).split("</form>");
  return Object.fromEntries([...form.matchAll(/type="hidden" name="(\w+)" value="(.*?)"/g)].map((it) => it.slice(1)));
}

test("a mailed sign-in link is never in the table, and lasts from when it could be sent", async () => {
  const { home, call, id, visitor, rows } = await library();
  await call("setMember", { id, email: ANN, role: "viewer" });
  await visitor().post("/sign-in", { email: ANN });
  await sweepAlerts({ ...home, mail: failingMail });
  expect(JSON.stringify(await rows())).not.toMatch(/sign-in\/[\w-]{43}/);
  home.clock.advance(HOUR_MS);
  await sweepAlerts(home);
  expect(home.mail.sent).toHaveLength(2);
  for (const { text } of home.mail.sent) {
    const [link, secret] = text.match(/^https:\S+\/sign-in\/(\S+)$/m);
    expect(JSON.stringify(await rows())).not.toContain(secret);
    expect((await visitor().get(link)).text).toContain(`Sign in as ${ANN}`);
  }
});

describe.each([
  { name: "removed", leave: (call) => call("removePerson", { email: ANN }) },
  { name: "taken off the collection", leave: (call, id) => call("removeMember", { id, email: ANN }) },
])("someone who is $name", ({ leave }) => {
  test.each(["says", "does not say"])("loses what they subscribed, if the row %s who did", async (says) => {
    const { home, call, id, path, signIn, targets } = await library();
    for (const email of [ANN, BEN]) await call("setMember", { id, email, role: "curator" });
    await call("createSubscription", { id, target: "desk@example.org" });
    await call("createSubscription", { id, target: "https://hooks.example.org/desk", name: "Desk" });
    home.clock.advance(1000);
    const ann = await signIn(ANN);
    for (const target of ["Ann@example.org", "ann@home.example", "https://hooks.example.org/ann", BEN])
      await ann.post(`${path}/alerts`, { target });
    if (says !== "says")
      await home.table.putMany((await subscriptionsOf(home, id)).map(({ by, ...row }) => subscriptions.toRow(row)));

    await leave(call, id);
    expect(await targets()).toEqual([BEN, "desk@example.org", "https://hooks.example.org/…"]);
    expect((await call("listSubscriptions", { id })).items.flatMap(({ name }) => name ?? [])).toEqual(["Desk"]);
    expect(JSON.stringify(await call("listActivity", { id }))).toContain("unsubscribed ann@home.example");
  });
});

describe("revoking a token", () => {
  async function family() {
    const world = await library();
    const make = async ({ token }, name) => (await world.api(token, "POST", "/tokens", { role: "admin", name })).json();
    const root = await world.call("createToken", { role: "admin", name: "root" });
    const parent = await make(root, "parent");
    const child = await make(parent, "child");
    const all = [root, parent, child, await make(child, "grandchild"), await make(root, "aunt")];
    async function working() {
      const replies = await Promise.all(all.map(({ token }) => world.api(token, "GET", "/me")));
      return all.filter((_, at) => replies[at].ok).map(({ name }) => name);
    }
    return { ...world, root, parent, working };
  }

  test.each(["say", "do not say"])("revokes those made with it, if the rows %s by id what made them", async (say) => {
    const { home, call, rows, parent, working } = await family();
    if (say !== "say")
      await home.table.putMany((await rows()).filter(({ pk }) => pk === "tokens").map(({ maker, ...row }) => row));
    const { alsoRevoked } = await call("revokeToken", { id: parent.id });
    expect(alsoRevoked.map(({ name }) => name)).toEqual(["child", "grandchild"]);
    expect(await working()).toEqual(["root", "aunt"]);
  });

  test("can keep them, and they then go with the token before it", async () => {
    const { call, root, parent, working } = await family();
    expect((await call("revokeToken", { id: parent.id, keepMade: true })).kept).toHaveLength(2);
    expect(await working()).toEqual(["root", "child", "grandchild", "aunt"]);
    await call("revokeToken", { id: root.id });
    expect(await working()).toEqual([]);
  });
});

test.each([
  { screen: "/admin/tokens", fields: { name: "script", role: "viewer" } },
  { screen: "/admin/people", action: "/admin/people/link" },
  { screen: "/sign-in", fields: { email: "admin@example.org" } },
  { screen: "/collections/ID/alerts", fields: { target: "https://hooks.example.org/a" } },
])("reloading the answer of $screen makes nothing more", async ({ screen, action = screen, fields }) => {
  const { id, admin, rows } = await library();
  const [from, to] = [screen, action].map((path) => path.replace("ID", id));
  const filled = async () => ({ ...hiddenIn(await admin.get(from), to), ...fields });
  const form = await filled();
  expect((await admin.post(to, form)).status).toBe(200);
  const once = await rows();
  await admin.post(to, form);
  expect(await rows()).toEqual(once);
  await admin.post(to, await filled());
  expect((await rows()).length).toBeGreaterThan(once.length + 1);
});

test.each([
  { name: "a person", action: () => "/admin/people/remove" },
  { name: "a member", action: ({ path }) => `${path}/members/remove` },
  { name: "a subscription", action: ({ path }, subscription) => `${path}/alerts/${subscription.id}/remove` },
  { name: "a token", action: () => "/admin/tokens/revoke" },
])("removing $name asks first", async ({ action }) => {
  const world = await library();
  const { call, id, admin, rows } = world;
  await call("setMember", { id, email: ANN, role: "viewer" });
  const to = action(world, await call("createSubscription", { id, target: ANN }));
  const token = await call("createToken", { role: "viewer" });
  const before = await rows();
  const question = await admin.post(to, { email: ANN, id: token.id });
  expect(await rows()).toEqual(before);
  expect((await admin.post(to, hiddenIn(question, to))).status).toBe(303);
  expect(await rows()).not.toEqual(before);
});

test("Members gives the role that holds, and says when a change leaves it standing", async () => {
  const { call, id, path, admin } = await library();
  await call("setPerson", { email: ANN, role: "curator" });
  const still = "They are still curator in every collection.";
  await admin.post(`${path}/members`, { email: ANN, role: "viewer" });
  expect((await admin.get(`${path}/members`)).text).toContain(still);
  const { items } = await call("listMembers", { id });
  expect(items.find(({ email }) => email === ANN)).toMatchObject({ role: "curator", everywhere: true });
  await admin.post(`${path}/members/remove`, { email: ANN, sure: "yes" });
  expect((await admin.get(`${path}/members`)).text).toContain(still);
});

test("an invitation goes with each new collection, on coming back, and after one expires unused", async () => {
  const { home, call, id, collect, mailed, signIn } = await library();
  const music = await collect([], "Music");
  async function invitations(collectionId, role = "viewer") {
    const { invited } = await call("setMember", { id: collectionId, email: ANN, role });
    const sent = (await mailed()).map(({ text }) => text.match(/“(.*)”/)?.[1]);
    expect(invited ?? sent.length > 0).toBe(sent.length > 0);
    return sent;
  }
  expect([await invitations(id), await invitations(id, "curator")]).toEqual([["Maps"], []]);
  await call("removeMember", { id, email: ANN });
  expect([await invitations(id), await invitations(music.id)]).toEqual([["Maps"], ["Music"]]);
  home.clock.advance(3 * DAY_MS);
  expect([await invitations(id), await invitations(id)]).toEqual([["Maps"], []]);
  await signIn(ANN);
  home.clock.advance(3 * DAY_MS);
  expect(await invitations(id)).toEqual([]);
});
