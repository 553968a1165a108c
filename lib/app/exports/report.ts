// Where each link stands, one row to a link.
import type { Columns } from "../../formats/report.ts";
import { mapLimited } from "../../ports/many.ts";
import type { Ports } from "../../ports/ports.ts";
import type { Table } from "../../ports/table.ts";
import type { Entry } from "../../store/catalogue/entry.ts";
import { citationPages } from "../../store/citations/read.ts";
import { summaryOf } from "../../store/citations/summary.ts";
import { healthOf } from "../../store/health.ts";
import { type Head, heads } from "../../store/records/head.ts";
import { type Link, linkRecords } from "../../store/records/link.ts";
import { type Visit, visits } from "../../store/records/visit.ts";
import { reasonsFor } from "../../store/unvisited.ts";

type Words = "title" | "condition" | "problem" | "since" | "finalUrl" | "lastVisitAt" | "owner" | "notes";
type Lists = "reasons" | "tags" | "recordIds";

export type ReportRow = Readonly<
  Record<"url" | "health" | "id", string> &
    Record<Words, string | null> &
    Record<Lists, readonly string[]> & { status: number | null; visits: number }
>;

export const REPORT_COLUMNS: Columns<ReportRow> = {
  url: { heading: "URL", widthChars: 60 },
  title: { heading: "Title", widthChars: 40 },
  health: { heading: "Health", widthChars: 11 },
  condition: { heading: "Condition", widthChars: 16 },
  problem: { heading: "Problem", widthChars: 16 },
  since: { heading: "Since", widthChars: 25 },
  reasons: { heading: "Reasons", widthChars: 60 },
  status: { heading: "HTTP status", widthChars: 13 },
  finalUrl: { heading: "Redirects to", widthChars: 40 },
  lastVisitAt: { heading: "Last visit", widthChars: 25 },
  visits: { heading: "Visits", widthChars: 8 },
  owner: { heading: "Owner", widthChars: 24 },
  tags: { heading: "Tags", widthChars: 24 },
  notes: { heading: "Notes", widthChars: 40 },
  recordIds: { heading: "Citing records", widthChars: 20 },
  id: { heading: "Linkdrift id", widthChars: 22 },
};

async function recordIdsOf(table: Table, link: Link): Promise<string[]> {
  const ids = new Set<string>();
  for await (const page of summaryOf(link).hasRecordIds ? citationPages(table, link) : [])
    for (const { recordId } of page) if (recordId) ids.add(recordId);
  return [...ids];
}

export async function* reportRows({ table }: Ports, entries: readonly Entry[]): AsyncGenerator<ReportRow[]> {
  const [links, standing] = await Promise.all([
    linkRecords.getMany(table, entries),
    heads.getMany(
      table,
      entries.map(({ id }) => ({ resourceId: id })),
    ),
  ]);
  // A link with no condition has had no visit at its present address.
  const judged = standing.flatMap((head) =>
    head?.condition && head.cursor ? { resourceId: head.resourceId, dueAt: head.cursor } : [],
  );
  const latest = new Map((await visits.getMany(table, judged)).map((visit) => [visit?.resourceId, visit]));
  const recordIds = await mapLimited(links, 50, async (link) => (link ? recordIdsOf(table, link) : []));
  yield entries.flatMap((entry, at) =>
    links[at] ? { ...rowOf(entry, links[at], standing[at], latest.get(entry.id)), recordIds: recordIds[at] ?? [] } : [],
  );
}

function rowOf(
  entry: Entry,
  link: Link,
  head: Head | undefined,
  visit: Visit | undefined,
): Omit<ReportRow, "recordIds"> {
  const incident = entry.standing?.incident;
  return {
    url: link.url,
    title: link.title ?? entry.pageTitle ?? null,
    health: healthOf(entry),
    condition: head?.condition ?? null,
    problem: incident?.problem ?? null,
    since: incident?.since ?? null,
    reasons: reasonsFor(head, visit),
    status: visit?.exchange.status ?? null,
    finalUrl: visit && visit.exchange.finalUrl !== link.url ? visit.exchange.finalUrl : null,
    lastVisitAt: head?.lastVisitAt ?? null,
    visits: head?.visits ?? 0,
    owner: link.owner ?? null,
    tags: link.tags ?? [],
    notes: link.notes ?? null,
    id: link.id,
  };
}
