// The token in the links of an owner's digest. It opens their worklist and nothing else.
import { createHmac, timingSafeEqual } from "node:crypto";
import type { Table } from "../../ports/table.ts";
import { findCollection } from "../../store/collections.ts";
import type { Collection } from "../../store/records/collection.ts";
import { emailOf } from "./directory.ts";
import { type DigestSetting, digestSettings, type OwnerRecord, ownerRecords } from "./records.ts";

/** It depends on the owner's address, so whoever had that address before can no longer use theirs. */
export function tokenOf({ secret }: DigestSetting, owner: OwnerRecord): string {
  const signed = JSON.stringify([owner.id, emailOf(owner)?.toLowerCase(), owner.renewedAt]);
  return [owner.collectionId, owner.id, createHmac("sha256", secret).update(signed).digest("hex").slice(0, 40)].join(
    ".",
  );
}

export type TokenHolder = Readonly<{ collection: Collection; owner: OwnerRecord }>;

export async function holderOfToken(table: Table, token: string): Promise<TokenHolder | undefined> {
  const [, collectionId, id] = /^([\da-f]{20})\.([\da-f]{24})\.[\da-f]{40}$/.exec(token) ?? [];
  if (!collectionId || !id) return undefined;
  const [collection, setting, owner] = await Promise.all([
    findCollection(table, collectionId),
    digestSettings.get(table, { collectionId }),
    ownerRecords.get(table, { collectionId, id }),
  ]);
  if (!collection || !setting || !owner) return undefined;
  return timingSafeEqual(Buffer.from(token), Buffer.from(tokenOf(setting, owner))) ? { collection, owner } : undefined;
}
