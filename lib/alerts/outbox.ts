// The life of a delivery. It is posted once, takes its turn among those of its recipient, is claimed by one sender at a
// time, and is handed to its channel until it has been sent or is given up.

import { masked } from "../page/credentials.ts";
import { DAY_MS, HOUR_MS, iso, MINUTE_MS, SECOND_MS } from "../ports/clock.ts";
import { guardPassed, messageOf } from "../ports/errors.ts";
import { UndeliverableError } from "../ports/mail.ts";
import { chunks, groupBy, mapLimited } from "../ports/many.ts";
import { everyItem } from "../ports/records.ts";
import { fieldIs, type Guard, type Key, rowAbsent, rowExists, type Stage } from "../ports/table.ts";
import type { Home } from "../settings/home.ts";
import { type Bulletin, type Delivery, deliveries, type Note, OUTBOX } from "../store/records/delivery.ts";
import { type Subscription, subscriptions } from "../store/records/subscription.ts";
import { shardPks } from "../store/shards.ts";
import { ServiceBusyError } from "../web/contract.ts";
import { CHANNELS, channelOf } from "./channels/index.ts";
import type { Recipient } from "./recipients.ts";
import { oneLine } from "./wording/inert.ts";
import { subjectOf } from "./wording/message.ts";

/** Longer than a try takes. After it, the sender is taken for dead and another may send. */
const CLAIM_MS = MINUTE_MS;
const BACK_OFF_MS = [MINUTE_MS, 5 * MINUTE_MS, 30 * MINUTE_MS, 2 * HOUR_MS, 6 * HOUR_MS];
const LONGEST_BACK_OFF_MS = 12 * HOUR_MS;
/** Both must be reached, so that neither a long weekend nor a seldom-run laptop loses a message. */
const GIVE_UP_AFTER = { tries: 8, ageMs: 3 * DAY_MS } as const;
const ERROR_CHARS = 500;
const READ_AT_ONCE = 50;
const RECIPIENTS_AT_ONCE = 4;

export type Pace = Readonly<{ final: boolean; hasTime(): boolean }>;

export type Posting = Recipient & Pick<Delivery, "id" | "collectionId"> & Readonly<{ content: Bulletin | Note }>;

/** Does nothing if a delivery of that id was posted before. */
export async function post(home: Home, posting: Posting, wakes?: Stage): Promise<Delivery> {
  const content = masked(posting.content);
  const now = iso(home.clock.nowMs());
  const subject = "text" in content ? content.subject : subjectOf(content);
  const delivery: Delivery = {
    ...posting,
    content,
    kind: content.kind,
    subject,
    state: "waiting",
    createdAt: now,
    dueAt: now,
    tries: 0,
  };
  await guardPassed(home.table.put({ ...deliveries.toRow(delivery), wakes }, rowAbsent));
  return delivery;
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

/** A delivery without its message, which is small enough that a sweep can hold every one that waits. */
type Envelope = Omit<Delivery, "content">;

const recipientOf = (delivery: Envelope): string =>
  channelOf(delivery).recipientKey?.(delivery) ?? delivery.subscriptionId ?? delivery.channel;

const isNews = ({ kind }: Envelope): boolean => ["alert", "notice", "summary", "digest"].includes(kind);

/** News of one collection keeps its order for each recipient. Any other message waits for none. */
const queueOf = (delivery: Envelope): string => (isNews(delivery) ? `${delivery.collectionId}` : delivery.id);

/** One round posts its messages within a millisecond, and a notice must follow its alert. */
const placeOf = ({ createdAt, kind }: Envelope): string => `${createdAt}${kind === "notice" ? 1 : 0}`;

/** Every delivery that has not ended, oldest first, unless none of them is due. */
async function readOutbox({ table, clock }: Home, fresh: readonly Key[], final: boolean): Promise<Envelope[]> {
  if (!final && fresh.length === 0) {
    const due = await Promise.all(
      shardPks(OUTBOX).map((pk) => table.queryIndex("i2", { pk, to: iso(clock.nowMs()), limit: 1 })),
    );
    if (due.every(({ items }) => items.length === 0)) return [];
  }
  // The index lags, so the deliveries that were just posted are named outright.
  const keys = new Map(fresh.map((key) => [key.sk, key]));
  for (const shard of shardPks(OUTBOX))
    for await (const { pk, sk } of everyItem((cursor) => table.queryIndex("i2", { pk: shard, cursor })))
      keys.set(sk, { pk, sk });
  const found: Envelope[] = [];
  for (const some of chunks([...keys.values()], READ_AT_ONCE)) {
    const read = (await table.getMany(some)).flatMap((row) => (row ? deliveries.fromRow(row) : []));
    found.push(...read.filter(({ dueAt }) => dueAt).map(({ content: _, ...envelope }) => envelope));
  }
  return found.sort((a, b) => Number(placeOf(a) > placeOf(b)) - Number(placeOf(a) < placeOf(b)));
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

export const isDue = ({ dueAt }: Delivery, nowMs: number): boolean => dueAt !== undefined && dueAt <= iso(nowMs);

const isWorthTrying = (home: Home, delivery: Envelope, pace: Pace): boolean =>
  isDue(delivery, home.clock.nowMs()) ||
  (pace.final && (channelOf(delivery).isRetriedByEveryRun || delivery.state === "sending"));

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

/** The later messages count the failed try as theirs too, or each would need days of its own to be given up on. */
async function holdBehind({ table }: Home, { dueAt, error }: Delivery, later: readonly Envelope[]): Promise<void> {
  const change = { set: { dueAt, i2sk: dueAt, error }, add: { tries: 1 } };
  for (const held of later) await guardPassed(table.update(deliveries.key(held), change, fieldIs("state", "waiting")));
}

/** Tries once, and answers with the delivery as it then stands, or undefined if another sender got there first. */
export async function attempt(home: Home, delivery: Delivery): Promise<Delivery | undefined> {
  const nowMs = home.clock.nowMs();
  const claim = {
    state: "sending",
    tries: delivery.tries + 1,
    triedAt: iso(nowMs),
    dueAt: iso(nowMs + CLAIM_MS),
  } as const;
  const claimed = { ...delivery, ...claim };
  if (!(await guardPassed(home.table.put(deliveries.toRow(claimed), untouchedSince(delivery))))) return undefined;
  const outcome = await outcomeOf(home, claimed);
  // A success stands even if the claim ran out meanwhile. A failure must not undo another sender's work.
  await guardPassed(
    home.table.put(deliveries.toRow(outcome), outcome.state === "sent" ? rowExists : untouchedSince(claimed)),
  );
  return outcome;
}

const untouchedSince = ({ tries, state }: Delivery): Guard => ({
  all: [fieldIs("tries", tries), fieldIs("state", state)],
});

async function outcomeOf(home: Home, delivery: Delivery): Promise<Delivery> {
  const { collectionId, subscriptionId: id, content, kind, subject } = masked(delivery);
  const subscription = collectionId && id ? await subscriptions.get(home.table, { collectionId, id }) : undefined;
  const unwanted = id && (!subscription || (subscription.disabled && kind !== "test"));
  if (unwanted || !content) return ended(delivery, { state: "cancelled", error: "The subscription has ended." });
  try {
    return ended(delivery, {
      state: "sent",
      receipt: await channelOf(delivery).send(home, { delivery: { ...delivery, subject }, content, subscription }),
    });
  } catch (failure) {
    return afterFailure(delivery, failure, shownError(failure, subscription), home.clock.nowMs());
  }
}

const ended = (delivery: Delivery, end: Pick<Delivery, "state" | "receipt" | "error">): Delivery => ({
  ...delivery,
  ...{ content: undefined, dueAt: undefined, error: undefined },
  ...end,
});

/** An error may quote the target that was called, part of which may be a secret. */
function shownError(failure: unknown, subscription?: Subscription): string {
  const message = messageOf(failure);
  const shown = subscription ? CHANNELS[subscription.channel].target.maskedIn(message, subscription.target) : message;
  return oneLine(shown, ERROR_CHARS);
}

function afterFailure(delivery: Delivery, failure: unknown, error: string, nowMs: number): Delivery {
  const { tries, createdAt, kind } = delivery;
  const exhausted = tries >= GIVE_UP_AFTER.tries && nowMs - Date.parse(createdAt) >= GIVE_UP_AFTER.ageMs;
  if (failure instanceof UndeliverableError || exhausted || kind === "test")
    return ended(delivery, { state: "failed", error });
  const askedMs = failure instanceof ServiceBusyError ? Math.min(failure.untilMs, nowMs + DAY_MS) : 0;
  const dueMs = Math.max(askedMs, nowMs + (BACK_OFF_MS[tries - 1] ?? LONGEST_BACK_OFF_MS));
  return { ...delivery, state: "waiting", dueAt: iso(dueMs), error };
}
