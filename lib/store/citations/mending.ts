// What is wrong at a place that cites a link, as its owner and its readers need to know it.
import type { Problem } from "../../judge/terms.ts";
import type { Iso } from "../../ports/clock.ts";
import { chunks, collect, mapLimited } from "../../ports/many.ts";
import type { Ports } from "../../ports/ports.ts";
import type { Table } from "../../ports/table.ts";
import { listedIncident } from "../catalogue/entry.ts";
import { addressKeyOf } from "../catalogue/lists.ts";
import { batchesOf, type LinkBatch } from "../catalogue/read.ts";
import { type Harm, harmNowOf, harmOf } from "../harm.ts";
import { findByUrls } from "../memberships.ts";
import type { Citation } from "../records/citation.ts";
import { INCIDENT_PREFIX, type Incident, incidents } from "../records/incident.ts";
import { type Link, linkPk, linkRecords } from "../records/link.ts";
import { isConfirmedIncident } from "../status.ts";
import { asReplaced, citedUrlsOf, newAddressFor } from "./state.ts";
import { citedAnchorsIn } from "./summary.ts";

/** A link with every incident that it has had, oldest first. `successor` has those of the link that it was merged into. */
export type LinkHistory = Readonly<{ link: Link; incidents: readonly Incident[]; successor?: readonly Incident[] }>;

async function incidentsOf(table: Table, id: string): Promise<Incident[]> {
  const found = await collect(incidents.all(table, { pk: linkPk(id), prefix: INCIDENT_PREFIX }));
  return found.sort((a, b) => (a.openedAt < b.openedAt ? -1 : 1));
}

/** A link that has been removed is left out. */
export async function historiesOf(table: Table, ids: readonly string[]): Promise<LinkHistory[]> {
  const links = await linkRecords.getMany(
    table,
    ids.map((id) => ({ id })),
  );
  return mapLimited(
    links.filter((link) => link !== undefined),
    16,
    async (link) => {
      const [holder] = link.mergedInto ? await findByUrls(table, link.collectionId, [link.mergedInto.url]) : [];
      const successor = holder === undefined ? undefined : await incidentsOf(table, holder);
      return { link, incidents: await incidentsOf(table, link.id), successor };
    },
  );
}

const ENTRIES_AT_A_TIME = 2000;
const LINKS_AT_A_TIME = 100;

/**
 * The links whose citations may need mending. The catalogue says which they are, so no row of any other link is read.
 * `last` is for a job's checkpoint.
 */
export async function* troubledLinks(
  ports: Ports,
  collectionId: string,
  after?: string,
): AsyncGenerator<Omit<LinkBatch, "some"> & Readonly<{ some: LinkHistory[] }>> {
  for await (const { some, last, progress } of batchesOf(ports, collectionId, ENTRIES_AT_A_TIME, { after })) {
    const troubled = some.filter(({ isReaddressed, standing }) => isReaddressed || standing?.incident);
    for (const entries of chunks(troubled, LINKS_AT_A_TIME)) {
      const ids = entries.map(({ id }) => id);
      yield { some: await historiesOf(ports.table, ids), last: addressKeyOf(entries.at(-1) ?? some[0]), progress };
    }
    yield { some: [], last, progress };
  }
}

/** With `newUrl`, the place should cite that. Without, it leads its readers wrong, and no better address is known. */
export type Mending = Readonly<{ newUrl?: string; problem?: Problem; harm?: Harm; since?: Iso }>;

/** Undefined if the place needs nothing done to it. */
export function mendingOf(history: LinkHistory, citation: Citation, nowMs: number): Mending | undefined {
  const { link, incidents, successor = incidents } = history;
  if (citation.droppedAt) return undefined;
  const open = successor.findLast((incident) => !incident.closedAt && isConfirmedIncident(incident));
  const isSpared = open?.problem === "missing-anchor" && citedAnchorsIn([citation.cited]).length === 0;
  const harm = isSpared ? undefined : harmNowOf(listedIncident(open), nowMs);
  const present = open && harm && { problem: open.problem, harm, since: open.since };
  const newUrl = newAddressFor(link, citation);
  if (newUrl === undefined) return present;

  const cited = citedUrlsOf(citation);
  const left = incidents.findLast(({ resolution, url }) => resolution === "replaced" && cited.includes(url));
  const former = left && { problem: left.problem, harm: harmOf({ ...left, confirmed: true }), since: left.since };
  if (!present) return { ...former, newUrl };
  // The replacement has broken too, so it is not offered. An old address that had no problem may well still work.
  return cited.includes(asReplaced(link).url) ? present : former;
}
