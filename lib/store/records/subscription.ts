import type { Iso } from "../../ports/clock.ts";
import { recordType } from "../../ports/records.ts";
import { collectionPk } from "./collection.ts";

/** These are stored. The channels themselves are in lib/alerts/channels. */
export const CHANNEL_NAMES = ["email", "webhook", "slack", "teams"] as const;
export type ChannelName = (typeof CHANNEL_NAMES)[number];

export const CADENCES = ["at-once", "daily", "weekly"] as const;
export type Cadence = (typeof CADENCES)[number];

export const DIGEST_CADENCES = ["daily", "weekly"] as const;
export type DigestCadence = (typeof DIGEST_CADENCES)[number];

/** Someone's wish to hear of a collection's incidents. */
export type Subscription = Readonly<{
  /** Derived from the channel, target and owner, so that subscribing twice makes one. */
  id: string;
  collectionId: string;
  channel: ChannelName;
  /** A mail address, or a URL. Whoever knows such a URL can post to it, so it is never shown whole. */
  target: string;
  /** What a URL is called where it is shown. */
  name?: string;
  /** Who last subscribed it. `id` is that of a person or the operator, even if they used a token. */
  by?: Readonly<{ id: string; name: string }>;
  cadence: Cadence;
  /** How often they also get a digest of the most notable changes. */
  changes?: DigestCadence;
  /** The end of the time that their last such digest covered. */
  changesSentThrough?: Iso;
  /** Only the links of this owner. */
  owner?: string;
  createdAt: Iso;
  /** The secret part of the unsubscribe token. */
  unsubscribeKey: string;
  /** Signs a webhook's requests. */
  secret?: string;
  /** Why nothing more is sent. */
  disabled?: string;
}>;

export type SubscriptionId = Pick<Subscription, "collectionId" | "id">;

export const subscriptions = recordType<Subscription, SubscriptionId>(({ collectionId, id }) => ({
  pk: collectionPk(collectionId),
  sk: `subscription#${id}`,
}));
