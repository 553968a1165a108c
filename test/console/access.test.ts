// Walks every route of the API and the console as a stranger, a viewer, and the curator of another collection.
// A new route is covered without being listed here.
import { beforeAll, describe, expect, test } from "vitest";
import { operations } from "../../lib/app/registry.ts";
import { collect } from "../../lib/ports/many.ts";
import { everyItem } from "../../lib/ports/records.ts";
import { testConsole } from "../support/console.ts";
import { guide, TAKEOVER } from "../support/pages.ts";

const SECRET = "embargoed";
const URL = `https://${SECRET}.example/guide`;
/** Open to all, or to whoever has the token in the address. */
const PUBLIC = /^\/(sign-in|sign-out|oidc|assets|unsubscribe|worklist\/|feeds\/|favicon|robots)/;
/** What a viewer may ask for although it is no GET: their own alerts and feeds, a copy of what they can read, and leaving. */
const VIEWERS_OWN = /alerts|subscription|change-feeds|changes\/following|evidence|original|export|sign-out/;

const world = testConsole();
const ids = {};
const people = {};
const tokens = {};

beforeAll(async () => {
  const { call, pages } = world;
  pages.set(URL, guide());
  const ours = await world.collect([URL], `The ${SECRET} list`);
  const theirs = await world.collect([], "Another list");
  await world.run();
  pages.set(URL, TAKEOVER);
  await world.pass(48, 6);
  const [incident] = (await call("listIncidents", {})).items;
  const subscription = await call("createSubscription", {
    id: ours.id,
    channel: "email",
    target: `${SECRET}@example.org`,
  });
  Object.assign(ids, {
    collections: ours.id,
    resources: ours.ids[0],
    incidents: incident.id,
    visits: incident.visitId,
    jobs: (await call("checkCollection", { id: ours.id })).id,
    subscriptions: subscription.id,
    tokens: (await call("createToken", { role: "admin", name: SECRET })).id,
    own: theirs.id,
  });
  for (const [who, role, id] of [
    ["viewer", "viewer", ours.id],
    ["outsider", "curator", theirs.id],
  ]) {
    await call("setMember", { id, email: `${who}@example.org`, role });
    people[who] = await world.signIn(`${who}@example.org`);
    tokens[who] = (await call("createToken", { role, collections: [id] })).token;
  }
});

/** Each parameter is named by the segment before it. */
const filled = (path, known = ids) =>
  path.replace(/([\w-]+)\/(\{\w+\}|:\w+(\{.*?\})?)/g, (_, kind) => `${kind}/${known[kind] ?? "admin@example.org"}`);
const namesOurs = (path) => /^\/(collections|resources|incidents|visits|jobs)\/[{:]/.test(path);

async function stored() {
  const rows = await collect(everyItem((cursor) => world.home.table.scan(cursor)));
  return JSON.stringify([rows.filter(({ pk }) => !pk.startsWith("attempts#")), await world.home.inbox.peek(100)]);
}

describe.each(Object.entries(operations))("%s", (name, { method, path, needs, scope }) => {
  async function ask(token) {
    world.home.clock.advance(100);
    const bodies = { decideIncidents: { ids: [ids.incidents], action: "stop" } };
    const body = method === "GET" || method === "DELETE" ? undefined : JSON.stringify(bodies[name] ?? {});
    const response = await world.app.request(`/v1${filled(path)}`, {
      method,
      body,
      headers: token ? { Authorization: `Bearer ${token}` } : {},
    });
    return { status: response.status, text: await response.text() };
  }

  test("keeps a stranger, an outsider and a viewer to what they may do", async () => {
    const before = await stored();
    expect((await ask()).status).toBe(401);

    const outsider = await ask(tokens.outsider);
    expect(outsider.text).not.toContain(SECRET);
    if (namesOurs(path)) expect(outsider.status).toBe(404);
    if (scope === "installation") expect(outsider.status).toBe(403);
    expect(await stored()).toBe(before);

    const { status } = await ask(tokens.viewer);
    if (scope === "installation" || (needs !== "viewer" && scope === "collection")) expect(status).toBe(403);
    else if (needs === "viewer" && method === "GET") expect([401, 403, 500]).not.toContain(status);
    if (!VIEWERS_OWN.test(path)) expect(await stored()).toBe(before);
  });
});

const screens = [...new Map(world.screens.routes.map((route) => [`${route.method} ${route.path}`, route]))].filter(
  ([, { method, path }]) => method !== "ALL" && !PUBLIC.test(path),
);

describe.each(screens)("%s", (_, { method, path }) => {
  const form = (action) => ({
    action,
    ids: /incidents/.test(path) ? ids.incidents : ids.resources,
    id: ids.tokens,
    name: "Taken",
    email: "admin@example.org",
    role: "admin",
    url: "https://taken.example/",
    label: "fine",
    host: "taken.example",
  });
  const visit = (person, known, action = "stop") =>
    method === "GET" ? person.get(filled(path, known)) : person.post(filled(path, known), form(action));

  test("keeps a stranger, an outsider and a viewer to what they may do", async () => {
    const before = await stored();
    expect((await visit(world.visitor())).location).toMatch(/^\/sign-in/);

    for (const action of ["stop", "pause", "remove"]) {
      const outsider = await visit(people.outsider, ids, action);
      expect(outsider.text).not.toContain(SECRET);
      expect(outsider.status).toBeLessThan(500);
      if (namesOurs(path) && method === "GET") expect(outsider.status).toBe(404);
      expect(await stored()).toBe(before);
    }
    for (const action of ["stop", "pause", "remove"])
      expect((await visit(people.viewer, ids, action)).status).toBeLessThan(500);
    if (!VIEWERS_OWN.test(path)) expect(await stored()).toBe(before);
  });
});

test("a curator cannot reach another collection's things through their own", async () => {
  const before = await stored();
  const ask = (method, path, body) =>
    world.app.request(`/v1/collections/${ids.own}${path}`, {
      method,
      body: JSON.stringify(body),
      headers: { Authorization: `Bearer ${tokens.outsider}` },
    });
  expect((await ask("POST", "/resources/actions", { action: "remove", ids: [ids.resources] })).status).toBe(404);
  expect((await ask("DELETE", `/subscriptions/${ids.subscriptions}`)).status).toBe(404);
  expect(await stored()).toBe(before);
});
