// Who is asking, and what they may do.

import { RefusalError } from "../ports/errors.ts";
import type { Table } from "../ports/table.ts";
import { findCollection } from "../store/collections.ts";
import type { Collection } from "../store/records/collection.ts";

/** Each may do all that those before it may. A viewer reads, a curator changes links, an admin decides who may. */
export const ROLES = ["viewer", "curator", "admin"] as const;
export type Role = (typeof ROLES)[number];

export type Actor = Readonly<{
  /** Stays the same for one person or token. */
  id: string;
  /** How the activity log names them. */
  name: string;
  email?: string;
  /** Their role in the installation, and so in every collection. */
  role?: Role;
  /** Their roles in single collections, by id. */
  roles?: Readonly<Record<string, Role>>;
}>;

/** Whoever can open the data folder, or invoke the stack's functions, can do anything anyway. */
export const OPERATOR: Actor = { id: "operator", name: "the operator", role: "admin" };

const rankOf = (role: Role | undefined): number => (role === undefined ? -1 : ROLES.indexOf(role));

export const atLeast = (role: Role | undefined, needed: Role): boolean => rankOf(role) >= rankOf(needed);

export const higherRole = (a: Role | undefined, b: Role | undefined): Role | undefined =>
  rankOf(a) >= rankOf(b) ? a : b;

export const roleIn = (actor: Pick<Actor, "role" | "roles">, collectionId: string): Role | undefined =>
  higherRole(actor.role, actor.roles?.[collectionId]);

export function requireRole(role: Role | undefined, needed: Role, where: string): void {
  if (!atLeast(role, needed)) throw new RefusalError("forbidden", `This needs the role ${needed} ${where}.`);
}

/** To someone with no role in it, a collection does not exist. */
export async function enterCollection(
  table: Table,
  actor: Actor,
  idOrName: string,
  needed: Role,
  missing = `There is no collection "${idOrName}".`,
): Promise<Collection> {
  const collection = await findCollection(table, idOrName);
  const role = collection && roleIn(actor, collection.id);
  if (!collection || !role) throw new RefusalError("not-found", missing);
  requireRole(role, needed, `in the collection "${collection.name}"`);
  return collection;
}
