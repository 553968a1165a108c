import type { Iso } from "../../ports/clock.ts";
import { idFrom } from "../../ports/ids.ts";
import { collect } from "../../ports/many.ts";
import { recordType } from "../../ports/records.ts";
import type { Table } from "../../ports/table.ts";
import { ownerKeyOf } from "../../store/citations/owners.ts";
import { collectionPk } from "../../store/records/collection.ts";
import { linkPk } from "../../store/records/link.ts";
import type { Cadence } from "../../store/records/subscription.ts";

/** Present while a collection's owners get digests. */
export type DigestSetting = Readonly<{
  collectionId: string;
  cadence: Exclude<Cadence, "at-once">;
  /** Every owner's token is made from it, so switching the digests off ends all their links. */
  secret: string;
}>;

export const digestSettings = recordType<DigestSetting, { collectionId: string }>(({ collectionId }) => ({
  pk: collectionPk(collectionId),
  sk: "owner-digests",
}));

export type OwnerRecord = Readonly<{
  collectionId: string;
  /** From `ownerIdOf`. */
  id: string;
  /** Absent for the citations that have no owner. */
  name?: string;
  /** The address that a curator gave, which comes before the one that the source gives. */
  givenEmail?: string;
  sourceEmail?: string;
  /** How many links they cite, how many of their citations need mending, and on how many pages. */
  links?: number;
  tasks?: number;
  pages?: number;
  /** The address that has asked for no more digests. Whoever takes over from it has not. */
  unsubscribedEmail?: string;
  /** When the last digest was posted, and a hash of the token in it. */
  toldAt?: Iso;
  toldWith?: string;
  /** When a curator last ended their link. */
  renewedAt?: Iso;
}>;

type OwnerId = Pick<OwnerRecord, "collectionId" | "id">;

export const ownerRecords = recordType<OwnerRecord, OwnerId>(({ collectionId, id }) => ({
  pk: collectionPk(collectionId),
  sk: `owner#${id}`,
}));

export const NO_OWNER = "none";

export const ownerIdOf = (name: string | undefined): string => (name ? idFrom(ownerKeyOf(name)) : NO_OWNER);

export const ownerRecordsOf = (table: Table, collectionId: string): Promise<OwnerRecord[]> =>
  collect(ownerRecords.all(table, { pk: collectionPk(collectionId), prefix: "owner#" }));

/** Sets only the fields that `change` has, so that the job, a curator and the owner cannot undo each other's writes. */
export async function changeOwner(table: Table, change: OwnerRecord): Promise<OwnerRecord> {
  const { pk, sk, ...set } = ownerRecords.toRow(change);
  return ownerRecords.fromRow(await table.update({ pk, sk }, { set }));
}

/**
 * Lists a citation on its owner's worklist. It holds nothing that is shown, because that is read from the citation each
 * time. It is among its link's rows, and so goes when the link does.
 */
export type TaskRecord = Readonly<{
  resourceId: string;
  citationId: string;
  collectionId: string;
  ownerId: string;
  /** It sorts the worklist page by page. */
  place: string;
  /** A hash of what the owner is asked to do, and when that last changed. */
  asks: string;
  listedAt: Iso;
}>;

/** In index i3. */
export const worklistPk = ({ collectionId, id }: OwnerId): string => `worklist#${collectionId}#${id}`;

export const taskRecords = recordType<TaskRecord, Pick<TaskRecord, "resourceId" | "citationId">>(
  ({ resourceId, citationId }) => ({ pk: linkPk(resourceId), sk: `task#${citationId}` }),
  ({ collectionId, ownerId, place }) => ({ i3pk: worklistPk({ collectionId, id: ownerId }), i3sk: place }),
);
