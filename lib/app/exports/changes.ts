// Old and new addresses, one row to each place that cites an old one, for correcting a catalogue or guide.
import type { Columns } from "../../formats/report.ts";
import { chunks, mapLimited } from "../../ports/many.ts";
import type { Ports } from "../../ports/ports.ts";
import type { Entry } from "../../store/catalogue/entry.ts";
import { citationPages } from "../../store/citations/read.ts";
import { newAddressFor } from "../../store/citations/state.ts";
import { moveOf } from "../../store/health.ts";
import type { Citation } from "../../store/records/citation.ts";
import { isReaddressed, type Link, linkRecords } from "../../store/records/link.ts";

export type ChangeRow = Readonly<
  Record<"oldUrl" | "newUrl" | "id", string> &
    Record<"recordId" | "citedBy" | "citedByUrl" | "source" | "title", string | null> & { change: "moved" | "replaced" }
>;

export const CHANGE_COLUMNS: Columns<ChangeRow> = {
  oldUrl: { heading: "Old URL", widthChars: 60 },
  newUrl: { heading: "New URL", widthChars: 60 },
  change: { heading: "Change", widthChars: 10 },
  recordId: { heading: "Record id", widthChars: 18 },
  citedBy: { heading: "Cited by", widthChars: 40 },
  citedByUrl: { heading: "Citing URL", widthChars: 40 },
  source: { heading: "Source", widthChars: 24 },
  title: { heading: "Title", widthChars: 40 },
  id: { heading: "Linkdrift id", widthChars: 22 },
};

/** The first page of each of these links is read at the same time. */
const LINKS_AT_ONCE = 50;

/** A page of rows at a time, since a link may have any number of citations. */
export async function* changeRows(ports: Ports, entries: readonly Entry[]): AsyncGenerator<ChangeRow[]> {
  for (const some of chunks(entries, LINKS_AT_ONCE)) {
    const links = await linkRecords.getMany(ports.table, some);
    const begun = await mapLimited([...some.entries()], LINKS_AT_ONCE, async ([at, entry]) => {
      const pages = changesOf(ports, entry, links[at]);
      return { first: (await pages.next()).value ?? [], pages };
    });
    for (const { first, pages } of begun) {
      if (first.length > 0) yield first;
      yield* pages;
    }
  }
}

async function* changesOf(ports: Ports, entry: Entry, link: Link | undefined): AsyncGenerator<ChangeRow[], undefined> {
  if (!link) return;
  const movedTo = moveOf(entry);
  const { formerUrls = [] } = link;
  if (!movedTo && !isReaddressed(link)) return;
  // A move that nobody has accepted is listed as it would be if someone had.
  const moved = movedTo ? { ...link, url: movedTo, formerUrls: [...formerUrls, link.url] } : link;

  const rowsFor = (citation: Citation): ChangeRow[] => {
    const newUrl = newAddressFor(moved, citation);
    if (newUrl === undefined) return [];
    return [rowOf(link, citation, newUrl, newAddressFor(link, citation) === undefined ? "moved" : "replaced")];
  };
  for await (const page of citationPages(ports.table, link)) yield page.flatMap(rowsFor);
}

const rowOf = (link: Link, citation: Citation, newUrl: string, change: ChangeRow["change"]): ChangeRow => ({
  oldUrl: citation.cited,
  newUrl,
  change,
  recordId: citation.recordId ?? null,
  citedBy: citation.title ?? (citation.recordId ? `Record ${citation.recordId}` : null),
  citedByUrl: citation.url ?? null,
  source: citation.source ?? null,
  title: link.title ?? null,
  id: link.id,
});
