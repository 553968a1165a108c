import { observeDates, type Version } from "./observed.ts";
import type { DatedPassage } from "./passage.ts";

/** Dates the passages of the first of `versions`, which come newest first: by the others, or by inference if there are none. */
export async function datePassages(versions: AsyncIterable<Version>): Promise<DatedPassage[] | undefined> {
  const rest = versions[Symbol.asyncIterator]();
  const latest = await rest.next();
  if (latest.done) return undefined;
  const previous = await rest.next();
  if (previous.done) return (await import("./inferred.ts")).inferDates(latest.value);
  async function* earlier(): AsyncGenerator<Version> {
    for (let next = previous; !next.done; next = await rest.next()) yield next.value;
  }
  return observeDates(latest.value, earlier());
}
