// Every change to a link's citations commits with its summary, under a guard on the link's revision.
import { untilUncontested } from "../../ports/errors.ts";
import { batches, chunks, groupBy } from "../../ports/many.ts";
import { fieldIs, type Table, type Write } from "../../ports/table.ts";
import { noteLink } from "../catalogue/notes.ts";
import { type Citation, citationIdOf, citations, type Owner, type StoredCitation } from "../records/citation.ts";
import { type CitationSummary, type Link, linkRecords } from "../records/link.ts";
import { citingOwnerOf, distinctOwners, givenOwnerOf } from "./owners.ts";
import { citationsOf, inlineCitationsOf } from "./read.ts";
import { NOT_CITED, ownedOf, summaryOf, withCitations } from "./summary.ts";

export const MOST_CITATION_BYTES = 60_000;
/** So many of the largest citations fit one transaction, together with their link. */
const CITATIONS_PER_TRANSACTION = 50;

/** An owner that the link took from a citation goes when none of its citations has that owner any more. */
function summedUp(link: Link, citationSummary: CitationSummary): Link {
  const { owners } = citationSummary;
  const hasLeft = !givenOwnerOf(ownedOf(link)) && givenOwnerOf({ owner: link.owner, owners });
  const owner = hasLeft ? owners?.[0]?.name : link.owner;
  return { ...link, owner, citations: undefined, citationSummary, revision: link.revision + 1 };
}

export const putLink = (before: Link | undefined, after: Link): Write => ({
  put: linkRecords.toRow(after),
  guard: fieldIs("revision", before?.revision),
});

/** The writes for a link whose citations have changed. The catalogue lists their owners, and nothing else of them. */
export function putCitedLink(before: Link, after: Link): Write[] {
  const hasSameOwners = JSON.stringify(ownedOf(before)) === JSON.stringify(ownedOf(after));
  return hasSameOwners ? [putLink(before, after)] : [putLink(before, after), noteLink(before, after)];
}

/**
 * Gives the citations in a row of format 1 their own rows, and answers with the link as it then is. The link's row
 * changes last, so a move that is cut off changes nothing for readers. Throws `GuardFailedError` if the link is stale.
 */
export async function withCitationRows(table: Table, link: Link): Promise<Link> {
  if (!link.citations) return link;
  const rows = inlineCitationsOf(link);
  const puts = chunks(
    rows.map((row): Write => ({ put: citations.toRow(row) })),
    CITATIONS_PER_TRANSACTION,
  );
  const last = puts.pop() ?? [];
  const linkUnchanged: Write = { check: linkRecords.key(link), guard: fieldIs("revision", link.revision) };
  for (const some of puts) await table.transact([linkUnchanged, ...some]);
  const moved = summedUp(link, withCitations(NOT_CITED, rows));
  await table.transact([putLink(link, moved), ...last]);
  return moved;
}

/** One transaction's worth of citations, and how the link must change with them. */
export type CitingStep = Readonly<{ before: Link; after: Link; writes: readonly Write[] }>;

/** No link of format 1 holds so many, so every later citation is ordered after those that were moved. */
const ORDERS_PER_REVISION = 100_000;

/** What a source may change in a citation that stays the same one. An owner stays until the source names another. */
function asCitedNow(stored: StoredCitation, given: Citation): StoredCitation {
  const { text, sentence, editUrl, isPublic } = given;
  const { owner, ownerEmail } = given.owner || given.ownerEmail ? given : stored;
  return { ...stored, owner, ownerEmail, text, sentence, editUrl, isPublic, droppedAt: undefined };
}

const isAlike = (a: Citation, b: Citation): boolean =>
  (Object.keys({ ...a, ...b }) as (keyof Citation)[]).every((field) => a[field] === b[field]);

/** Only all of a link's citations can say whether one that changes hands was its owner's last. */
async function ownersAfter(
  table: Table,
  link: Link,
  changed: readonly (Citation & { id: string })[],
): Promise<Owner[] | undefined> {
  const changedIds = new Set(changed.map(({ id }) => id));
  let owners = distinctOwners(changed.map(citingOwnerOf));
  for await (const some of batches(citationsOf(table, link), CITATIONS_PER_TRANSACTION))
    owners = distinctOwners([...(owners ?? []), ...some.filter(({ id }) => !changedIds.has(id)).map(citingOwnerOf)]);
  return owners;
}

/**
 * The steps that add the citations that a link lacks, and follow a change of owner or wording in those that it has. The
 * link must have its citations in rows.
 */
export async function citingSteps(table: Table, link: Link, given: readonly Citation[]): Promise<CitingStep[]> {
  const byId = groupBy(given, citationIdOf);
  const ids = [...byId.keys()].map((id) => ({ resourceId: link.id, id }));
  const found = link.revision > 0 ? await citations.getMany(table, ids) : [];
  const known = new Map(found.map((citation) => [citation?.id, citation]));
  const changed = [...byId].flatMap(([id, alike]) => {
    const { owner, ownerEmail } = alike.find((one) => one.owner || one.ownerEmail) ?? {};
    const citation = { ...(alike[0] as Citation), owner, ownerEmail };
    const stored = known.get(id);
    if (!stored) return { ...citation, id };
    const revised = asCitedNow(stored, citation);
    return isAlike(stored, revised) ? [] : revised;
  });
  const isHandedOver = changed.some(({ id, owner, ownerEmail }) => {
    const stored = known.get(id);
    return stored && (stored.owner !== owner || stored.ownerEmail !== ownerEmail);
  });
  const handedOver = isHandedOver && { owners: await ownersAfter(table, link, changed) };
  let after = link;
  return chunks(changed, CITATIONS_PER_TRANSACTION).map((some) => {
    const added = some.filter(({ id }) => !known.has(id) || known.get(id)?.droppedAt);
    const before = after;
    after = summedUp(after, { ...withCitations(summaryOf(after), added), ...handedOver });
    const firstOrder = after.revision * ORDERS_PER_REVISION;
    const rows = some.map((citation, at) => ({ resourceId: link.id, order: firstOrder + at, ...citation }));
    return { before, after, writes: rows.map((row) => ({ put: citations.toRow(row) })) };
  });
}

/**
 * Gives each of a source's citations of a link, dropped ones too, to `revise`. That answers with the same object to keep
 * it, another to change it, or nothing to delete it, and may be asked more than once. Cut off, it can be begun again.
 */
export function reviseCitations(
  table: Table,
  id: string,
  source: string,
  revise: (citation: StoredCitation) => StoredCitation | undefined,
): Promise<void> {
  return untilUncontested(async () => {
    const stored = await linkRecords.get(table, { id });
    if (!stored) return;
    let link = await withCitationRows(table, stored);
    let [final, changesLeft] = [NOT_CITED, 0];
    for await (const citation of citationsOf(table, link, { withDropped: true })) {
      const revised = citation.source === source ? revise(citation) : citation;
      if (revised !== citation) changesLeft++;
      if (revised) final = withCitations(final, [revised]);
    }
    if (changesLeft === 0) return;
    const ofSource = citationsOf(table, link, { source, withDropped: true });
    for await (const some of batches(ofSource, CITATIONS_PER_TRANSACTION)) {
      let { count } = summaryOf(link);
      const writes = some.flatMap((citation): Write[] => {
        const revised = revise(citation);
        if (revised === citation) return [];
        count += Number(revised !== undefined && !revised.droppedAt) - Number(!citation.droppedAt);
        return [revised ? { put: citations.toRow(revised) } : { delete: citations.key(citation) }];
      });
      if (writes.length === 0) continue;
      changesLeft -= writes.length;
      const after = summedUp(link, changesLeft > 0 ? { ...summaryOf(link), count } : final);
      await table.transact([...putCitedLink(link, after), ...writes]);
      link = after;
    }
  });
}

/** Deletes those of a source's citations of a link that are stale. */
export const dropCitations = (
  table: Table,
  id: string,
  source: string,
  isStale: (citation: StoredCitation) => boolean,
): Promise<void> => reviseCitations(table, id, source, (citation) => (isStale(citation) ? undefined : citation));
