// A collection's learnt topic, and the members that are off it.

import { isStray } from "../../judge/relevance.ts";
import type { Page } from "../../page/page.ts";
import { type Iso, iso } from "../../ports/clock.ts";
import { RefusalError } from "../../ports/errors.ts";
import type { Ports } from "../../ports/ports.ts";
import { recordType } from "../../ports/records.ts";
import type { Table } from "../../ports/table.ts";
import { editCollection } from "../../store/collections.ts";
import { visitAt } from "../../store/link-state.ts";
import { packJson, unpackJson } from "../../store/packing.ts";
import { type Collection, collectionFolder, collectionPk } from "../../store/records/collection.ts";
import { heads } from "../../store/records/head.ts";
import type { Link } from "../../store/records/link.ts";
import { loadPage } from "../../store/snapshots.ts";
import type { Topic } from "./classifier/model.ts";

/** What a topic was learnt from. */
export type Training = Readonly<{
  /** The collection that it was told from. Absent for the shipped background. */
  againstId?: string;
  pages: Readonly<Record<"members" | "others" | "accepted" | "rejected", number>>;
  f1?: number;
  /** The words that speak most for it. */
  terms: readonly string[];
}>;

export type LearntTopic = Training & Readonly<{ topic: Topic }>;
type StoredTopic = Training & Readonly<{ weights: [string, number][]; bias: number }>;

const topicKey = (collectionId: string): string => `${collectionFolder(collectionId)}topic`;

/** About 400 KB each. */
const MOST_CACHED = 32;
const cached = new Map<string, LearntTopic>();

/** Costs nothing for a collection without one, and one read for each time that it is learnt. */
export async function loadTopic({ blobs }: Ports, { id, topicAt }: Collection): Promise<LearntTopic | undefined> {
  if (topicAt === undefined) return undefined;
  const name = `${id} ${topicAt}`;
  const bytes = cached.has(name) ? undefined : await blobs.get(topicKey(id));
  if (bytes) {
    const { weights, bias, ...training } = await unpackJson<StoredTopic>(bytes);
    const [oldest = ""] = cached.keys();
    if (cached.size >= MOST_CACHED) cached.delete(oldest);
    cached.set(name, { ...training, topic: { weights: new Map(weights), bias } });
  }
  return cached.get(name);
}

export async function saveTopic(ports: Ports, collectionId: string, learnt: LearntTopic): Promise<Collection> {
  const { topic, ...training } = learnt;
  const weights = [...topic.weights].map(([term, weight]): [string, number] => [term, Number(weight.toPrecision(4))]);
  const stored: StoredTopic = { ...training, weights, bias: topic.bias };
  await ports.blobs.put(topicKey(collectionId), await packJson(stored));
  return editCollection(ports.table, collectionId, (collection) => {
    // Caches go by this time, so it must move even if the clock has not.
    const earliestMs = collection.topicAt ? Date.parse(collection.topicAt) + 1 : 0;
    return { ...collection, topicAt: iso(Math.max(ports.clock.nowMs(), earliestMs)) };
  });
}

export async function dropTopic({ table, blobs }: Ports, collectionId: string): Promise<void> {
  await editCollection(table, collectionId, (collection) => ({ ...collection, topicAt: undefined }));
  await blobs.deleteMany([topicKey(collectionId)]);
}

/** Undefined until a link has had a good page, and where its host's rule forbids copies. */
export async function lastGoodPage({ table, blobs }: Ports, resourceId: string): Promise<Page | undefined> {
  const visit = await visitAt(table, resourceId, (await heads.get(table, { resourceId }))?.goodAt);
  return visit && loadPage(blobs, visit);
}

/** A member whose page is well off the topic. */
export type Stray = Readonly<{ collectionId: string; resourceId: string; score: number; since: Iso }>;

export const straysPk = (collectionId: string): string => `${collectionPk(collectionId)}#strays`;

export const strays = recordType<Stray, Pick<Stray, "collectionId" | "resourceId">>(({ collectionId, resourceId }) => ({
  pk: straysPk(collectionId),
  sk: resourceId,
}));

/** Flags a member or clears its flag, and answers with whether it is a stray. Only a stray costs a write. */
export async function noteRelevance(
  table: Table,
  { id: resourceId, collectionId }: Pick<Link, "id" | "collectionId">,
  score: number | undefined,
  time: Iso,
): Promise<boolean> {
  const known = await strays.get(table, { collectionId, resourceId });
  if (score === undefined || !isStray(score)) {
    if (known) await table.delete(strays.key(known));
    return false;
  }
  if (known?.score !== score)
    await table.put(strays.toRow({ collectionId, resourceId, score, since: known?.since ?? time }));
  return true;
}

export async function requireTopic(ports: Ports, collection: Collection): Promise<LearntTopic> {
  const learnt = await loadTopic(ports, collection);
  if (learnt) return learnt;
  const remedy = 'Learn it first, under Insight in the console, or with "linkdrift topic train".';
  throw new RefusalError("conflict", `"${collection.name}" has no topic yet. ${remedy}`);
}
