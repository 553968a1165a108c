// The people who may sign in to the console, and their roles.
import { z } from "zod";
import { type Iso, iso } from "../../ports/clock.ts";
import { guardPassed, untilUncontested } from "../../ports/errors.ts";
import { idFrom, newId } from "../../ports/ids.ts";
import { collect } from "../../ports/many.ts";
import { recordType } from "../../ports/records.ts";
import { fieldIs, rowAbsent, type Table } from "../../ports/table.ts";
import type { Home } from "../../settings/home.ts";
import { type Actor, higherRole } from "../access.ts";

export type Grant = Pick<Actor, "role" | "roles">;

export type Person = Grant &
  Readonly<{
    id: string;
    /** It is absent only for the first admin of an installation that has no `adminEmail`. */
    email?: string;
    /** Sessions and links carry this, so none outlives its person, even if the same address is added again. */
    stamp: string;
    revision: number;
    createdAt: Iso;
    signedInAt?: Iso;
    /** The provider's lasting name for them. An address that passes to someone else does not bring their roles along. */
    subject?: string;
    /** What the provider's groups gave them at their last sign-in there, on top of their own roles, and when that was. */
    groups?: Grant;
    groupsAt?: Iso;
    invitedAt?: Iso;
  }>;

const PEOPLE_PK = "people";
export const people = recordType<Person, { id: string }>(({ id }) => ({ pk: PEOPLE_PK, sk: id }));

export const FIRST_ADMIN = "admin";

export const emailField = z.string().trim().toLowerCase().max(254).pipe(z.email("must be a mail address"));

/** `who` is a mail address, or `admin` for the first admin who has none. */
export const personIdOf = (who: string): string => (who === FIRST_ADMIN ? who : idFrom(who.trim().toLowerCase()));
export const nameOf = ({ email }: Person): string => email ?? FIRST_ADMIN;
export const actorIdOf = ({ id }: Pick<Person, "id">): string => `person:${id}`;
export const personIdIn = (actorId: string): string | undefined => /^person:(.+)/.exec(actorId)?.[1];
export const hasAccess = ({ role, roles = {} }: Grant): boolean => role !== undefined || Object.keys(roles).length > 0;

export function joinGrants(...grants: readonly Grant[]): Grant {
  const roles: Record<string, NonNullable<Grant["role"]>> = {};
  for (const [id, role] of grants.flatMap((grant) => Object.entries(grant.roles ?? {})))
    roles[id] = higherRole(roles[id], role) ?? role;
  return { role: grants.map(({ role }) => role).reduce(higherRole, undefined), roles };
}

/** Their own roles together with those of their groups, as last seen. */
export const grantOf = (person: Person): Grant => joinGrants(person, person.groups ?? {});

/** When the provider last vouched for their groups. A row that does not record it has only its last sign-in to go by. */
export const groupsSeenAt = ({ groupsAt, subject, signedInAt }: Person): Iso | undefined =>
  groupsAt ?? (subject && signedInAt);

export async function allPeople(table: Table): Promise<Person[]> {
  return (await collect(people.all(table, { pk: PEOPLE_PK }))).sort((a, b) => (nameOf(a) < nameOf(b) ? -1 : 1));
}

function newPerson({ clock }: Home, who: string): Person {
  const email = who === FIRST_ADMIN ? undefined : who.toLowerCase();
  return { id: personIdOf(who), email, stamp: newId(), revision: 0, createdAt: iso(clock.nowMs()) };
}

/** Applies `edit` to the person as they stand, or to a new one. Answers with both. */
export function editPerson(
  home: Home,
  who: string,
  edit: (person: Person) => Promise<Person>,
): Promise<{ before?: Person; after: Person }> {
  return untilUncontested(async () => {
    const before = await people.get(home.table, { id: personIdOf(who) });
    const after = { ...(await edit(before ?? newPerson(home, who))), revision: (before?.revision ?? 0) + 1 };
    await home.table.put(people.toRow(after), fieldIs("revision", before?.revision));
    return { before, after };
  });
}

/** An installation with no admin gets one: `adminEmail`, if that is set. Answers with its admins. */
export async function ensureAdmin(home: Home): Promise<Person[]> {
  const admins = (await allPeople(home.table)).filter(({ role }) => role === "admin");
  if (admins.length > 0) return admins;
  const first = { ...newPerson(home, home.settings.adminEmail ?? FIRST_ADMIN), role: "admin", revision: 1 } as const;
  // Someone who is there already with a lesser role was given that on purpose.
  return (await guardPassed(home.table.put(people.toRow(first), rowAbsent))) ? [first] : [];
}
