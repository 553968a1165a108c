import { extname } from "node:path";
import type { InputOf } from "../../../app/registry.ts";
import { followJob } from "../../../cli/jobs.ts";
import type { Columns } from "../../../cli/output/rows.ts";
import type { Session } from "../../../cli/session.ts";
import { RefusalError } from "../../../ports/errors.ts";
import { everyItem } from "../../../ports/records.ts";
import { counted } from "../../../stats/figures.ts";
import type { Span } from "../days.ts";
import type { ChangeRow } from "../row-shape.ts";

type Filter = Omit<InputOf<"exportChanges">, "format">;

export type ChangesOptions = Pick<Filter, "since" | "until" | "state" | "term" | "group" | "owner"> &
  Readonly<{ search?: string; output?: string }>;

export type MarkOptions = Pick<InputOf<"markChanges">, "seen" | "important" | "note"> &
  Readonly<{ incident?: boolean }>;

const COLUMNS: Columns<ChangeRow> = [
  "score",
  "time",
  "url",
  "pages",
  "summary",
  ...["termsGained", "termsLost", "linksRemoved", "group", "title", "seen", "important", "note"].map((name) => ({
    name,
    csvOnly: true,
  })),
  "id",
];

function sayLeftOut(session: Session, count: number): void {
  if (count > 0)
    session.say(
      `The span is too long for ${counted(count, "change")}, the least notable. Choose a shorter one to see them.`,
    );
}

async function save(session: Session, filter: Filter, path: string): Promise<void> {
  const format = extname(path).slice(1).toLowerCase();
  if (format !== "xlsx" && format !== "csv" && format !== "json")
    throw new RefusalError("invalid", "--output takes a file whose name ends in .xlsx, .csv or .json.");
  const job = await followJob(session, await session.call("exportChanges", { ...filter, format }), "changes saved");
  await (await import("../../../cli/transfer.ts")).download(session, job.id, path);
  session.say(`Saved ${counted(Number(job.result?.rows), "row")} in ${path}.`);
  sayLeftOut(session, Number(job.result?.leftOut));
}

async function caughtUp(session: Session, id: string, { since, until }: Partial<Span>): Promise<Span> {
  let span = await session.call("catchUpOnChanges", { id, since, until });
  if (!span.isUpToDate) session.say("Comparing pages. If this is stopped, the next command goes on with it.");
  while (!span.isUpToDate) span = await session.call("catchUpOnChanges", { id, since: span.since, until: span.until });
  return span;
}

export async function changes(session: Session, id: string, options: ChangesOptions): Promise<void> {
  const { state, term, group, owner, search: q, output } = options;
  const span = await caughtUp(session, id, options);
  const filter = { id, since: span.since, until: span.until, state, term, group, owner, q };
  if (output !== undefined) return save(session, filter, output);

  // A person reads one row for an edit that many pages have. A program gets a row for each page.
  const isForReading = (session.options.format ?? "table") === "table" && group === undefined;
  let leftOut = 0;
  const rows = everyItem(async (cursor) => {
    const read = () =>
      session.call(isForReading ? "listChangeGroups" : "listChanges", { ...filter, limit: 500, cursor });
    let page = await read();
    // More may have become due meanwhile, as when reading finds that a day's index is lost.
    for (; !page.isUpToDate; page = await read()) await caughtUp(session, id, span);
    leftOut = page.leftOut;
    return page;
  });
  await session.print(
    COLUMNS,
    rows,
    `There are no such changes since ${span.since.slice(0, 10)}. --since looks further back.`,
  );
  sayLeftOut(session, leftOut);
}

export async function mark(
  session: Session,
  id: string,
  ids: string[],
  { seen, important, note, incident }: MarkOptions,
): Promise<void> {
  if (!incident && [seen, important, note].every((given) => given === undefined))
    throw new RefusalError("invalid", "Say what to do, with --seen, --important, --note or --incident.");
  await session.call("markChanges", { id, ids, seen: seen ?? incident, important, note });
  session.say(`Marked ${counted(new Set(ids).size, "change")}.`);
  for (const each of incident ? ids : []) {
    // A change's id is its visit's, and then the key of an edit.
    const { incidentId, isNew } = await session.call("reportChange", { id: each.replace(/-\w+$/, "") });
    session.say(`${isNew ? "Opened" : "It already has"} the incident ${incidentId}.`);
  }
}
