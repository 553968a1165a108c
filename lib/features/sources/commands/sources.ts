import { realpath } from "node:fs/promises";
import type { InputOf } from "../../../app/registry.ts";
import { followJob } from "../../../cli/jobs.ts";
import type { Session } from "../../../cli/session.ts";
import { RefusalError } from "../../../ports/errors.ts";
import { counted } from "../../../stats/figures.ts";
import type { SourceView } from "../operations/sources.ts";
import { scan, showScan } from "./scan.ts";

export type CitationFilter = Pick<InputOf<"listCitations">, "url" | "state" | "source">;
export type SourceChanges = Readonly<{
  name?: string;
  every?: number;
  rescan?: boolean;
  remove?: boolean;
  retire?: boolean;
}>;

/** A folder may be named by a relative path, as it was when it was scanned. */
async function sourceNamed(session: Session, id: string, typed: string): Promise<string> {
  const path = await realpath(typed).catch(() => undefined);
  const scanned = path === undefined ? [] : (await session.call("listSources", { id })).items;
  return scanned.find(({ location }) => location === path)?.id ?? typed;
}

export async function citations(session: Session, id: string, filter: CitationFilter): Promise<void> {
  const source = filter.source && (await sourceNamed(session, id, filter.source));
  const more = ["newUrl", "sentence", "editUrl", "recordId", "source"].map((name) => ({ name, csvOnly: true }));
  await session.print(
    ["url", "citedAs", "citedBy", "citingUrl", "text", "owner", "state", ...more],
    session.all("listCitations", { id, ...filter, source }),
    "There are no such citations.",
  );
}

async function printSources(session: Session, views: readonly SourceView[]): Promise<void> {
  const rows = views.map(
    ({ id, name, kind, location, everyHours = null, lastReading, nextScanAt = null, isScanning, job }) => {
      const { at: readAt = null, ...reading } = lastReading ?? {};
      return { id, name, kind, location, everyHours, readAt, ...reading, nextScanAt, isScanning, error: job?.error };
    },
  );
  const columns = [
    "name",
    "kind",
    "location",
    "everyHours",
    "readAt",
    "pages",
    "links",
    "failedPages",
    "nextScanAt",
    "error",
  ];
  await session.print(
    columns.map((name) => ({ name })),
    rows,
    'It has no sources. Add one with "linkdrift scan".',
  );
}

export async function sources(
  session: Session,
  id: string,
  typed: string | undefined,
  changes: SourceChanges,
): Promise<void> {
  const { name, every, rescan, remove, retire } = changes;
  if (retire && !remove) throw new RefusalError("invalid", "--retire goes with --remove.");
  if (typed === undefined) {
    if (name !== undefined || every !== undefined || rescan || remove)
      throw new RefusalError("invalid", "Name the source, after the collection.");
    return printSources(session, (await session.call("listSources", { id })).items);
  }
  const source = await session.call("getSource", { id, source: await sourceNamed(session, id, typed) });
  const which = { id, source: source.id };
  if (remove) {
    const { result } = await followJob(
      session,
      await session.call("deleteSource", { ...which, retire }),
      "links looked at",
    );
    return session.say(
      `Removed "${source.name}". ${retire ? `Retired ${counted(Number(result?.retired), "link")}.` : "Its links stay."}`,
    );
  }
  // No operation opens a path, so such a source is scanned and scheduled as it was added.
  if (source.origin === "machine" && session.server === undefined && (rescan || every)) {
    if (every === 0) await session.call("updateSource", { ...which, everyHours: null });
    return scan(session, id, source.location, { kind: source.kind, name, everyHours: every || undefined });
  }
  const everyHours = every === 0 ? null : every;
  const changed =
    name === undefined && every === undefined
      ? source
      : await session.call("updateSource", { ...which, name, everyHours });
  await (rescan ? showScan(session, await session.call("rescanSource", which)) : printSources(session, [changed]));
}
