// Finds the source of which a new file or folder seems to be a later version, as "list (1).csv" is of "list.csv".
import { isLikelyReplaced } from "../../../../app/imports/census.ts";
import { HashedSet } from "../../../../ports/hashed.ts";
import { memoryOf } from "../../memory.ts";
import type { Reading } from "../../reading/merge.ts";
import { type EarlierSource, sourcesOf } from "../../record.ts";
import type { Run } from "./run.ts";

/** Only the latest few are compared, since each must be read whole. */
const MOST_COMPARED = 10;

export async function earlierVersionOf(
  { home, collectionId, input }: Run,
  reading: Reading,
): Promise<EarlierSource | undefined> {
  const alike = (input.url === undefined ? await sourcesOf(home.table, collectionId) : [])
    .filter(({ id, kind, url }) => id !== input.id && kind === input.kind && url === undefined)
    .sort((a, b) => b.addedAt.localeCompare(a.addedAt));
  if (alike.length === 0) return undefined;
  const cited = new HashedSet();
  let count = 0;
  for await (const { page } of reading.pages())
    for (const { url } of page?.links ?? []) if (url && cited.add(url)) count++;
  let closest: EarlierSource | undefined;
  for (const source of alike.slice(0, MOST_COMPARED)) {
    const overlap = { id: source.id, name: source.name, links: 0, shared: 0 };
    for await (const { url, problem } of memoryOf(home, source).addresses.read()) {
      if (problem) continue;
      overlap.links++;
      if (cited.has(url)) overlap.shared++;
    }
    if (overlap.shared > (closest?.shared ?? 0) && isLikelyReplaced(overlap, count)) closest = overlap;
  }
  return closest;
}
