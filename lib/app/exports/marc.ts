// The kept MARC records that have a fix, each whole and with its new addresses.
import type { MarcRecord } from "../../formats/links/entry.ts";
import { correctedRecord } from "../../formats/links/marc-correction.ts";
import type { Blobs } from "../../ports/blobs.ts";
import { RefusalError } from "../../ports/errors.ts";
import { HashedSet } from "../../ports/hashed.ts";
import { idFrom } from "../../ports/ids.ts";
import { grouped } from "../../stats/figures.ts";
import { editionsOf, type KeptEdition, recordsOf } from "../../store/marc-records.ts";
import type { ChangeRow } from "./changes.ts";
import { describeLosses, type Losses, MOST_LOST_NAMED } from "./losses.ts";

/** How many pages of which editions have been written. */
export type Corrected = Readonly<{ editions: string; pages: number }>;

/** The new address for each old one, by the list that cites it. */
type Fixes = Map<string, Map<string, string>>;

/** A record must get all its fixes at once, so they are held together. So many take about 100 MB. */
const MOST_FIXES = 250_000;

async function fixesIn(
  rows: AsyncIterable<ChangeRow>,
  editions: readonly KeptEdition[],
  unkept: Set<string>,
): Promise<Fixes> {
  const fixes: Fixes = new Map(editions.map(({ source }) => [source, new Map()]));
  let count = 0;
  for await (const { source, oldUrl, newUrl } of rows) {
    const ofList = fixes.get(source ?? "");
    if (!ofList) unkept.add(source ?? "");
    else if (!ofList.has(oldUrl) && ++count > MOST_FIXES) {
      const remedy = "Export some with a filter, load them, and import the catalogue again before you export the rest.";
      throw new RefusalError("too-large", `More than ${grouped(MOST_FIXES)} addresses have a fix. ${remedy}`);
    }
    ofList?.set(oldUrl, newUrl);
  }
  return fixes;
}

/** Two catalogues may use one number, but hardly for one title. */
const identityOf = ({ recordId, title, cited }: MarcRecord): string => JSON.stringify([recordId ?? cited, title]);

/** Each page of kept records, less those of which a later edition has a newer copy. Loading an old one would undo edits. */
async function* latestRecords(
  blobs: Blobs,
  editions: readonly KeptEdition[],
): AsyncGenerator<Readonly<{ source: string; all: readonly MarcRecord[]; isLatest(record: MarcRecord): boolean }>> {
  const later: HashedSet[] = [];
  const isLatest = (record: MarcRecord): boolean => !later.some((some) => some.has(identityOf(record)));
  for (const edition of editions) {
    const own = new HashedSet();
    for (let page = 0; page < edition.pages; page++) {
      const all = await recordsOf(blobs, edition, page);
      if (!all) throw new RefusalError("conflict", "A list was imported during the export. Start the export again.");
      if (edition !== editions.at(-1)) for (const record of all) own.add(identityOf(record));
      yield { source: edition.source, all, isLatest };
    }
    later.push(own);
  }
}

/**
 * Writes one part for each page of records, under `keyOf` its number. Pages that `from` covers are read again, since
 * the counts and the newer copies are known only from them, but are not written again.
 */
export async function* correctRecords(
  blobs: Blobs,
  collectionId: string,
  rows: AsyncIterable<ChangeRow>,
  keyOf: (part: number) => string,
  from?: Corrected,
): AsyncGenerator<Corrected, Losses & Readonly<{ rows: number; parts: number }>> {
  const [editions, unkept] = [await editionsOf(blobs, collectionId), new Set<string>()];
  const fixes = await fixesIn(rows, editions, unkept);
  const hasFixes = [...fixes.values()].some(({ size }) => size > 0);
  const digest = idFrom(JSON.stringify(editions));
  const written = from?.editions === digest ? from.pages : 0;
  const unwritableExamples: string[] = [];
  let [parts, count, unwritable] = [0, 0, 0];
  for await (const { source, all, isLatest } of latestRecords(blobs, hasFixes ? editions : [])) {
    const ofList = fixes.get(source) ?? new Map<string, string>();
    const corrected = all.flatMap((record) => {
      if (!record.cited.some((cited) => ofList.has(cited)) || !isLatest(record)) return [];
      const bytes = record.binary && correctedRecord(record.binary, (cited) => ofList.get(cited));
      if (!bytes && unwritable++ < MOST_LOST_NAMED)
        unwritableExamples.push((record.recordId ?? record.title).slice(0, 100));
      return bytes || [];
    });
    count += corrected.length;
    if (++parts <= written) continue;
    await blobs.put(keyOf(parts - 1), Buffer.concat(corrected));
    yield { editions: digest, pages: parts };
  }
  const losses = {
    ...(unwritable > 0 && { unwritable, unwritableExamples }),
    ...(unkept.size > 0 && { unkeptLists: [...unkept].slice(0, MOST_LOST_NAMED) }),
  };
  if (count === 0 && unkept.size > 0)
    throw new RefusalError("conflict", `There is no record to export. ${describeLosses(losses)}`);
  return { rows: count, parts, ...losses };
}
