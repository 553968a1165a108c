// What is read from a list of links, whatever its format.
import type { Iso } from "../../ports/clock.ts";

/** The catalogue record, guide, article or page that cites a link. */
export type Citer = Readonly<{ recordId?: string; title?: string; url?: string; guide?: string }>;

export type LinkEntry = Readonly<{
  /** Its place in the file, such as "row 12". */
  where: string;
  /** The address exactly as written, with any proxy and fragment. */
  cited: string;
  /** The address to check: normalized and unwrapped. Absent when there is a `problem`. */
  url?: string;
  /** What a relative address is relative to, if its page names a base. */
  baseUrl?: string;
  /** A sentence that says why this entry is left out. */
  problem?: string;
  title?: string;
  notes?: string;
  /** Folders are tags too. */
  tags?: readonly string[];
  owner?: string;
  ownerEmail?: string;
  /** The link's words, and the sentence in which they stand. */
  text?: string;
  sentence?: string;
  /** Where the citing page is edited. */
  editUrl?: string;
  /** Anyone can read the citing page. */
  isPublic?: boolean;
  citedBy?: Citer;
  citedAt?: Iso;
  /** It is a seed that Archive-It no longer crawls. */
  isInactive?: boolean;
  /** A sentence on what is amiss with an entry that is taken all the same. */
  warning?: string;
}>;

/** A MARC record that cites links, kept so that it can be given back corrected. */
export type MarcRecord = Readonly<{
  recordId?: string;
  title: string;
  /** Its addresses, as written. */
  cited: readonly string[];
  /** The whole record in ISO 2709, one character to a byte. Absent if it cannot be written so without loss. */
  binary?: string;
}>;

export type LinkFormat =
  | "text"
  | "markdown"
  | "html"
  | "bookmarks"
  | "csv"
  | "json"
  | "xlsx"
  | "opml"
  | "sitemap"
  | "feed"
  | "bibtex"
  | "ris"
  | "marc"
  | "marcxml"
  | "oai-pmh"
  | "urlwatch"
  | "pdf";

export type LinkList = Readonly<{
  format: LinkFormat;
  /** The encoding in which it was read, if it is text. */
  encoding?: string;
  /** The list is not UTF-8 and names no encoding, so its accented letters may be wrong. */
  encodingAssumed?: boolean;
  /** In the order of the file. An address that is cited twice stands twice. */
  entries: LinkEntry[];
  /** Addresses at which the list goes on: the sitemaps of an index, or the next page of an OAI-PMH harvest. */
  more?: string[];
  /** Only if `keepsRecords` was asked for. */
  records?: MarcRecord[];
}>;
