// Ownership belongs to the citation: a link is the concern of everyone whose page or record cites it.
import { squeeze } from "../../page/text.ts";
import type { Citation, Owner } from "../records/citation.ts";

/** They stand in the link's row and in its alerts, so their number is bounded. */
export const MOST_OWNERS_OF_A_LINK = 100;

/** Sources and people write one name in any case, and with any spacing. */
export const ownerKeyOf = (name: string): string => squeeze(name).normalize("NFC").toLowerCase();

/** The owner that a source names. A link that was added by hand has a citation of no place, which names nobody. */
export function citingOwnerOf({ owner, ownerEmail: email, source, recordId, title, url }: Citation): Owner | undefined {
  const name = owner ?? email;
  return name && (source ?? recordId ?? title ?? url) ? { name, email } : undefined;
}

/** Each owner once, with the first address that was given for them. */
export function distinctOwners(owners: Iterable<Owner | undefined>): Owner[] | undefined {
  const byKey = new Map<string, Owner>();
  for (const owner of owners) {
    if (!owner) continue;
    const key = ownerKeyOf(owner.name);
    const known = byKey.get(key);
    if (known ? !known.email && owner.email : byKey.size < MOST_OWNERS_OF_A_LINK) byKey.set(key, owner);
  }
  return byKey.size > 0 ? [...byKey.values()] : undefined;
}

/** `owner` is the link's own, and `owners` are those of its citations. */
export type Owned = Readonly<{ owner?: string; owners?: readonly Owner[] }>;

/** A new link takes the owner of its first citation. Any other was given by a curator. */
export const givenOwnerOf = ({ owner, owners = [] }: Owned): Owner | undefined =>
  owner && !owners.some(({ name }) => ownerKeyOf(name) === ownerKeyOf(owner)) ? { name: owner } : undefined;

export const allOwnersOf = (owned: Owned): Owner[] => [givenOwnerOf(owned) ?? [], owned.owners ?? []].flat();

/** What a search or a subscription may call a link's owners: their names and their addresses. */
export const ownerKeysOf = (owned: Owned): string[] => [
  ...new Set(allOwnersOf(owned).flatMap(({ name, email }) => (email ? [name, email] : [name]).map(ownerKeyOf))),
];
