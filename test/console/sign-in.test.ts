import { describe, expect, test } from "vitest";
import { MOST_ATTEMPTS } from "../../lib/app/accounts/attempts.ts";
import { ownPath } from "../../lib/console/accounts/gate.ts";
import { drainFeed } from "../../lib/pipeline/embedded/feed.ts";
import { DAY_MS, MINUTE_MS } from "../../lib/ports/clock.ts";
import { ORIGIN, testConsole } from "../support/console.ts";

const CURATOR = "curator@example.org";
const isIn = async (visitor) => (await visitor.get("/admin/people")).status !== 303;

async function mailed({ home }) {
  await drainFeed(home);
  return home.mail.sent.splice(0).map(({ to, text }) => ({ to, link: text.match(/https:\S+/)[0] }));
}

describe("a link by mail", () => {
  test("survives a scanner, works once, and leads to where the visitor was going", async () => {
    const world = testConsole();
    const admin = world.visitor();
    const { location } = await admin.get("/admin/tokens");
    await admin.post("/sign-in", {
      email: " Admin@Example.org",
      next: new URL(location, ORIGIN).searchParams.get("next"),
    });
    const [{ to, link }] = await mailed(world);
    expect(to).toBe("admin@example.org");

    const scanner = world.visitor();
    expect((await scanner.get(link)).text).toContain("Sign in as admin@example.org");
    expect(await isIn(scanner)).toBe(false);

    const entered = await admin.post(link, { next: new URL(link).searchParams.get("next") });
    expect(entered.location).toBe("/admin/tokens");
    expect(entered.headers.get("Set-Cookie")).toMatch(/^__Host-(?=.*HttpOnly)(?=.*Secure)(?=.*SameSite=Lax)/);
    expect(await isIn(admin)).toBe(true);
    await scanner.post(link);
    expect(await isIn(scanner)).toBe(false);
  });

  test("is not sent to a stranger, who is told the same", async () => {
    const world = testConsole();
    const [known, unknown] = [
      await world.visitor().post("/sign-in", { email: "admin@example.org" }),
      await world.visitor().post("/sign-in", { email: "who@example.org" }),
    ];
    expect([unknown.status, unknown.text]).toEqual([known.status, known.text]);
    expect(await mailed(world)).toMatchObject([{ to: "admin@example.org" }]);
  });

  test("expires, and takes its address from the settings rather than the request", async () => {
    const world = testConsole();
    const admin = world.visitor();
    await admin.post("https://elsewhere.example/sign-in", { email: "admin@example.org" });
    const [{ link }] = await mailed(world);
    expect(link.startsWith(ORIGIN)).toBe(true);
    world.home.clock.advance(31 * MINUTE_MS);
    await admin.post(link);
    expect(await isIn(admin)).toBe(false);
  });

  test("attempts are limited by mailbox and by client, for a quarter of an hour", async () => {
    const world = testConsole();
    const ask = async (client) =>
      (await world.visitor({ "X-Client": client }).post("/sign-in", { email: "admin@example.org" })).status;
    for (let i = 0; i < MOST_ATTEMPTS.mailbox; i++) expect(await ask(`client-${i}`)).toBe(200);
    expect(await ask("another")).toBe(429);
    const guesser = world.visitor();
    for (let i = 0; i < MOST_ATTEMPTS.client; i++) await guesser.post(`/sign-in/guess-${i}`);
    expect((await guesser.post("/sign-in/guess")).status).toBe(429);
    world.home.clock.advance(15 * MINUTE_MS);
    expect(await ask("campus")).toBe(200);
  });
});

test("a session ends on signing out, and after 30 days", async () => {
  const world = testConsole();
  const [leaving, staying, thief] = [await world.signIn(), await world.signIn(), world.visitor()];
  for (const [name, value] of leaving.cookies) thief.cookies.set(name, value);
  await leaving.post("/sign-out");
  expect([await isIn(thief), await isIn(staying)]).toEqual([false, true]);
  world.home.clock.advance(30 * DAY_MS);
  expect(await isIn(staying)).toBe(false);
});

test.each([
  { name: "another site", headers: { "Sec-Fetch-Site": "cross-site", Origin: ORIGIN }, status: 403 },
  { name: "a sister host", headers: { "Sec-Fetch-Site": "same-site" }, status: 403 },
  { name: "another origin, in an older browser", headers: { Origin: "https://other.example" }, status: 403 },
  { name: "a sandboxed frame", headers: { Origin: "null" }, status: 403 },
  { name: "nowhere", headers: {}, status: 403 },
  { name: "our own origin, in an older browser", headers: { Origin: ORIGIN }, status: 303 },
])("a post from $name gets $status", async ({ headers, status }) => {
  const admin = await testConsole().signIn();
  expect((await admin.post("/admin/people", { email: CURATOR, role: "admin" }, headers)).status).toBe(status);
});

test.each([
  "https://other.example/",
  "//other.example",
  "/\\other.example",
  "/\t/other.example",
  "/.//other.example",
  "javascript:alert(1)",
  undefined,
])("%j is not followed after a form", (next) => expect(ownPath(next)).toBe("/"));

describe("members", () => {
  test("a newcomer is invited, and sees only their collection", async () => {
    const world = testConsole();
    const [{ id }, other] = [await world.collect([], "Maps"), await world.collect([], "Music")];
    await (await world.signIn()).post(`/collections/${id}/members`, { email: CURATOR, role: "admin" });
    const [{ to, link }] = await mailed(world);
    const member = world.visitor();
    await member.post(link);
    expect([to, (await member.get(`/collections/${id}/members`)).status]).toEqual([CURATOR, 200]);
    expect((await member.get(`/collections/${other.id}/members`)).status).toBe(404);
    expect((await member.post("/admin/people/link", { email: "admin@example.org" })).status).toBe(403);
  });

  test("removing someone ends their session, links, subscriptions and tokens, even if they are added again", async () => {
    const world = testConsole();
    const { id } = await world.collect([]);
    await world.signIn();
    await world.call("setPerson", { email: CURATOR, role: "admin" });
    await world.call("createSubscription", { id, channel: "email", target: CURATOR });
    const person = await world.signIn(CURATOR);
    const [token] = (await person.post("/admin/tokens", { name: "script", role: "admin" })).text.match(/ld_[\w-]+/);
    const ask = (path, bearer, init) =>
      world.app.request(path, { headers: { Authorization: `Bearer ${bearer}` }, ...init });
    const { token: child } = await (
      await ask("/v1/tokens", token, { method: "POST", body: '{"role":"viewer"}' })
    ).json();
    const { url } = await world.call("createSignInLink", { email: CURATOR });

    await world.call("removePerson", { email: CURATOR });
    await world.call("setPerson", { email: CURATOR, role: "admin" });
    await person.post(url);
    expect(await isIn(person)).toBe(false);
    expect([(await ask("/v1/me", token)).status, (await ask("/v1/me", child)).status]).toEqual([401, 401]);
    expect((await world.call("listSubscriptions", { id })).items).toEqual([]);
  });

  test("an admin cannot remove or demote themselves", async () => {
    const admin = await testConsole().signIn();
    expect((await admin.post("/admin/people/remove", { email: "admin@example.org" })).status).toBe(409);
    expect((await admin.post("/admin/people", { email: "admin@example.org", role: "viewer" })).status).toBe(409);
  });
});
