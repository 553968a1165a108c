// API tokens. Only a hash of each is stored, so the table alone lets nobody in.
import { timingSafeEqual } from "node:crypto";
import { z } from "zod";
import { DAY_MS, iso } from "../ports/clock.ts";
import { guardPassed, RefusalError } from "../ports/errors.ts";
import { hashOfSecret, newId, newSecret } from "../ports/ids.ts";
import { collect } from "../ports/many.ts";
import { recordType } from "../ports/records.ts";
import { rowExists, type Table } from "../ports/table.ts";
import { type Actor, enterCollection, ROLES } from "./access.ts";
import { groupsSeenAt, people, personIdIn } from "./accounts/people.ts";
import { line, time } from "./fields.ts";
import { onInstallation, onOwn } from "./operation.ts";
import { DONE, done, pageInput, pageOf } from "./paging.ts";

const tokenView = z
  .object({
    id: z.string(),
    name: z.string().optional(),
    role: z.enum(ROLES),
    collections: z.array(z.string()).optional().describe("The ids of the collections that it is kept to."),
    createdAt: time,
    createdBy: z.string(),
  })
  .meta({ id: "Token" });
type TokenView = z.infer<typeof tokenView>;

type Token = TokenView &
  Readonly<{
    hash: string;
    /** The id of the actor who made it, which may be another token. */
    maker?: string;
    /** The id of the actor at the head of the chain that made it: removing them revokes it. */
    holder: string;
  }>;

const TOKENS_PK = "tokens";
const tokens = recordType<Token, { id: string }>(({ id }) => ({ pk: TOKENS_PK, sk: id }));

/**
 * A token whose holder is an admin only through a group stops working this long after their last sign-in. Groups are
 * seen only then, so someone who had left one would otherwise keep their tokens for ever.
 */
const GROUPS_VOUCH_DAYS = 30;

const ACTOR_PREFIX = "token:";
const actorNameOf = ({ id, name = id }: Token): string => `the token ${name}`;
const viewOf = (token: Token): TokenView => tokenView.parse(token);
const allTokens = (table: Table): Promise<Token[]> => collect(tokens.all(table, { pk: TOKENS_PK }));

/** A person's tokens work only while that person is an admin. */
async function isHeld(table: Table, { holder }: Token, nowMs: number): Promise<boolean> {
  const personId = personIdIn(holder);
  if (personId === undefined) return true;
  const person = await people.get(table, { id: personId });
  if (person?.role === "admin") return true;
  const seenAt = person && groupsSeenAt(person);
  if (!seenAt || (person.groups && person.groups.role !== "admin")) return false;
  if (nowMs - Date.parse(seenAt) < GROUPS_VOUCH_DAYS * DAY_MS) return true;
  throw new RefusalError(
    "unauthorized",
    `That token's maker is an admin only through a group, and has not signed in through the institution for ${GROUPS_VOUCH_DAYS} days. It works again once they do.`,
  );
}

export async function actorOfToken(table: Table, token: string, nowMs: number): Promise<Actor | undefined> {
  const [, id, secret] = token.match(/^ld_([0-9a-f]{20})_([\w-]{43})$/) ?? [];
  const stored = id && (await tokens.get(table, { id }));
  if (!stored || !secret || !timingSafeEqual(Buffer.from(hashOfSecret(secret)), Buffer.from(stored.hash)))
    return undefined;
  if (!(await isHeld(table, stored, nowMs))) return undefined;
  const { role, collections } = stored;
  const grant = collections
    ? { roles: Object.fromEntries(collections.map((collectionId) => [collectionId, role])) }
    : { role };
  return { id: ACTOR_PREFIX + stored.id, name: actorNameOf(stored), ...grant };
}

export async function revokeTokensOf(table: Table, actorId: string): Promise<void> {
  await table.deleteMany((await allTokens(table)).filter(({ holder }) => holder === actorId).map(tokens.key));
}

/** The id of whoever answers for what an actor does: a person or the operator, and never a token. */
export async function holderOf(table: Table, { id }: Actor): Promise<string> {
  if (!id.startsWith(ACTOR_PREFIX)) return id;
  const token = await tokens.get(table, { id: id.slice(ACTOR_PREFIX.length) });
  if (!token) throw new RefusalError("unauthorized", "That token has been revoked.");
  return token.holder;
}

/** A row without `maker` names its maker only as Activity would. */
const isMadeBy = (token: Token, maker: Token): boolean =>
  token.maker
    ? token.maker === ACTOR_PREFIX + maker.id
    : token.createdBy === actorNameOf(maker) && token.holder === maker.holder && token.createdAt >= maker.createdAt;

/** The token, then those that it made, then those that they made, and so on. */
function familyOf(root: Token, all: readonly Token[]): Token[] {
  const family = new Map([[root.id, root]]);
  for (const maker of family.values()) for (const token of all) if (isMadeBy(token, maker)) family.set(token.id, token);
  return [...family.values()];
}

export const createToken = onInstallation({
  method: "POST",
  path: "/tokens",
  summary: "Make a token. Its secret is shown only this once",
  status: 201,
  needs: "admin",
  input: {
    role: z.enum(ROLES),
    name: line(100).optional(),
    collections: z
      .array(z.string())
      .min(1)
      .max(100)
      .optional()
      .describe("Ids or names. The default is every collection."),
  },
  output: tokenView.extend({ token: z.string() }),
  async run({ home: { table, clock }, actor }, { role, name, collections: wanted }) {
    const collections =
      wanted && (await Promise.all(wanted.map(async (it) => (await enterCollection(table, actor, it, "admin")).id)));
    const secret = newSecret();
    const view = { id: newId(), name, role, collections, createdAt: iso(clock.nowMs()), createdBy: actor.name };
    const holder = await holderOf(table, actor);
    await table.put(tokens.toRow({ ...view, hash: hashOfSecret(secret), maker: actor.id, holder }));
    return { token: `ld_${view.id}_${secret}`, ...view };
  },
});

export const listTokens = onInstallation({
  method: "GET",
  path: "/tokens",
  summary: "List the tokens",
  needs: "admin",
  input: pageInput,
  output: pageOf(tokenView),
  async run({ home }, { limit, cursor }) {
    const page = await tokens.query(home.table, { pk: TOKENS_PK, limit, cursor });
    return { items: page.items.map(viewOf), cursor: page.cursor };
  },
});

export const revokeToken = onInstallation({
  method: "DELETE",
  path: "/tokens/{id}",
  summary: "Revoke a token, and the tokens that were made with it",
  needs: "admin",
  input: {
    id: line(100),
    keepMade: z
      .boolean()
      .optional()
      .describe("Keep the tokens that were made with it, as when one of them replaces it."),
  },
  output: done.extend({
    alsoRevoked: z.array(tokenView),
    kept: z.array(tokenView).describe("With `keepMade`, the tokens that would have been revoked with it."),
  }),
  async run({ home: { table } }, { id, keepMade }) {
    const token = await tokens.get(table, { id });
    if (!token) throw new RefusalError("not-found", "There is no token with that id.");
    const made = familyOf(token, await allTokens(table)).slice(1);
    const [alsoRevoked, kept] = keepMade ? [[], made] : [made, []];
    const set = { maker: token.maker ?? token.holder };
    for (const heir of kept.filter((one) => isMadeBy(one, token)))
      await guardPassed(table.update(tokens.key(heir), { set }, rowExists));
    // Each goes before its maker, so that a revocation that is cut off can be asked for again.
    for (const one of [token, ...alsoRevoked].reverse()) await table.delete(tokens.key(one));
    return { ...DONE, alsoRevoked: alsoRevoked.map(viewOf), kept: kept.map(viewOf) };
  },
});

export const getCaller = onOwn({
  method: "GET",
  path: "/me",
  summary: "Show who you are, and your roles",
  needs: "viewer",
  input: {},
  output: z.object({ name: z.string(), role: z.enum(ROLES).optional(), roles: z.record(z.string(), z.enum(ROLES)) }),
  run: async ({ actor: { name, role, roles = {} } }) => ({ name, role, roles }),
});
