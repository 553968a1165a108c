// Console sessions. Roles are read at every request, so a change or a removal takes hold at once.

import { DAY_MS, HOUR_MS, type Iso, iso } from "../../ports/clock.ts";
import { guardPassed } from "../../ports/errors.ts";
import { hashOfSecret, newSecret } from "../../ports/ids.ts";
import { recordType, ttlAt } from "../../ports/records.ts";
import { fieldIs } from "../../ports/table.ts";
import type { Home } from "../../settings/home.ts";
import type { Actor } from "../access.ts";
import { actorIdOf, type Grant, groupsSeenAt, joinGrants, nameOf, type Person, people } from "./people.ts";

/** The provider's groups are read only at sign-in, so its sessions are short. */
const LASTS_MS = { link: 30 * DAY_MS, provider: 12 * HOUR_MS } as const;

type Session = Readonly<{
  hash: string;
  personId: string;
  stamp: string;
  via: keyof typeof LASTS_MS;
  /** What the provider's groups gave, on top of the person's own roles. */
  groups?: Grant;
  expiresAt: Iso;
}>;

const sessions = recordType<Session, { hash: string }>(
  ({ hash }) => ({ pk: `session#${hash}`, sk: "session" }),
  ({ expiresAt }) => ({ ttl: ttlAt(Date.parse(expiresAt)) }),
);

export type OpenedSession = Readonly<{ secret: string; lastsMs: number }>;

export async function openSession({ table, clock, log }: Home, person: Person, groups?: Grant): Promise<OpenedSession> {
  const via = groups ? "provider" : "link";
  const secret = newSecret();
  const expiresAt = iso(clock.nowMs() + LASTS_MS[via]);
  await table.put(
    sessions.toRow({ hash: hashOfSecret(secret), personId: person.id, stamp: person.stamp, via, groups, expiresAt }),
  );
  const signedInAt = iso(clock.nowMs());
  const set = { signedInAt, groupsAt: groups ? signedInAt : groupsSeenAt(person) };
  await guardPassed(table.update(people.key(person), { set }, fieldIs("stamp", person.stamp)));
  log.info(`Signed in by ${via}`, { audit: true, actor: actorIdOf(person) });
  return { secret, lastsMs: LASTS_MS[via] };
}

export const closeSession = ({ table }: Home, secret: string): Promise<void> =>
  table.delete(sessions.key({ hash: hashOfSecret(secret) }));

export async function actorOfSession({ table, clock, settings }: Home, secret: string): Promise<Actor | undefined> {
  const session = await sessions.get(table, { hash: hashOfSecret(secret) });
  if (!session || session.expiresAt <= iso(clock.nowMs()) || (settings.oidc?.only && session.via !== "provider"))
    return undefined;
  const person = await people.get(table, { id: session.personId });
  if (person?.stamp !== session.stamp) return undefined;
  return {
    id: actorIdOf(person),
    name: nameOf(person),
    email: person.email,
    // A later sign-in, in any browser, knows their groups better than this session does.
    ...joinGrants(person, session.groups ? (person.groups ?? session.groups) : {}),
  };
}
