import type { Iso } from "../../ports/clock.ts";
import { idFrom } from "../../ports/ids.ts";
import { recordType } from "../../ports/records.ts";
import { linkPk } from "./link.ts";

/** One place that cites a link. */
export type Citation = Readonly<{
  /** The address exactly as cited, with any proxy and fragment. */
  cited: string;
  /** The file or feed that it was imported from. */
  source?: string;
  /** The citing record, guide or page. */
  recordId?: string;
  title?: string;
  url?: string;
  /** Who looks after that record, as the source names them. */
  owner?: string;
  citedAt?: Iso;
}>;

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
export const citationIdOf = ({ source = "", cited, recordId = "", title = "", url = "" }: Citation): string =>
  sourceIdOf(source) + idFrom(source, cited, recordId, title, url);

export const citations = recordType<StoredCitation, Pick<StoredCitation, "resourceId" | "id">>(
  ({ resourceId, id }) => ({ pk: linkPk(resourceId), sk: CITATION_PREFIX + id }),
);
