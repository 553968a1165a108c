// What a channel must provide. docs/programmers/architecture.md shows how to add one.
import type { Home } from "../../settings/home.ts";
import type { Bulletin, Delivery, Note } from "../../store/records/delivery.ts";
import type { Subscription } from "../../store/records/subscription.ts";

/** One delivery with what it says. Only mail to the administrator, letters and the topic have no subscription. */
export type Outgoing = Readonly<{ delivery: Delivery; content: Bulletin | Note; subscription?: Subscription }>;

/** A way of carrying messages. The outbox does the ordering, the retries and the bookkeeping for all of them. */
export type Channel = Readonly<{
  /** Tries once, and answers with a receipt. Throws `UndeliverableError` when trying again cannot help. */
  send(home: Home, outgoing: Outgoing): Promise<string>;
  /** Names whoever gets a delivery, if that can be one party across subscriptions. Theirs are sent one at a time. */
  recipientKey?(delivery: Pick<Delivery, "recipient">): string;
  /** Whether the last sweep of a `run` tries a failed delivery again without waiting out its back-off. */
  isRetriedByEveryRun?: boolean;
}>;

/** A kind of address that messages are sent to. */
export type TargetRules = Readonly<{
  /** The target as it is stored. Throws a `RefusalError` that says what is wrong with one that cannot be used. */
  clean(typed: string): string;
  /** Whether targets that differ only in case are the same. */
  ignoresCase: boolean;
  /** The target without its secret parts, which is all that is ever shown. */
  masked(target: string): string;
  /** The text, which may quote the target, without the target's secret parts. */
  maskedIn(text: string, target: string): string;
}>;

/** A channel that people subscribe to. */
export type SubscriberChannel = Channel &
  Readonly<{
    /** Its name in the console. */
    label: string;
    target: TargetRules;
    /** Whether this channel is meant by a target that was given with none. */
    recognizes?(target: string): boolean;
    /** Makes the secret that a new subscriber is shown once. */
    newSecret?(): string;
  }>;
