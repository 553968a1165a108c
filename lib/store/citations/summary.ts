// A link's row sums up its citations, so that a visit never has to read them.
import type { Iso } from "../../ports/clock.ts";
import { type Citation, sourceIdOf } from "../records/citation.ts";
import type { CitationSummary, Link } from "../records/link.ts";
import { citingOwnerOf, distinctOwners, givenOwnerOf, type Owned } from "./owners.ts";

/** Every visit records which anchors it found, so their number and length are bounded. */
const MOST_ANCHORS = 20;
const LONGEST_ANCHOR_CHARS = 200;
const MOST_SOURCES = 20;
/** A route, a viewer's setting such as `page=4`, and the top of the page, which every page has. */
const NOT_AN_ANCHOR = /^[/!]|=|^(?:top)?$/i;

export const NOT_CITED: CitationSummary = { count: 0 };

export function citedAnchorsIn(addresses: readonly string[]): string[] {
  // What follows ":~:" is text to highlight.
  const fragments = addresses.map((address) => /#(.*?)(?::~:|$)/s.exec(address)?.[1] ?? "");
  return fragments.filter((fragment) => !NOT_AN_ANCHOR.test(fragment) && fragment.length <= LONGEST_ANCHOR_CHARS);
}

function union(known: readonly string[] = [], more: readonly string[], most: number): string[] | undefined {
  const all = [...new Set([...known, ...more])].slice(0, most);
  return all.length > 0 ? all : undefined;
}

/** The summary once these new citations have joined it. Of a dropped one, only the source is noted. */
export function withCitations(summary: CitationSummary, given: readonly Citation[]): CitationSummary {
  const sources = new Set(given.flatMap(({ source }) => source ?? []));
  const added = given.filter(({ droppedAt }) => !droppedAt);
  return {
    count: summary.count + added.length,
    sourceIds: union(summary.sourceIds, [...sources].map(sourceIdOf), MOST_SOURCES),
    anchors: union(summary.anchors, citedAnchorsIn(added.map(({ cited }) => cited)), MOST_ANCHORS),
    owners: distinctOwners([...(summary.owners ?? []), ...added.map(citingOwnerOf)]),
    hasRecordIds: summary.hasRecordIds || added.some(({ recordId }) => recordId) || undefined,
    earliestAt: [summary.earliestAt ?? [], ...added.map(({ citedAt }) => citedAt ?? [])].flat().sort()[0],
  };
}

export const summaryOf = ({ citationSummary, citations = [] }: Link): CitationSummary =>
  citationSummary ?? withCitations(NOT_CITED, citations);

export const ownedOf = (link: Link): Owned => ({ owner: link.owner, owners: summaryOf(link).owners });

/** A citation that names no owner belongs to the one that a curator has given its link. */
export const ownerOfCitation = (link: Link, citation: Citation): string | undefined =>
  (citingOwnerOf(citation) ?? givenOwnerOf(ownedOf(link)))?.name;

/** False is certain. True is not, for a link with more sources than its summary names. */
export function mayBeCitedBy(link: Link, source: string): boolean {
  const { sourceIds = [] } = summaryOf(link);
  return sourceIds.length === MOST_SOURCES || sourceIds.includes(sourceIdOf(source));
}

/** The earliest date on which anything is known to have cited the link. */
export const citedAtOf = (link: Link): Iso | undefined => summaryOf(link).earliestAt ?? link.citedAt;
