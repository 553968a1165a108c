// Adds up breakages by month, owner and guide. A tally is plain data, so that a job can put it down and take it up again.
import { DAY_MS, type Iso, iso } from "../../ports/clock.ts";
import { idFrom } from "../../ports/ids.ts";
import { groupBy } from "../../ports/many.ts";
import { range, twoPlaces } from "../../stats/descriptive.ts";
import type { Entry } from "../../store/catalogue/entry.ts";
import { allOwnersOf, ownerKeyOf } from "../../store/citations/owners.ts";
import { ownerOfCitation } from "../../store/citations/summary.ts";
import type { Citation } from "../../store/records/citation.ts";
import type { Incident } from "../../store/records/incident.ts";
import type { Link } from "../../store/records/link.ts";
import { type Breakage, breakageOf, wasAffected } from "./breakage.ts";

export type Counts = {
  name: string;
  watched: number;
  broken: number;
  accepted: number;
  recovered: number;
  open: number;
  /** The days that each fix took, and each mending of a source. */
  daysToFix: number[];
  daysToMend: number[];
};

type Groups = Record<string, Counts>;

/** `months` has a key such as `2026-01` for each month of the report. The other keys are hashes. */
export type Tally = Readonly<{ total: Counts; months: Groups; owners: Groups; guides: Groups }>;

const noCounts = (name: string): Counts => ({
  ...{ name, watched: 0, broken: 0, accepted: 0, recovered: 0, open: 0 },
  ...{ daysToFix: [], daysToMend: [] },
});

const monthOf = (time: Iso): string => time.slice(0, 7);

/** For so many months up to that of `nowMs`, less those before the collection was made. */
export function emptyTally(createdAt: Iso, nowMs: number, monthCount: number): Tally {
  const now = new Date(nowMs);
  const months = range(monthCount)
    .map((at) => monthOf(iso(Date.UTC(now.getUTCFullYear(), now.getUTCMonth() - monthCount + 1 + at))))
    .filter((month, at) => month >= monthOf(createdAt) || at === monthCount - 1);
  return {
    total: noCounts(""),
    months: Object.fromEntries(months.map((month) => [month, noCounts(month)])),
    owners: {},
    guides: {},
  };
}

function groupIn(groups: Groups, key: string, name: string): Counts {
  groups[key] ??= noCounts(name);
  return groups[key];
}

const ownerIn = ({ owners }: Tally, name = ""): Counts => groupIn(owners, idFrom(ownerKeyOf(name)), name);

/** The pages of a guide share it, and any other page keeps its own when it is renamed. A citation that names no page or record has none. */
export function guideKeyOf({ source = "", guide, recordId, url, title }: Citation): string | undefined {
  const page = guide ?? recordId ?? url ?? title;
  return page && idFrom(source, page);
}

export function countLink(tally: Tally, entry: Entry): void {
  if (entry.paused) return;
  tally.total.watched++;
  for (const month of Object.values(tally.months)) if (monthOf(entry.addedAt) <= month.name) month.watched++;
  const names = allOwnersOf(entry).map(({ name }) => name);
  for (const name of names.length > 0 ? names : [""]) ownerIn(tally, name).watched++;
}

/** Each event counts for whichever counts `at` gives for its time. */
function countEvents(breakage: Breakage, at: (time: Iso) => Counts | undefined): void {
  const { foundAt, acceptedAt, mendedAt, recoveredAt } = breakage;
  const daysUntil = (time: Iso): number => twoPlaces(Math.max(0, Date.parse(time) - Date.parse(foundAt)) / DAY_MS);
  for (const [field, time] of [
    ["broken", foundAt],
    ["accepted", acceptedAt],
    ["recovered", recoveredAt],
  ] as const) {
    const counts = time && at(time);
    if (counts) counts[field]++;
  }
  const [fixedAt] = [acceptedAt, mendedAt].sort();
  if (fixedAt) at(fixedAt)?.daysToFix.push(daysUntil(fixedAt));
  if (mendedAt) at(mendedAt)?.daysToMend.push(daysUntil(mendedAt));
}

/** `group` is asked for only if the breakage has something to add to it. */
function countFor({ months }: Tally, breakage: Breakage, group: () => Counts): void {
  countEvents(breakage, (time) => (months[monthOf(time)] ? group() : undefined));
  if (breakage.isOpen) group().open++;
}

/** `cited` includes the citations that have been dropped. */
export function countBreakage(tally: Tally, link: Link, incident: Incident, cited: readonly Citation[]): void {
  const affected = cited.filter((citation) => wasAffected(incident, citation));
  const whole = breakageOf(link, incident, affected);
  countFor(tally, whole, () => tally.total);
  countEvents(whole, (time) => tally.months[monthOf(time)]);

  // A list that is imported again keeps no trace of its old address, so then the link's present citations stand in.
  const places = affected.length > 0 ? affected : cited.filter(({ droppedAt }) => !droppedAt);
  const shareOf = (some: readonly Citation[]): Breakage =>
    affected.length > 0 ? breakageOf(link, incident, some) : whole;
  const ownerOf = (citation: Citation): string => ownerOfCitation(link, citation) ?? "";
  if (places.length === 0) countFor(tally, whole, () => ownerIn(tally, link.owner));
  for (const some of groupBy(places, (citation) => ownerKeyOf(ownerOf(citation))).values())
    countFor(tally, shareOf(some), () => ownerIn(tally, ownerOf(some[0] as Citation)));
  for (const [key, some] of groupBy(places, guideKeyOf)) {
    const { guide, title, url, recordId } = some.find(({ droppedAt }) => !droppedAt) ?? (some[0] as Citation);
    if (key)
      countFor(tally, shareOf(some), () => groupIn(tally.guides, key, guide || title || url || `Record ${recordId}`));
  }
}
