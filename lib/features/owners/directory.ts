// Who a collection's owners are, and where their mail goes.
import { email as mailChannel } from "../../alerts/channels/email.ts";
import { RefusalError } from "../../ports/errors.ts";
import { mapLimited } from "../../ports/many.ts";
import type { Ports } from "../../ports/ports.ts";
import { grouped } from "../../stats/figures.ts";
import { linksOf } from "../../store/catalogue/read.ts";
import { allOwnersOf } from "../../store/citations/owners.ts";
import { changeOwner, type OwnerRecord, ownerIdOf, ownerRecordsOf } from "./records.ts";

export const MOST_OWNERS = 5000;

/** Undefined unless the text is one mail address. */
export function asAddress(text: string | undefined): string | undefined {
  try {
    return text?.includes("@") ? mailChannel.target.clean(text) : undefined;
  } catch {
    return undefined;
  }
}

export const emailOf = ({ givenEmail, sourceEmail }: OwnerRecord): string | undefined => givenEmail ?? sourceEmail;

export const isUnsubscribed = (owner: OwnerRecord): boolean =>
  owner.unsubscribedEmail !== undefined && owner.unsubscribedEmail.toLowerCase() === emailOf(owner)?.toLowerCase();

type Named = { name?: string; links: number; emails: Map<string, number> };

/** The owners that the catalogue names, by id. No citation is read. */
export async function namedOwners(ports: Ports, collectionId: string): Promise<Map<string, Named>> {
  const found = new Map<string, Named>();
  for await (const entry of linksOf(ports, collectionId)) {
    const owners = allOwnersOf(entry);
    for (const { name, email = name } of owners.length > 0 ? owners : [{ name: undefined, email: undefined }]) {
      const id = ownerIdOf(name);
      const named = found.get(id) ?? { name, links: 0, emails: new Map() };
      found.set(id, named);
      named.links++;
      if (email) named.emails.set(email, (named.emails.get(email) ?? 0) + 1);
    }
    if (found.size > MOST_OWNERS)
      throw new RefusalError(
        "too-large",
        `The sources name over ${grouped(MOST_OWNERS)} owners. Split the collection.`,
      );
  }
  return found;
}

/** While a source is halfway through a change of address, the one on most links counts. */
const commonestOf = (emails: Named["emails"] = new Map()): string | undefined =>
  [...emails]
    .sort((a, b) => b[1] - a[1])
    .map(([email]) => asAddress(email))
    .find(Boolean);

/** Makes the owners' records say what the sources now do. */
export async function followSources(ports: Ports, collectionId: string): Promise<void> {
  const named = await namedOwners(ports, collectionId);
  const stored = new Map((await ownerRecordsOf(ports.table, collectionId)).map((owner) => [owner.id, owner]));
  await mapLimited([...new Set([...named.keys(), ...stored.keys()])], 8, async (id) => {
    const before = stored.get(id);
    const { name = before?.name, links = 0, emails } = named.get(id) ?? {};
    const sourceEmail = commonestOf(emails);
    if (before?.links !== links || before.name !== name || before.sourceEmail !== sourceEmail)
      await changeOwner(ports.table, { collectionId, id, name, links, sourceEmail });
  });
}
