// Signing in through the institution's OpenID Connect provider: the code flow, with PKCE, state and nonce.
import * as openid from "openid-client";
import { HOUR_MS } from "../../ports/clock.ts";
import { messageOf, RefusalError } from "../../ports/errors.ts";
import type { Home } from "../../settings/home.ts";
import type { OidcSettings } from "../../settings/sign-in.ts";
import { findCollection } from "../../store/collections.ts";
import { ServiceError } from "../../web/contract.ts";
import { revokeTokensOf } from "../tokens.ts";
import { countAttempt } from "./attempts.ts";
import { endSubscriptionsOf, regrant } from "./grants.ts";
import { actorIdOf, emailField, ensureAdmin, type Grant, hasAccess, joinGrants, people, personIdOf } from "./people.ts";
import { type OpenedSession, openSession } from "./sessions.ts";

const CALLBACK_PATH = "/oidc/callback";
const UNVERIFIED = "Your institution gave no verified mail address for you, and linkdrift needs one.";

/** What the browser holds in a cookie while it is away at the provider. */
export type Pending = Readonly<{ state: string; nonce: string; verifier: string }>;

function settingsOf({ settings: { oidc, publicUrl } }: Home): OidcSettings & { redirectUrl: string } {
  if (!oidc) throw new RefusalError("not-found", "No sign-in through an institution is set up here.");
  return { ...oidc, redirectUrl: `${publicUrl}${CALLBACK_PATH}` };
}

/** Through our own client, so that the outbound proxy is used. */
const fetchThrough =
  ({ web }: Home): openid.CustomFetch =>
  async (url, { method, headers, body }) => {
    const reply = await web.call({
      url,
      method: method === "POST" ? "POST" : "GET",
      headers,
      body: body ? String(body) : undefined,
      trusted: true,
      redirect: "manual",
      limit: { name: "oidc", perMinute: 6000 },
      timeoutMs: 10_000,
    });
    return new Response(Buffer.from(reply.body), { status: reply.status, headers: reply.headers });
  };

const GOOGLE = "https://accounts.google.com";

const formEncoded = (text: string): string => new URLSearchParams({ "": text }).toString().slice(1);

/**
 * HTTP Basic is the standard's default, and some providers hold a client to it, so the secret goes in the body only
 * where that is known to be needed. The library's own Basic also escapes `-`, `.` and `_`, which not all providers undo.
 */
const bySecret =
  (secret: string): openid.ClientAuth =>
  (server, client, body, headers) => {
    const offersBasic = server.token_endpoint_auth_methods_supported?.includes("client_secret_basic") ?? true;
    if (!offersBasic || server.issuer === GOOGLE) return openid.ClientSecretPost(secret)(server, client, body, headers);
    headers.set("authorization", `Basic ${btoa(`${formEncoded(client.client_id)}:${formEncoded(secret)}`)}`);
  };

const discovered = new WeakMap<OidcSettings, { atMs: number; configuration: openid.Configuration }>();

async function configurationOf(home: Home): Promise<openid.Configuration> {
  const { issuer, clientId, clientSecret } = settingsOf(home);
  const key = home.settings.oidc as OidcSettings;
  const known = discovered.get(key);
  if (known && home.clock.nowMs() - known.atMs < HOUR_MS) return known.configuration;
  try {
    const authentication = clientSecret === undefined ? openid.None() : bySecret(clientSecret);
    const configuration = await openid.discovery(new URL(issuer), clientId, undefined, authentication, {
      [openid.customFetch]: fetchThrough(home),
      // The settings allow plain http only on loopback.
      execute: [
        openid.enableNonRepudiationChecks,
        ...(issuer.startsWith("http:") ? [openid.allowInsecureRequests] : []),
      ],
    });
    discovered.set(key, { atMs: home.clock.nowMs(), configuration });
    return configuration;
  } catch (cause) {
    throw new ServiceError(`The sign-in service at ${issuer} gave no usable answer: ${messageOf(cause)}`, { cause });
  }
}

export async function beginSignIn(home: Home): Promise<{ url: string; pending: Pending }> {
  const { redirectUrl, scopes } = settingsOf(home);
  const pending = {
    state: openid.randomState(),
    nonce: openid.randomNonce(),
    verifier: openid.randomPKCECodeVerifier(),
  };
  const url = openid.buildAuthorizationUrl(await configurationOf(home), {
    redirect_uri: redirectUrl,
    scope: scopes,
    state: pending.state,
    nonce: pending.nonce,
    code_challenge: await openid.calculatePKCECodeChallenge(pending.verifier),
    code_challenge_method: "S256",
  });
  return { url: url.href, pending };
}

async function claimsOf(
  home: Home,
  query: string,
  pending: Pending,
): Promise<{ sub: string; [claim: string]: unknown }> {
  const { redirectUrl, groupsClaim } = settingsOf(home);
  const configuration = await configurationOf(home);
  try {
    const checks = {
      expectedState: pending.state,
      expectedNonce: pending.nonce,
      pkceCodeVerifier: pending.verifier,
      idTokenExpected: true,
    };
    const tokens = await openid.authorizationCodeGrant(configuration, new URL(redirectUrl + query), checks);
    const claims = tokens.claims() as openid.IDToken;
    // Many providers keep all but the subject for the UserInfo endpoint.
    const isWhole = claims.email && claims.email_verified !== undefined && claims[groupsClaim];
    if (isWhole || !configuration.serverMetadata().userinfo_endpoint) return claims;
    const info = await openid.fetchUserInfo(configuration, tokens.access_token, claims.sub);
    const isOtherAddress = claims.email !== undefined && claims.email !== info.email;
    return { ...info, ...(isOtherAddress && { email_verified: undefined }), ...claims };
  } catch (cause) {
    home.log.warn(`A sign-in through the provider failed: ${messageOf(cause)}`, { error: cause });
    throw new RefusalError("unauthorized", "Your institution did not confirm the sign-in. Try again.", { cause });
  }
}

async function grantOfGroups(home: Home, claim: unknown): Promise<Grant> {
  const groups = new Set([claim].flat());
  const grants: Grant[] = [];
  for (const { role, collection } of settingsOf(home).roles.filter(({ group }) => groups.has(group))) {
    const found = collection && (await findCollection(home.table, collection));
    if (collection === undefined) grants.push({ role });
    else if (found) grants.push({ roles: { [found.id]: role } });
  }
  return joinGrants(...grants);
}

/** `query` is that of the address to which the provider sent the browser back. */
export async function finishSignIn(
  home: Home,
  query: string,
  pending: Pending,
  client: string,
): Promise<OpenedSession> {
  await countAttempt(home, "client", client);
  const { issuer, groupsClaim, trustedDomains } = settingsOf(home);
  const claims = await claimsOf(home, query, pending);
  const email = emailField.safeParse(claims.email).data;
  // Microsoft Entra ID has a claim of its own for this.
  const verified = String(claims.email_verified ?? claims.xms_edov);
  if (email === undefined || verified === "false") throw new RefusalError("forbidden", UNVERIFIED);
  await ensureAdmin(home);
  const subject = `${issuer} ${claims.sub}`;
  const known = await people.get(home.table, { id: personIdOf(email) });
  // An account that is tied to the address already needs nobody to vouch for it again.
  if (verified !== "true" && known?.subject !== subject && !trustedDomains.includes(email.split("@")[1] ?? "")) {
    const remedy =
      "If nobody can choose their own address there, an administrator can set LINKDRIFT_OIDC_TRUSTED_DOMAINS.";
    throw new RefusalError("forbidden", `${UNVERIFIED} ${remedy}`);
  }
  const groups = await grantOfGroups(home, claims[groupsClaim]);
  const noRole = new RefusalError("forbidden", `${email} has no role in linkdrift. Ask an administrator to add you.`);
  if (!known && !hasAccess(groups)) throw noRole;

  // Their groups are recorded even if they are then turned away, since this is how we learn that they have left one.
  const context = { home, actor: { id: "provider", name: "the institution's sign-in service" } };
  const { after } = await regrant(context, email, (person) => {
    if (!person.subject?.startsWith(`${issuer} `) || person.subject === subject) return { ...person, subject, groups };
    throw new RefusalError(
      "forbidden",
      `${email} was another person's address. Ask an administrator to remove it and add it again.`,
    );
  });
  const grant = joinGrants(after, groups);
  // Where their earlier groups are not on record, nothing shows what they have lost, only what they may not have.
  if (known?.subject && !known.groups) {
    if (grant.role !== "admin") await revokeTokensOf(home.table, actorIdOf(after));
    if (!hasAccess(grant)) await endSubscriptionsOf(context, after);
  }
  if (!hasAccess(grant)) throw noRole;
  return openSession(home, after, groups);
}
