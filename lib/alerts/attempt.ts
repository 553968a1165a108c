// The life of a delivery: posted once, claimed by one sender at a time, and tried until it ends.
import { masked } from "../page/credentials.ts";
import { DAY_MS, HOUR_MS, iso, MINUTE_MS } from "../ports/clock.ts";
import { messageOf, won } from "../ports/errors.ts";
import { UndeliverableError } from "../ports/mail.ts";
import { fieldIs, type Guard, rowAbsent, rowExists, type Stage } from "../ports/table.ts";
import type { Home } from "../settings/home.ts";
import { type Bulletin, type Delivery, deliveries, type Note } from "../store/records/delivery.ts";
import { type Subscription, subscriptions } from "../store/records/subscription.ts";
import { ServiceBusyError } from "../web/contract.ts";
import { NOBODY, transmit } from "./channels.ts";
import { oneLine } from "./inert.ts";
import { shownTarget } from "./subscribers.ts";
import { subjectOf } from "./wording.ts";

/** Longer than a try takes. After it, the sender is taken for dead and another may send. */
export const CLAIM_MS = MINUTE_MS;
const BACK_OFF_MS = [MINUTE_MS, 5 * MINUTE_MS, 30 * MINUTE_MS, 2 * HOUR_MS, 6 * HOUR_MS];
const LONGEST_BACK_OFF_MS = 12 * HOUR_MS;
/** Both must be reached, so that neither a long weekend nor a seldom-run laptop loses a message. */
const GIVE_UP_AFTER = { tries: 8, ageMs: 3 * DAY_MS } as const;
const ERROR_CHARS = 500;

export type Recipient = Pick<Delivery, "channel" | "recipient" | "subscriptionId">;

export const TOPIC: Recipient = { channel: "topic", recipient: "topic" };

export const subscriber = (subscription: Subscription): Recipient => ({
  channel: subscription.channel,
  recipient: shownTarget(subscription),
  subscriptionId: subscription.id,
});

/** Undefined where the topic has to do: it reaches the administrator of a deployment that cannot send mail. */
export function administrator({ topic, mail, settings }: Home): Recipient | undefined {
  if (topic && !(mail && settings.adminEmail)) return undefined;
  return { channel: "email", recipient: settings.adminEmail ?? NOBODY };
}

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
  await won(home.table.put({ ...deliveries.toRow(delivery), wakes }, rowAbsent));
  return delivery;
}

const untouchedSince = ({ tries, state }: Delivery): Guard => ({
  all: [fieldIs("tries", tries), fieldIs("state", state)],
});

const ended = (delivery: Delivery, end: Pick<Delivery, "state" | "receipt" | "error">): Delivery => ({
  ...delivery,
  ...{ content: undefined, dueAt: undefined, error: undefined },
  ...end,
});

/** An error may quote the address that was called, whose path is a secret. */
function shownError(failure: unknown, subscription?: Subscription): string {
  const message = messageOf(failure);
  if (!subscription || subscription.channel === "email") return oneLine(message, ERROR_CHARS);
  const { pathname, search } = new URL(subscription.target);
  const secrets = [pathname + search, pathname].filter((secret) => secret !== "/");
  return oneLine(
    secrets.reduce((text, secret) => text.replaceAll(secret, "/…"), message),
    ERROR_CHARS,
  );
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

async function outcomeOf(home: Home, delivery: Delivery): Promise<Delivery> {
  const { collectionId, subscriptionId: id, content, kind, subject } = masked(delivery);
  const subscription = collectionId && id ? await subscriptions.get(home.table, { collectionId, id }) : undefined;
  const unwanted = id && (!subscription || (subscription.disabled && kind !== "test"));
  if (unwanted || !content) return ended(delivery, { state: "cancelled", error: "The subscription has ended." });
  try {
    return ended(delivery, {
      state: "sent",
      receipt: await transmit(home, { delivery: { ...delivery, subject }, content, subscription }),
    });
  } catch (failure) {
    return afterFailure(delivery, failure, shownError(failure, subscription), home.clock.nowMs());
  }
}

export const isDue = ({ dueAt }: Delivery, nowMs: number): boolean => dueAt !== undefined && dueAt <= iso(nowMs);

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
  if (!(await won(home.table.put(deliveries.toRow(claimed), untouchedSince(delivery))))) return undefined;
  const outcome = await outcomeOf(home, claimed);
  // A success stands even if the claim ran out meanwhile. A failure must not undo another sender's work.
  await won(home.table.put(deliveries.toRow(outcome), outcome.state === "sent" ? rowExists : untouchedSince(claimed)));
  return outcome;
}
