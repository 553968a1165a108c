// Deals with the citations that a source no longer has, and with the links that are left with none.

import { standsInForCited } from "../../../../pipeline/curation/merging.ts";
import { setPaused } from "../../../../pipeline/curation/triage.ts";
import { DAY_MS, iso } from "../../../../ports/clock.ts";
import type { Ports } from "../../../../ports/ports.ts";
import { citationStateOf } from "../../../../store/citations/state.ts";
import { summaryOf } from "../../../../store/citations/summary.ts";
import { reviseCitations } from "../../../../store/citations/write.ts";
import { type Citation, isScanned, type StoredCitation } from "../../../../store/records/citation.ts";
import { type Link, linkRecords } from "../../../../store/records/link.ts";
import { SHARED_TITLE } from "../../reading/entries.ts";
import type { Run, ScanRow } from "./run.ts";
import { RETIREMENT, type SurveyedLink, scannedCitationsOf } from "./survey.ts";

/** A dropped citation is the only sign that a broken link was taken off its page, and reports look back five years. */
const DROPPED_KEPT_MS = 5 * 366 * DAY_MS;

/** What the source cites now: each citation by its id, and each address. */
type Cited = Readonly<Record<"ids" | "urls", Readonly<{ has(key: string): boolean }>>>;

const isShared = ({ title }: Citation): boolean => title === SHARED_TITLE;
const pageOf = ({ recordId, url, title }: Citation): string | undefined => recordId ?? url ?? title;

/** Pauses a link that nothing cites, which closes its incident, since no reader is led wrong any more. */
export const retire = (ports: Ports, linkId: string, by: string): Promise<Link> =>
  setPaused(ports, linkId, true, { by, id: RETIREMENT });

/** A citation whose page still cites the link, at a new address or under a new title, makes way for the new one. */
function reviserOf(
  link: Link,
  stored: readonly StoredCitation[],
  cited: Cited,
  nowMs: number,
): (citation: StoredCitation) => StoredCitation | undefined {
  const present = stored.filter(({ id }) => cited.ids.has(id));
  const [presentPages, hasShared] = [new Set(present.map(pageOf)), present.some(isShared)];
  const isSuperseded = (old: Citation): boolean =>
    hasShared || (isShared(old) ? present.length > 0 : presentPages.has(pageOf(old)));
  const mended = stored.filter((old) => !cited.ids.has(old.id) && citationStateOf(link, old) === "to-fix");
  const mendedPages = new Set(mended.map(pageOf));
  return (citation) => {
    const { id, droppedAt, mendedAt } = citation;
    if (!isScanned(citation)) return citation;
    if (cited.ids.has(id)) {
      const isMended = !mendedAt && mendedPages.has(pageOf(citation)) && citationStateOf(link, citation) === "current";
      return isMended ? { ...citation, mendedAt: iso(nowMs) } : citation;
    }
    if (droppedAt)
      return presentPages.has(pageOf(citation)) || nowMs - Date.parse(droppedAt) > DROPPED_KEPT_MS
        ? undefined
        : citation;
    return isSuperseded(citation) ? undefined : { ...citation, droppedAt: iso(nowMs) };
  };
}

/** The source's present citations must have been stored first. Answers with a row if the link is retired. */
export async function review(run: Run, surveyed: SurveyedLink, cited: Cited): Promise<ScanRow[]> {
  const { table, clock } = run.home;
  const { key: source, dryRun } = run.input;
  const nowMs = clock.nowMs();
  const absent = surveyed.citations.filter(({ id }) => !cited.ids.has(id));
  // A dry run has not stored what the source has gained, so the source's addresses are asked too.
  const isStillCited = surveyed.urls.some((url) => cited.urls.has(url));
  const needsWork = absent.some(
    ({ droppedAt }) => !droppedAt || isStillCited || nowMs - Date.parse(droppedAt) > DROPPED_KEPT_MS,
  );
  const link = needsWork ? await linkRecords.get(table, surveyed) : undefined;
  if (!link) return [];
  const stored = await scannedCitationsOf(table, link, source);
  const staleCount = stored.filter(({ id, droppedAt }) => !droppedAt && !cited.ids.has(id)).length;
  const losesAll = staleCount > 0 && summaryOf(link).count <= staleCount && !isStillCited;
  const isUncited = losesAll && !(await standsInForCited(table, link));
  // The pause comes first, because once the citations are dropped a second try would see nothing to do.
  if (isUncited && !dryRun) await retire(run.home, link.id, run.by);
  if (!dryRun) await reviseCitations(table, link.id, source, reviserOf(link, stored, cited, nowMs));
  const { url, title = null } = link;
  return isUncited ? [{ url, title, outcome: "retired", reason: "Nothing cites it any more." }] : [];
}
