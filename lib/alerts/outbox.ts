// Works through the deliveries that are due.
import { iso, SECOND_MS } from "../ports/clock.ts";
import { won } from "../ports/errors.ts";
import { chunks, groupBy, mapLimited } from "../ports/many.ts";
import { everyItem } from "../ports/records.ts";
import { fieldIs, type Key } from "../ports/table.ts";
import type { Home } from "../settings/home.ts";
import { type Delivery, deliveries, OUTBOX } from "../store/records/delivery.ts";
import { attempt, CLAIM_MS, isDue } from "./attempt.ts";

export type Pace = Readonly<{ final: boolean; hasTime(): boolean }>;

const READ_AT_ONCE = 50;
const RECIPIENTS_AT_ONCE = 4;

const recipientOf = (delivery: Delivery): string =>
  delivery.channel === "email" ? delivery.recipient : (delivery.subscriptionId ?? delivery.channel);

/** A delivery without its message, which is small enough that a sweep can hold every one that waits. */
type Envelope = Omit<Delivery, "content">;

const isNews = ({ kind }: Envelope): boolean => ["alert", "notice", "summary", "digest"].includes(kind);

/** News of one collection keeps its order for each recipient. Any other message waits for none. */
const queueOf = (delivery: Envelope): string => (isNews(delivery) ? `${delivery.collectionId}` : delivery.id);

/** One round posts its messages within a millisecond, and a notice must follow its alert. */
const placeOf = ({ createdAt, kind }: Envelope): string => `${createdAt}${kind === "notice" ? 1 : 0}`;

/** Every delivery that has not ended, oldest first, unless none of them is due. */
async function readOutbox({ table, clock }: Home, fresh: readonly Key[], final: boolean): Promise<Envelope[]> {
  if (!final && fresh.length === 0) {
    const due = await table.queryIndex("i2", { pk: OUTBOX, to: iso(clock.nowMs()), limit: 1 });
    if (due.items.length === 0) return [];
  }
  // The index lags, so the deliveries that were just posted are named outright.
  const keys = new Map(fresh.map((key) => [key.sk, key]));
  for await (const { pk, sk } of everyItem((cursor) => table.queryIndex("i2", { pk: OUTBOX, cursor })))
    keys.set(sk, { pk, sk });
  const found: Envelope[] = [];
  for (const some of chunks([...keys.values()], READ_AT_ONCE)) {
    const read = (await table.getMany(some)).flatMap((row) => (row ? deliveries.fromRow(row) : []));
    found.push(...read.filter(({ dueAt }) => dueAt).map(({ content: _, ...envelope }) => envelope));
  }
  return found.sort((a, b) => Number(placeOf(a) > placeOf(b)) - Number(placeOf(a) < placeOf(b)));
}

/** Waits out another sender's claim. It may be that of a killed process, and no sweep follows a final one. */
async function onceReleased(home: Home, delivery: Delivery, pace: Pace): Promise<Delivery | undefined> {
  let current: Delivery | undefined = delivery;
  for (let waitedMs = 0; waitedMs <= CLAIM_MS && pace.hasTime(); waitedMs += SECOND_MS) {
    if (current?.state !== "sending" || isDue(current, home.clock.nowMs())) break;
    await home.clock.sleep(SECOND_MS);
    current = await deliveries.get(home.table, delivery);
  }
  return current;
}

/** Whoever has mended the mail settings and runs again expects the mail now, not after the back-off. */
const isWorthTrying = (home: Home, delivery: Envelope, pace: Pace): boolean =>
  isDue(delivery, home.clock.nowMs()) || (pace.final && (delivery.channel === "email" || delivery.state === "sending"));

/** The later messages count the failed try as theirs too, or each would need days of its own to be given up on. */
async function holdBehind({ table }: Home, { dueAt, error }: Delivery, later: readonly Envelope[]): Promise<void> {
  const change = { set: { dueAt, i2sk: dueAt, error }, add: { tries: 1 } };
  for (const held of later) await won(table.update(deliveries.key(held), change, fieldIs("state", "waiting")));
}

/**
 * Sends a queue from its head, as soon as any of it is due, so that fresh news does not wait out an older message's
 * back-off. Answers with false if a try failed.
 */
async function sendQueue(home: Home, queue: readonly Envelope[], pace: Pace, tried: Delivery[]): Promise<boolean> {
  if (!queue.some((envelope) => isWorthTrying(home, envelope, pace))) return true;
  for (const [at, envelope] of queue.entries()) {
    if (!pace.hasTime()) break;
    const found = await deliveries.get(home.table, envelope);
    const delivery = found && pace.final ? await onceReleased(home, found, pace) : found;
    if (!delivery?.dueAt) continue;
    const isAnothers = delivery.state === "sending" && !isDue(delivery, home.clock.nowMs());
    const outcome = isAnothers ? undefined : await attempt(home, delivery);
    if (!outcome) break;
    tried.push({ ...outcome, content: undefined });
    if (outcome.state !== "waiting") continue;
    await holdBehind(home, outcome, queue.slice(at + 1));
    return false;
  }
  return true;
}

/** A recipient for whom a try fails is left alone for the rest of the sweep. */
export async function sendDue(home: Home, fresh: readonly Key[], pace: Pace): Promise<Delivery[]> {
  const tried: Delivery[] = [];
  const byRecipient = groupBy(await readOutbox(home, fresh, pace.final), recipientOf);
  await mapLimited([...byRecipient.values()], RECIPIENTS_AT_ONCE, async (theirs) => {
    for (const queue of groupBy(theirs, queueOf).values()) if (!(await sendQueue(home, queue, pace, tried))) return;
  });
  return tried;
}
