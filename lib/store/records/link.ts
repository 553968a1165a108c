import type { Iso } from "../../ports/clock.ts";
import { recordType } from "../../ports/records.ts";
import type { Citation, Owner } from "./citation.ts";
import type { Watching } from "./collection.ts";

/** What a link's row says of its citations, which have rows of their own. */
export type CitationSummary = Readonly<{
  count: number;
  /** The first few sources that cite it, from `sourceIdOf`. */
  sourceIds?: readonly string[];
  /** The first few places in the page that citations point to. */
  anchors?: readonly string[];
  /** The owners of the pages and records that cite it. */
  owners?: readonly Owner[];
  hasRecordIds?: boolean;
  earliestAt?: Iso;
}>;

/** One link in one collection, and what the curator expects of it. */
export type Link = Readonly<{
  id: string;
  collectionId: string;
  url: string;
  title?: string;
  notes?: string;
  tags?: readonly string[];
  /** That of its first citation, which it follows, unless a curator has given another. Read all with `ownedOf`. */
  owner?: string;
  /** Read it with `summaryOf`, since a link of format 1 has none. */
  citationSummary?: CitationSummary;
  /** Format 1 kept them here, where they stay until the link is migrated. Read them with `citationsOf`. */
  citations?: readonly Citation[];
  /** When it was cited, as a curator gave it for a backfill. It counts only if no citation has a date. */
  citedAt?: Iso;
  /** The addresses that it had before, oldest first. */
  formerUrls?: readonly string[];
  /** Those of them that are permalinks and led to the present one, so that sources may go on citing them. */
  keptPermalinks?: readonly string[];
  /** The fragment, with its "#", that a curator gave with the present address. It replaces the cited ones. */
  anchor?: string;
  /** The cited fragments that `anchor` leaves alone, because only others had gone. A citation without one has "". */
  keptAnchors?: readonly string[];
  /** The proxies that its citations are to change, oldest first, each as `proxyOf` gives it. `id` is the rewrite's. */
  proxyChanges?: readonly Readonly<{ id: string; from: string; to: string }>[];
  /** What belonged to each former address, oldest first, as far back as that is known, for undoing a replacement. */
  formerDetails?: readonly Pick<Link, "anchor" | "keptAnchors" | "keptPermalinks" | "reregisteredAt">[];
  /** Its replacement, where that is the address of another link of its collection. It is then paused at its own. */
  mergedInto?: Readonly<{
    url: string;
    anchor?: string;
    /** The address that the curator chose, once the other link has left it. */
    chosenUrl?: string;
  }>;
  /** The links that have been merged into it. Some may have been taken back or removed since. */
  mergedIds?: readonly string[];
  watching?: Watching;
  paused?: boolean;
  /** The batch that last paused or resumed it, if a batch did. Undoing any other leaves it alone. */
  pauseId?: string;
  addedAt: Iso;
  /** Begins the keys of its notes for the catalogue, so it never changes. A link of format 1 has none. */
  notePrefix?: string;
  /** When its domain was registered anew, if that happened after it was added. */
  reregisteredAt?: Iso;
  /** Goes up with each edit, so that two cannot overwrite each other. */
  revision: number;
}>;

/** Unless this is so, none of its citations is to be fixed. */
export const isReaddressed = ({ formerUrls, proxyChanges, mergedInto }: Link): boolean =>
  Boolean(formerUrls?.length || proxyChanges?.length || mergedInto);

/** Every row that belongs to a link has this partition key, and every blob is in this folder. */
export const linkPk = (resourceId: string): string => `r#${resourceId}`;
export const linkFolder = (resourceId: string): string => `resources/${resourceId}/`;

export const linkRecords = recordType<Link, { id: string }>(({ id }) => ({ pk: linkPk(id), sk: "resource" }));
