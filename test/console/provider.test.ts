// Signs in through a real OpenID Connect provider on loopback.
import { generateKeyPairSync } from "node:crypto";
import Provider from "oidc-provider";
import { describe, expect, test } from "vitest";
import { people, personIdOf } from "../../lib/app/accounts/people.ts";
import { DAY_MS } from "../../lib/ports/clock.ts";
import { readSettings } from "../../lib/settings/settings.ts";
import { ORIGIN, testConsole } from "../support/console.ts";
import { startSite } from "../support/server.ts";

const KEY = generateKeyPairSync("rsa", { modulusLength: 2048 }).privateKey.export({ format: "jwk" });
const ACCOUNTS = {
  systems: { email: "systems@example.org", groups: ["cn=it,ou=library"] },
  maps: { email: "maps@example.org", groups: ["staff", "map-room"] },
  successor: { email: "maps@example.org", groups: ["staff"] },
  student: { email: "student@example.org", groups: ["students"] },
  unverified: { email: "admin@example.org", email_verified: false },
  unvouched: { email: "admin@example.org", email_verified: undefined },
  entra: { email: "admin@example.org", email_verified: undefined, xms_edov: true },
  head: { email: "admin@example.org", email_verified: true },
};

const CLIENT_ID = "123-linkdrift.apps.example_org";

async function institution(settings = {}, clientAuth = "client_secret_basic") {
  const accounts = structuredClone(ACCOUNTS);
  const authorizations = [];
  const site = await startSite();
  const provider = new Provider(site.origin, {
    clients: [{ client_id: CLIENT_ID, client_secret: "s3cret:+/", redirect_uris: [`${ORIGIN}/oidc/callback`] }],
    clientAuthMethods: [clientAuth],
    clientDefaults: { token_endpoint_auth_method: clientAuth },
    claims: { email: ["email", "email_verified", "xms_edov"], profile: ["groups"] },
    cookies: { keys: ["test"] },
    jwks: { keys: [KEY] },
    ttl: { Interaction: 600, Session: 600, Grant: 600, AccessToken: 600, IdToken: 600 },
    features: { devInteractions: { enabled: false } },
    findAccount: (_, sub) => ({ accountId: sub, claims: () => ({ sub, email_verified: true, ...accounts[sub] }) }),
  });
  let accountId = "";
  site.server.removeAllListeners("request").on("request", async (request, response) => {
    if (request.url === "/token") authorizations.push(request.headers.authorization);
    if (!request.url.startsWith("/interaction/")) return provider.callback()(request, response);
    const grant = new provider.Grant({ accountId, clientId: CLIENT_ID });
    grant.addOIDCScope("openid email profile");
    await provider.interactionFinished(request, response, {
      login: { accountId },
      consent: { grantId: await grant.save() },
    });
  });
  const world = testConsole({
    loopback: true,
    settings: {
      LINKDRIFT_OIDC_ISSUER: site.origin,
      LINKDRIFT_OIDC_CLIENT_ID: CLIENT_ID,
      LINKDRIFT_OIDC_CLIENT_SECRET: "s3cret:+/",
      LINKDRIFT_OIDC_ROLES: "cn=it,ou=library=admin; staff=viewer; map-room = curator:Maps",
      ...settings,
    },
  });

  /** Goes to the provider as this account, and answers with the address that it sends the browser back to. */
  async function leave(visitor, account) {
    accountId = account;
    let address = (await visitor.get("/oidc/start?next=/collections")).location;
    const cookies = [];
    while (address.startsWith(site.origin)) {
      const response = await fetch(address, { redirect: "manual", headers: { Cookie: cookies.join("; ") } });
      cookies.unshift(...response.headers.getSetCookie().map((line) => line.split(";")[0]));
      address = new URL(response.headers.get("Location"), address).href;
    }
    return address;
  }
  async function enter(account) {
    const visitor = world.visitor();
    return { visitor, ...(await visitor.get(await leave(visitor, account))) };
  }
  return { ...world, accounts, authorizations, leave, enter };
}

test("groups become roles, in the installation or in one collection", async () => {
  const { enter, collect } = await institution();
  const [maps, music] = [await collect([], "Maps"), await collect([], "Music")];
  const systems = await enter("systems");
  expect([systems.location, (await systems.visitor.get("/admin/people")).status]).toEqual(["/collections", 200]);

  const { visitor } = await enter("maps");
  const statuses = await Promise.all(
    [`${maps.id}/settings`, `${music.id}/settings`, music.id].map((path) => visitor.get(`/collections/${path}`)),
  );
  expect(statuses.map(({ status }) => status)).toEqual([200, 403, 200]);
});

test.each([
  { name: "someone with no role", accounts: ["student"], says: "has no role" },
  { name: "an unverified address", accounts: ["unverified"], says: "no verified mail address" },
  { name: "an address that nobody vouches for", accounts: ["unvouched"], says: "LINKDRIFT_OIDC_TRUSTED_DOMAINS" },
  { name: "an address that has passed to someone else", accounts: ["maps", "successor"], says: "another person" },
])("$name is turned away", async ({ accounts, says }) => {
  const { enter } = await institution();
  for (const earlier of accounts.slice(0, -1)) await enter(earlier);
  expect(await enter(accounts.at(-1))).toMatchObject({ status: 403, text: expect.stringContaining(says) });
});

test.each([
  { name: "Entra's own claim", account: "entra" },
  {
    name: "a trusted domain",
    account: "unvouched",
    settings: { LINKDRIFT_OIDC_TRUSTED_DOMAINS: "a.example, Example.org" },
  },
])("$name vouches for an address", async ({ account, settings }) => {
  expect((await (await institution(settings)).enter(account)).location).toBe("/collections");
});

test("an account that is tied to its address needs nobody to vouch for it again", async () => {
  const { enter, accounts } = await institution();
  await enter("head");
  accounts.head.email_verified = undefined;
  expect((await enter("head")).location).toBe("/collections");
});

test("the client's id is sent as it is, since Google does not unescape it", async () => {
  const { enter, authorizations } = await institution();
  await enter("head");
  expect(authorizations).toEqual([`Basic ${btoa(`${CLIENT_ID}:s3cret%3A%2B%2F`)}`]);
});

test("a provider that does not offer Basic is sent the secret in the request's body", async () => {
  const { enter, authorizations } = await institution({}, "client_secret_post");
  expect([(await enter("head")).location, authorizations]).toEqual(["/collections", [undefined]]);
});

describe("an admin by a group", () => {
  async function withToken() {
    const world = await institution();
    const { id } = await world.collect([], "Maps");
    const { visitor } = await world.enter("systems");
    const [token] = (await visitor.post("/admin/tokens", { name: "script", role: "admin" })).text.match(/ld_[\w-]+/);
    await visitor.post(`/collections/${id}/alerts`, { target: "home@example.net" });
    const status = async () =>
      (await world.app.request("/v1/me", { headers: { Authorization: `Bearer ${token}` } })).status;
    return { ...world, id, visitor, status };
  }

  test.each([
    { groups: [], subscriptions: 0 },
    { groups: ["staff"], subscriptions: 1 },
  ])("loses their tokens and older sessions' role on signing in with the groups $groups", async (row) => {
    const { accounts, enter, call, id, visitor, status } = await withToken();
    accounts.systems.groups = row.groups;
    await enter("systems");
    expect([await status(), (await visitor.get("/admin/tokens")).status]).toEqual([401, 403]);
    expect((await call("listTokens", {})).items).toEqual([]);
    expect((await call("listSubscriptions", { id })).items).toHaveLength(row.subscriptions);
  });

  test("whose row does not record their groups keeps their tokens until they are seen to have left", async () => {
    const { home, accounts, enter, call, id, status } = await withToken();
    const key = people.key({ id: personIdOf("systems@example.org") });
    await home.table.update(key, { set: { groups: undefined, groupsAt: undefined } });
    expect(await status()).toBe(200);
    accounts.systems.groups = [];
    await enter("systems");
    expect([await status(), (await call("listSubscriptions", { id })).items]).toEqual([401, []]);
  });

  test("has tokens that work only while the provider has lately vouched for them", async () => {
    const { home, enter, signIn, status } = await withToken();
    home.clock.advance(29 * DAY_MS);
    await signIn("systems@example.org");
    expect(await status()).toBe(200);
    home.clock.advance(2 * DAY_MS);
    expect(await status()).toBe(401);
    await enter("systems");
    expect(await status()).toBe(200);
  });

  test("keeps their tokens, and shows as an admin, when given a lesser role in a collection", async () => {
    const { call, id, status } = await withToken();
    const { member } = await call("setMember", { id, email: "systems@example.org", role: "viewer" });
    expect([await status(), member]).toMatchObject([200, { role: "admin", byGroup: true, ownRole: "viewer" }]);
  });
});

test("a reply that was meant for another browser signs nobody in", async () => {
  const { leave, visitor } = await institution();
  const [victim, idle] = [visitor(), visitor()];
  const planted = await leave(visitor(), "systems");
  await victim.get("/oidc/start");
  expect((await victim.get(planted)).status).toBe(401);
  expect((await idle.get(planted)).location).toBe("/sign-in");
});

test("it can be made the only way in", async () => {
  const { enter, visitor, call } = await institution({ LINKDRIFT_OIDC_ONLY: "true" });
  expect((await visitor().get("/sign-in")).text).not.toContain("Send me a link");
  expect((await visitor().post("/sign-in", { email: "admin@example.org" })).status).toBe(403);
  await expect(call("createSignInLink", {})).rejects.toMatchObject({ kind: "forbidden" });
  expect((await (await enter("head")).visitor.get("/admin/people")).status).toBe(200);
});

test.each([
  { name: "no client", settings: { LINKDRIFT_OIDC_ISSUER: "https://id.example" }, says: "LINKDRIFT_OIDC_CLIENT_ID" },
  { name: "plain http", settings: { LINKDRIFT_OIDC_ISSUER: "http://id.example" }, says: "https" },
  { name: "only a provider, but none named", settings: { LINKDRIFT_OIDC_ONLY: "true" }, says: "LINKDRIFT_OIDC_ISSUER" },
  {
    name: "an unknown role",
    settings: {
      LINKDRIFT_OIDC_ISSUER: "https://id.example",
      LINKDRIFT_OIDC_CLIENT_ID: "a",
      LINKDRIFT_OIDC_ROLES: "staff=boss",
    },
    says: "staff=boss",
  },
])("settings with $name are refused", ({ settings, says }) => {
  expect(() => readSettings(settings)).toThrow(says);
});
