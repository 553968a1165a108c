// Which of an archive's copies are worth fetching.
import { range } from "../../stats/descriptive.ts";

type Timed = Readonly<{ timeMs: number }>;

/**
 * At most `most` of the copies, which come oldest first. Half are the latest in an unbroken run, since a habit shows in
 * neighbouring copies. The two around `citedMs` are kept, and the rest are spread evenly over the earlier time.
 */
export function sampleOf<T extends Timed>(copies: readonly T[], most: number, citedMs = Number.NEGATIVE_INFINITY): T[] {
  if (copies.length <= most) return [...copies];
  const runStart = copies.length - Math.ceil(most / 2);
  const lastBy = (timeMs: number): number => copies.findLastIndex((copy) => copy.timeMs <= timeMs);
  const cited = lastBy(citedMs);
  const chosen = new Set([...(cited < 0 ? [] : [cited, cited + 1]), ...range(copies.length).slice(runStart).reverse()]);
  const [firstMs = 0, endMs = 0] = [copies[0]?.timeMs, copies[runStart]?.timeMs];
  const steps = Math.max(0, most - chosen.size);
  for (const step of range(steps)) chosen.add(lastBy(firstMs + ((endMs - firstMs) * step) / steps));
  // Gaps in the archive make several of the chosen times fall on one copy. The run of latest copies is lengthened to
  // use the places left over.
  for (let at = runStart - 1; chosen.size < most; at--) chosen.add(at);
  const kept = new Set([...chosen].slice(0, most));
  return copies.filter((_, at) => kept.has(at));
}
