// A batch is one decision on many links. What it covers is fixed and stored before any is touched, so that it can be
// carried on after a crash, and undone as one for as long as Activity lists it.

import { DAY_MS, type Iso, iso } from "../../ports/clock.ts";
import { RefusalError } from "../../ports/errors.ts";
import { newId } from "../../ports/ids.ts";
import { groupBy, mapLimited } from "../../ports/many.ts";
import type { Ports } from "../../ports/ports.ts";
import { recordType, ttlAt } from "../../ports/records.ts";
import { grouped } from "../../stats/figures.ts";
import { packJson, unpackJson } from "../../store/packing.ts";
import { collectionFolder } from "../../store/records/collection.ts";

export const INCIDENT_ACTIONS = ["fine", "problem", "snooze", "stop"] as const;
export const LINK_ACTIONS = ["pause", "resume", "remove", "check", "vouch", "unvouch"] as const;
export type Action = (typeof INCIDENT_ACTIONS)[number] | (typeof LINK_ACTIONS)[number] | "rewrite" | "move" | "share";

/** As long as Activity is kept. */
export const KEPT_DAYS = 2 * 365;

export type Batch = Readonly<{
  id: string;
  action: Action;
  by: string;
  at: Iso;
  collectionIds: readonly string[];
  /** The end of a snooze, or of a word that a link is fine. */
  until?: Iso;
  /** When the curator saw the incidents. One that has changed since is left alone. */
  seenAt?: Iso;
  /** Visits go through the schedule, at each host's pace, and not straight to the queue. */
  scheduled?: boolean;
  /** The curator named one link alone, so resuming it may end its merging. */
  isOfOneLink?: boolean;
  /** The pattern of a rewrite. */
  find?: string;
  replace?: string;
  /** New addresses are taken without a look. */
  force?: boolean;
  undoneBy?: string;
}>;

/** One link or incident that a batch covers. One that is known to be gone, or to be left alone, has a `reason`. */
export type Target = Readonly<{
  id: string;
  collectionId?: string;
  url?: string;
  newUrl?: string;
  anchor?: string;
  /** Where a rewrite changes the proxy of a link's citations. `url` and `newUrl` then show one of those. */
  proxies?: readonly Readonly<{ from: string; to: string }>[];
  reason?: string;
  /** What the curator should know of its new address. */
  warning?: string;
}>;

export const batches = recordType<Batch, { id: string }>(
  ({ id }) => ({ pk: `batch#${id}`, sk: "batch" }),
  ({ at }) => ({ ttl: ttlAt(Date.parse(at) + KEPT_DAYS * DAY_MS) }),
);

export const canBeUndone = ({ action, undoneBy }: Batch): boolean =>
  undoneBy === undefined && action !== "remove" && action !== "check" && action !== "unvouch";

/** Each collection keeps its own part, so that the addresses go when it is deleted. */
const targetsKey = (collectionId: string, id: string): string => `${collectionFolder(collectionId)}batches/${id}`;

/** A batch's targets are held in memory together. */
const MOST_TARGETS = 200_000;

export function refuseIfTooMany(targets: number): void {
  if (targets <= MOST_TARGETS) return;
  throw new RefusalError(
    "too-large",
    `More than ${grouped(MOST_TARGETS)} links match, and one batch takes no more. Narrow it, for example to one host.`,
  );
}

export type Draft = Omit<Batch, "id" | "at" | "collectionIds"> & Readonly<{ id?: string }>;

/** At least one target names its collection. Those that do not are kept with the first. */
export async function storeBatch(ports: Ports, draft: Draft, targets: readonly Target[]): Promise<Batch> {
  const first = targets.find(({ collectionId }) => collectionId)?.collectionId ?? "";
  const parts = groupBy(targets, ({ collectionId = first }) => collectionId);
  const batch = { ...draft, id: draft.id ?? newId(), at: iso(ports.clock.nowMs()), collectionIds: [...parts.keys()] };
  await mapLimited([...parts], 8, async ([id, part]) =>
    ports.blobs.put(targetsKey(id, batch.id), await packJson(part)),
  );
  await ports.table.put(batches.toRow(batch));
  return batch;
}

/** None once the collection is deleted. */
export async function targetsIn({ blobs }: Ports, batch: Batch, collectionId: string): Promise<Target[]> {
  const bytes = await blobs.get(targetsKey(collectionId, batch.id));
  return bytes ? unpackJson<Target[]>(bytes) : [];
}
