// Lays what a scan has reported over what the last one knew, which gives the source as it now stands.
import { idFrom } from "../../../ports/ids.ts";
import type { CitingPage, PageReport } from "../connectors/connector.ts";
import type { Problem } from "../record.ts";

type Reports = () => AsyncIterable<PageReport>;

export type Reading = Readonly<{
  /** Every page that is worth remembering. Each call reads them from their start. */
  pages: Reports;
  /** The keys of the pages that are gone, and of those that are doubtful. */
  gone: ReadonlySet<string>;
  doubtful: ReadonlySet<string>;
  pageCount: number;
  /** How many pages are new or gone, or cite otherwise than before. */
  changedCount: number;
  problems: readonly Problem[];
  /** Whether this scan has read any page, or has found one as it was. */
  hasReadAny: boolean;
}>;

/** What was last said of a page. `contentAt` is the place, among the reports, of the one that has its links. */
type Status = Omit<PageReport, "page"> & { contentAt?: number; digest?: string; isKept?: boolean };

const digestOf = (page: CitingPage): string => idFrom(JSON.stringify(page));

async function statusesOf(reports: Reports): Promise<Map<string, Status>> {
  const statuses = new Map<string, Status>();
  let at = 0;
  for await (const { page, ...report } of reports()) {
    const { contentAt, digest, version } = (report.gone ? undefined : statuses.get(report.key)) ?? {};
    const content = page ? { contentAt: at, digest: digestOf(page) } : { contentAt, digest };
    statuses.set(report.key, { ...report, version: report.version ?? (report.problem ? "" : version), ...content });
    at++;
  }
  return statuses;
}

const remembered = ({ key, version, gone, isDoubtful }: Status, page?: CitingPage): PageReport => ({
  key,
  version,
  gone,
  isDoubtful,
  page,
});

/** With `isPartial`, a page that was not reported stays as it was. */
export async function mergeReports(earlier: Reports, reports: Reports, isPartial: boolean): Promise<Reading> {
  const statuses = await statusesOf(reports);
  const reported = [...statuses.values()];
  const changed = new Set(reported.flatMap(({ key, digest, isDoubtful }) => (digest || isDoubtful ? key : [])));
  for await (const { page, ...old } of earlier()) {
    const now: Status | undefined = statuses.get(old.key) ?? (isPartial ? old : undefined);
    const isSame =
      now &&
      now.gone === old.gone &&
      now.isDoubtful === old.isDoubtful &&
      (!now.digest || (page && now.digest === digestOf(page)));
    if (isSame) changed.delete(old.key);
    else changed.add(old.key);
    if (now)
      statuses.set(old.key, {
        ...now,
        version: now.version ?? (now.gone || now.digest ? undefined : old.version),
        isKept: page && !now.digest && !now.gone,
      });
  }
  const all = [...statuses.values()];
  const gone = new Set(all.flatMap(({ key, gone }) => (gone ? key : [])));

  async function* pages(): AsyncGenerator<PageReport> {
    const stillLinked = new Set<string>();
    function withContent(status: Status, page?: CitingPage): PageReport {
      for (const { toPage } of page?.links ?? []) if (toPage && gone.has(toPage)) stillLinked.add(toPage);
      return remembered(status, page);
    }
    for await (const { key, page } of earlier()) {
      const status = statuses.get(key);
      if (status?.isKept) yield withContent(status, page);
    }
    let at = 0;
    for await (const { key, page } of reports()) {
      const status = statuses.get(key);
      if (status?.contentAt === at++ && status) yield withContent(status, page);
    }
    // A page that is gone is asked for again only while something links to it.
    for (const status of all) {
      if (!status.isKept && !status.digest && (!status.gone || stillLinked.has(status.key))) yield remembered(status);
    }
  }

  return {
    pages,
    gone,
    doubtful: new Set(all.flatMap(({ key, isDoubtful }) => (isDoubtful ? key : []))),
    pageCount: all.filter(({ isKept, digest }) => isKept || digest).length,
    changedCount: changed.size,
    problems: reported.flatMap(({ key, problem }) => (problem ? { page: key, reason: problem } : [])),
    hasReadAny: reported.some(({ key, problem, digest }) => !problem && (digest || statuses.get(key)?.isKept)),
  };
}
