import { DAY_MS, type Iso } from "../../ports/clock.ts";
import { recordType, ttlAt } from "../../ports/records.ts";
import { shardPk } from "../shards.ts";
import type { SignInTerms } from "../sign-in-links.ts";
import type { Alert } from "./alert.ts";
import { collectionPk } from "./collection.ts";
import type { ChannelName } from "./subscription.ts";

export type BulletinKind = "alert" | "notice" | "summary" | "digest";
export type Tally = Pick<Alert, "event" | "problem"> & Readonly<{ count: number }>;

/** What one message tells of a collection. Its size is bounded, however many alerts it stands for. */
export type Bulletin = Readonly<{
  kind: BulletinKind;
  collection: Readonly<{ id: string; name: string }>;
  /** Counts every alert, listed or not. Worst first. */
  tallies: readonly Tally[];
  /** Present when all are on one host. */
  host?: string;
  /** The first of them, worst first. */
  listed: readonly Alert[];
}>;

/** A message that comes already worded. */
export type Note = Readonly<{
  kind: "operator" | "letter" | "test" | "domains" | "changes" | "worklist";
  subject: string;
  text: string;
  html?: string;
  /** What a webhook is given beside the text. */
  data?: object;
  unsubscribeUrl?: string;
  /** The text has a place for a sign-in link, which is made at each try and never stored. */
  signIn?: SignInTerms;
}>;

/** One message to one recipient. */
export type Delivery = Readonly<{
  /** The Message-ID or webhook id, the same on every try. */
  id: string;
  /** Absent for messages to the operator, and for letters. */
  collectionId?: string;
  subscriptionId?: string;
  channel: ChannelName | "topic";
  /** Fit to be shown: a URL is masked here, and read from the subscription when it is needed. */
  recipient: string;
  kind: BulletinKind | Note["kind"];
  subject: string;
  /** Dropped once the delivery has ended. */
  content?: Bulletin | Note;
  state: "waiting" | "sending" | "sent" | "failed" | "cancelled";
  createdAt: Iso;
  /** When to try next or, while `sending`, when the sender is taken for dead. Absent once the delivery has ended. */
  dueAt?: Iso;
  tries: number;
  triedAt?: Iso;
  /** Where it went, as the mail server or the endpoint put it. */
  receipt?: string;
  error?: string;
}>;

export type DeliveryId = Pick<Delivery, "collectionId" | "id">;

const DELIVERY_KEPT_DAYS = 30;
/** In the shards of index i2: the deliveries that have not ended, by due time. */
export const OUTBOX = "outbox";
/** In index i3: the deliveries of a collection, or those of none, by age. */
export const deliveryListOf = (collectionId = "none"): string => `deliveries#${collectionId}`;

export const deliveries = recordType<Delivery, DeliveryId>(
  ({ collectionId, id }) => ({ pk: collectionId ? collectionPk(collectionId) : "deliveries", sk: `delivery#${id}` }),
  ({ id, collectionId, createdAt, dueAt, triedAt = createdAt }) => ({
    i3pk: deliveryListOf(collectionId),
    i3sk: createdAt,
    // Only a delivery that has ended expires: a laptop may stay shut for longer than they are kept.
    ...(dueAt
      ? { i2pk: shardPk(OUTBOX, id), i2sk: dueAt }
      : { ttl: ttlAt(Date.parse(triedAt) + DELIVERY_KEPT_DAYS * DAY_MS) }),
  }),
);

/** A bulletin that is put by for a subscriber's next digest. */
export type DigestPart = Readonly<{ id: string; dueAt: Iso; subscriptionId: string; bulletin: Bulletin }>;
export type DigestPartId = Pick<DigestPart, "dueAt" | "id">;

export const DIGESTS_PK = "digests";

export const digestParts = recordType<DigestPart, DigestPartId>(({ dueAt, id }) => ({
  pk: DIGESTS_PK,
  sk: `${dueAt}#${id}`,
}));
