import { steadyAddress, withoutSession } from "../../page/link-noise.ts";
import type { Iso } from "../../ports/clock.ts";
import { idFrom } from "../../ports/ids.ts";
import { recordType } from "../../ports/records.ts";
import { collectionPk } from "../../store/records/collection.ts";

export const SUGGESTION_STATES = ["waiting", "accepted", "rejected"] as const;
export type SuggestionState = (typeof SUGGESTION_STATES)[number];

/** One place where a link was found. */
export type Mention = Readonly<{
  /** How it was found, such as `discovery` or `wikipedia`. */
  source: string;
  /** The page, post or article that has the link. */
  url?: string;
  title?: string;
  /** When it was posted or cited, or else first seen there. */
  date?: Iso;
}>;

/** A link that might belong in a collection. A decided one is kept for good, so that it is not offered again. */
export type Suggestion = Readonly<{
  collectionId: string;
  url: string;
  /** What those who cite it call it. */
  title?: string;
  /** What the page calls itself. */
  pageTitle?: string;
  excerpt?: string;
  /** The chance that it is on the collection's topic. */
  score?: number;
  mentions: readonly Mention[];
  state: SuggestionState;
  offeredAt: Iso;
  decidedAt?: Iso;
  decidedBy?: string;
  /** The link that accepting it added. Absent if the collection had it already. */
  resourceId?: string;
  revision: number;
}>;

/** The same for addresses that differ only in scheme, `www.`, a closing slash or trackers. Stored in keys. */
export const linkKeyOf = (url: string): string =>
  idFrom(
    steadyAddress(withoutSession(url))
      .replace(/^https?:\/\/(www\.)?/, "")
      .replace(/\/(?=\?|$)/, ""),
  );

export const queueOf = (collectionId: string, state: SuggestionState): string => `suggestions#${collectionId}#${state}`;

/** Stands in for a score in the index, and sorts below any. */
export const UNSCORED = "-";

/** Queues are read backwards: the best score first among those that wait, and the latest decision first among the rest. */
const placeOf = ({ decidedAt, score, mentions, offeredAt }: Suggestion): string =>
  decidedAt ?? `${score?.toFixed(3) ?? UNSCORED}#${String(mentions.length).padStart(2, "0")}#${offeredAt}`;

export const suggestions = recordType<Suggestion, Pick<Suggestion, "collectionId" | "url">>(
  ({ collectionId, url }) => ({ pk: `${collectionPk(collectionId)}#suggestions`, sk: linkKeyOf(url) }),
  (suggestion) => ({ i2pk: queueOf(suggestion.collectionId, suggestion.state), i2sk: placeOf(suggestion) }),
);
