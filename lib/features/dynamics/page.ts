// How one page moves: its change rate, the stability of its relevance, and the links that come and go.

import { isRelevant } from "../../judge/relevance.ts";
import { groupOf } from "../../judge/terms.ts";
import type { Iso } from "../../ports/clock.ts";
import { mapLimited } from "../../ports/many.ts";
import type { Ports } from "../../ports/ports.ts";
import type { LinkState } from "../../store/link-state.ts";
import { checkpoints } from "../../store/records/checkpoint.ts";
import { type Visit, visits, visitsOf } from "../../store/records/visit.ts";
import { loadPage } from "../../store/snapshots.ts";
import { foundLinks, linksOn } from "../discovery/index.ts";
import type { MemberKeys } from "../suggestions/index.ts";
import { relevanceOf, type Topic, termsOf } from "../topics/index.ts";

/** The latest revisits are measured, back to whichever of these comes first. */
const WINDOW = { visits: 365, changes: 30 };
/** The links that came or went, of which no more are looked up. */
const MOST_LINKS_LOOKED_UP = 3000;

export type Rates = Readonly<{
  revisits: number;
  changes: number;
  /** The rest are for each revisit, and absent if there was none or it could not be measured. */
  changeRate?: number;
  stability?: number;
  newLinks?: number;
  goneLinks?: number;
  newRelevantLinks?: number;
  goneRelevantLinks?: number;
  /** The share of the links that came or went whose relevance is known. */
  linksScored?: number;
  /** Of the latest version. */
  relevance?: number;
}>;

export type Version = Readonly<{ time: Iso; relevance?: number; newLinks?: number; goneLinks?: number }>;

export type RelevanceBasis = Readonly<{ topic: Topic; memberKeys: MemberKeys }>;

/** A failure or an error page is no version of the page. One that has left its topic is. */
function showsThePage({ judged, fingerprint }: Visit): boolean {
  return fingerprint !== undefined && judged !== undefined && ["fine", "not-cited"].includes(groupOf(judged.condition));
}

/** The visits that brought each version, oldest first, and how many visits there were after the first. */
async function recentVersions(
  { table }: Ports,
  { link, watchKey }: LinkState,
): Promise<{ firsts: Visit[]; revisits: number }> {
  const firsts: Visit[] = [];
  // Older visits have been thinned to one a month, and would make any page look lively.
  const thinned = await checkpoints.get(table, { resourceId: link.id, stage: "in-force" });
  let [read, shown] = [0, 0];
  for await (const visit of visits.all(table, {
    ...visitsOf(link.id, thinned?.through),
    reverse: true,
    limit: 100,
  })) {
    if (read++ > WINDOW.visits || visit.lens !== watchKey) break;
    if (!showsThePage(visit)) continue;
    if (visit.fingerprint === firsts[0]?.fingerprint) firsts.shift();
    else if (firsts.length > WINDOW.changes) break;
    firsts.unshift(visit);
    shown++;
  }
  return { firsts, revisits: Math.max(0, shown - 1) };
}

/** A member is taken to be relevant, and any other link is what discovery found it to be. */
async function relevanceOfLinks(
  { table }: Ports,
  collectionId: string,
  { memberKeys }: RelevanceBasis,
  moved: readonly string[],
): Promise<Map<string, boolean>> {
  const keys = [...new Set(moved)].slice(-MOST_LINKS_LOOKED_UP);
  const found = await foundLinks.getMany(
    table,
    keys.map((linkKey) => ({ collectionId, linkKey })),
  );
  return new Map(
    keys.flatMap((key, index) => {
      const score = memberKeys.has(key) ? 1 : found[index]?.score;
      return score === undefined ? [] : [[key, isRelevant(score)] as const];
    }),
  );
}

const lacking = (all: readonly string[], known: readonly string[]): string[] => {
  const excluded = new Set(known);
  return all.filter((key) => !excluded.has(key));
};

/** Every version is scored by the present topic, so a new training cannot look like a change of relevance. */
export async function measurePage(
  ports: Ports,
  linkState: LinkState,
  yardstick?: RelevanceBasis,
): Promise<Readonly<{ rates: Rates; versions: Version[] }>> {
  const { firsts, revisits } = await recentVersions(ports, linkState);
  const read = await mapLimited(firsts, 4, async (visit) => {
    const page = await loadPage(ports.blobs, visit);
    const relevance = page && yardstick && relevanceOf(yardstick.topic, termsOf(page));
    return { time: visit.time, relevance, links: page && [...linksOn(page).keys()] };
  });
  const steps = read.map(({ time, relevance, links }, index) => {
    const before = read[index - 1]?.links;
    return {
      time,
      relevance,
      came: links && before && lacking(links, before),
      went: links && before && lacking(before, links),
    };
  });
  const versions = steps.map(({ came, went, ...version }) => ({
    ...version,
    newLinks: came?.length,
    goneLinks: went?.length,
  }));
  const counts = { revisits, changes: Math.max(0, firsts.length - 1), relevance: read.at(-1)?.relevance };
  if (revisits === 0) return { rates: counts, versions };
  const rates = { ...counts, changeRate: counts.changes / revisits };
  if (read.some(({ links }) => !links)) return { rates, versions };

  const [came, went] = [steps.flatMap((step) => step.came ?? []), steps.flatMap((step) => step.went ?? [])];
  const linkRates = { ...rates, newLinks: came.length / revisits, goneLinks: went.length / revisits };
  if (!yardstick) return { rates: linkRates, versions };

  const moved = [...went, ...came];
  const known = await relevanceOfLinks(ports, linkState.collection.id, yardstick, moved);
  const relevantRate = (keys: readonly string[]): number | undefined =>
    moved.length > 0 && known.size === 0 ? undefined : keys.filter((key) => known.get(key)).length / revisits;
  const classes = read.flatMap(({ relevance }) => (relevance === undefined ? [] : isRelevant(relevance)));
  const flips = classes.filter((relevant, index) => index > 0 && relevant !== classes[index - 1]).length;
  return {
    versions,
    rates: {
      ...linkRates,
      stability: classes.length > 0 ? 1 - flips / revisits : undefined,
      newRelevantLinks: relevantRate(came),
      goneRelevantLinks: relevantRate(went),
      linksScored: moved.length > 0 ? moved.filter((key) => known.has(key)).length / moved.length : undefined,
    },
  };
}
