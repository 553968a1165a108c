// A connector reads one kind of source. It only says what each page cites: the scan does all storing and comparing.
import type { DocumentLink } from "../../../formats/documents/citing.ts";
import type { LinkEntry } from "../../../formats/links/entry.ts";
import type { Source as Bytes } from "../../../formats/source.ts";
import type { Iso } from "../../../ports/clock.ts";
import type { Fields } from "../../../ports/table.ts";
import type { Home } from "../../../settings/home.ts";
import type { Problem } from "../record.ts";

/** A link as it stands on a page. `title`, `notes` and `tags` go to a new link. The owner and `editUrl` overrule the page's. */
export type FoundLink = DocumentLink &
  Pick<LinkEntry, "notes" | "owner" | "ownerEmail" | "editUrl"> &
  Readonly<{
    /** It leads to the page of this source that has this key, and is watched only if that page is `gone` or `isDoubtful`. */
    toPage?: string;
  }>;

/** A page, post, guide, record or file, with everything that it cites. The scan tidies and bounds the texts. */
export type CitingPage = Readonly<{
  recordId?: string;
  title?: string;
  url?: string;
  /** The name of the guide of which it is one page. */
  guide?: string;
  owner?: string;
  ownerEmail?: string;
  editUrl?: string;
  isPublic?: boolean;
  citedAt?: Iso;
  links: readonly FoundLink[];
}>;

/**
 * What became of one page. Its `key` is the same in every scan, and a page that is reported twice counts as reported last.
 * With only a key, or a key and a version, it has not changed.
 */
export type PageReport = Readonly<{
  key: string;
  /** Any short text that lets the next scan tell whether the page has changed, such as a revision's id. */
  version?: string;
  page?: CitingPage;
  /** Why it could not be read, as a sentence. Its citations stay, and unless a version is given it is known with none. */
  problem?: string;
  /** It no longer exists, so its citations are dropped. */
  gone?: true;
  /** It keeps failing, or leads out of the source, so the links to it are watched like any other. */
  isDoubtful?: true;
}>;

/** Yield one after each request or few dozen pages, and at least once a minute. */
export type Step<Cursor> = Readonly<{
  reports?: readonly PageReport[];
  /** Small. A scan that is cut off is begun again with the last cursor that was stored, or with none. */
  cursor?: Cursor;
  /** How many pages there are, as far as that is known. */
  total?: number;
  /** Puts the scan down until this time. */
  waitUntilMs?: number;
}>;

export type Ending = Readonly<{
  /** Pages that were not reported stay as they were, as after a harvest of only what has changed. Otherwise they are gone. */
  isPartial?: boolean;
  /** Small. The next scan is given it, such as the date to harvest from. */
  memo?: Fields;
  /** What went wrong apart from single pages, such as a sitemap that could not be read. */
  problems?: readonly Problem[];
}>;

export type Scan<Cursor> = Readonly<{
  home: Home;
  collectionId: string;
  /** The source's key, which its citations have as their `source`. */
  key: string;
  /** For a source at an address: what `recognize` answered with. */
  url?: string;
  /** From `recognize`. */
  options?: Fields;
  /** For a file or folder on this machine. */
  path?: string;
  /** The whole of an export, whether it was uploaded, is on this machine or is at `url`. */
  file(): Promise<Bytes>;
  /** Nothing may be stored. */
  dryRun?: boolean;
  cursor?: Cursor;
  /** From the last scan that ended. Absent when everything is to be read afresh. */
  memo?: Fields;
  /** The version of each page that the last scan knew, by key. It is empty for a page that has none. */
  known: ReadonlyMap<string, string>;
  /** What this scan reported before it was cut off, up to `cursor`. */
  reported(): AsyncIterable<PageReport>;
  signal?: AbortSignal;
}>;

/** What someone asked to have scanned. An address has been fetched once, for all connectors to look at. */
export type Candidate = Readonly<{
  home: Home;
  /** The address as given, and the answer to it. Absent for a file or folder. */
  url?: string;
  answer?: Readonly<{ status: number; finalUrl: string; headers: Readonly<Record<string, string>> }>;
  /** A file's name, or the last part of an address. */
  name: string;
  isFolder?: boolean;
  /** The first 64 KB of the file or answer, unzipped if it was gzipped, and the same as text. */
  bytes: Uint8Array;
  head: string;
  /** The user has named this connector, so it should try harder, as by asking for its API's usual address. */
  isChosen?: boolean;
}>;

export type Recognized = Readonly<{
  /** The address to read, if it is not the one given: that of the API, say. */
  url?: string;
  /** A name for the source, such as the site's title. */
  name?: string;
  /** What a file's source is known by, if each export of it gets a new name. */
  key?: string;
  /** Small. Each scan of the source is given them. */
  options?: Fields;
}>;

export type Connector<Cursor extends Fields = Fields> = Readonly<{
  /** Its pages are whole web pages, so a link in their common menu or footer is one citation. */
  sharesFrames?: boolean;
  /** Undefined unless it can read this. It may ask the server, but only on a hint in the candidate or with `isChosen`. */
  recognize(candidate: Candidate): Recognized | undefined | Promise<Recognized | undefined>;
  /**
   * Reports every page, and fetches only those whose version is not the `known` one. A `RefusalError` or `ServiceError`
   * fails the scan and drops nothing; a `ServiceBusyError` puts it down until the service is free.
   */
  read(scan: Scan<Cursor>): AsyncGenerator<Step<Cursor>, Ending | undefined>;
}>;
