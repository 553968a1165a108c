import type { Iso } from "../../ports/clock.ts";
import { idFrom } from "../../ports/ids.ts";
import { recordType } from "../../ports/records.ts";
import { linkPk } from "./link.ts";

/** One place that cites a link. */
export type Citation = Readonly<{
  /** The address exactly as cited, with any proxy and fragment. */
  cited: string;
  /** What a relative address is relative to, if its page names a base. */
  baseUrl?: string;
  /** The file, feed, site or folder that it was read from. */
  source?: string;
  /** The citing record, guide or page. `recordId` is its own system's name for it, such as a post's id or a file's path. */
  recordId?: string;
  title?: string;
  url?: string;
  /** The name of the guide of which it is one page. */
  guide?: string;
  /** Who looks after that record, as the source names them. */
  owner?: string;
  /** That person's mail address, where the source gives one. */
  ownerEmail?: string;
  /** The link's words, and the sentence in which they stand. */
  text?: string;
  sentence?: string;
  /** Where the citing page is edited. */
  editUrl?: string;
  /** Anyone can read the citing page. */
  isPublic?: boolean;
  citedAt?: Iso;
  /** When a scan first found this address on a page that had cited one of the link's former addresses. */
  mendedAt?: Iso;
  /** When a scan found that the source no longer cites the link. Most readers of citations are not given these. */
  droppedAt?: Iso;
}>;

/** Someone who looks after a page or record that cites a link. */
export type Owner = Readonly<{ name: string; email?: string }>;

export type StoredCitation = Citation &
  Readonly<{
    resourceId: string;
    /** From `citationIdOf`. */
    id: string;
    /** A citation that was added later has a higher one. */
    order: number;
  }>;

export const CITATION_PREFIX = "cite#";

export const sourceIdOf = (source = ""): string => idFrom(source).slice(0, 8);

/** It begins with the source's id, so that one source's citations of a link are read without the others. */
export const citationIdOf = ({ source = "", cited, baseUrl, recordId = "", title = "", url = "" }: Citation): string =>
  sourceIdOf(source) + idFrom(source, cited, recordId, title, url, ...(baseUrl ? [baseUrl] : []));

/**
 * Only a scan knows whether a citing page is public. One address can be both imported and scanned, as a sitemap is, and
 * each must then leave the other's citations alone.
 */
export const isScanned = ({ isPublic }: Citation): boolean => isPublic !== undefined;

export const citations = recordType<StoredCitation, Pick<StoredCitation, "resourceId" | "id">>(
  ({ resourceId, id }) => ({ pk: linkPk(resourceId), sk: CITATION_PREFIX + id }),
);
