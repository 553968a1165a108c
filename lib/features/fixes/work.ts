// What fixing and undoing have in common: what they work with, and how they survive a source that refuses.
import { RefusalError } from "../../ports/errors.ts";
import type { Home } from "../../settings/home.ts";
import type { Collection } from "../../store/records/collection.ts";
import { ServiceBusyError, ServiceError } from "../../web/contract.ts";
import type { Destinations } from "./destinations.ts";
import type { Result } from "./rows.ts";
import { EditedMeanwhile, NotWritable } from "./writers/writer.ts";

const MOST_SILENCES = 3;

export type Work = Readonly<{
  home: Home;
  collection: Collection;
  destinations: Destinations;
  by: string;
  dryRun?: boolean;
  /** The keys of the sources whose pages are no longer as they were last read. */
  stale: Set<string>;
  /** What went wrong with each source, once or several times in a row. */
  troubles: Map<string, Readonly<{ reason: string; times: number }>>;
}>;

/**
 * Answers with what `attempt` does, or with why the page could not be dealt with. A source that rejects the credential
 * or keeps failing is not asked again, since many wrong passwords lock an account.
 */
export async function unlessRefused(
  { troubles, stale }: Work,
  source: string,
  attempt: () => Promise<Result | undefined>,
): Promise<Result | undefined> {
  const { reason, times = 0 } = troubles.get(source) ?? {};
  if (times >= MOST_SILENCES) return { outcome: "failed", reason };
  troubles.delete(source);
  try {
    return await attempt();
  } catch (error) {
    if (error instanceof NotWritable) return { outcome: "by-hand", reason: error.message };
    if (error instanceof EditedMeanwhile) {
      stale.add(source);
      return { outcome: "skipped", reason: error.message };
    }
    if (error instanceof ServiceBusyError || !(error instanceof ServiceError || error instanceof RefusalError))
      throw error;
    if (error instanceof ServiceError) troubles.set(source, { reason: error.message, times: times + 1 });
    else if (error.kind === "unauthorized") troubles.set(source, { reason: error.message, times: MOST_SILENCES });
    return { outcome: "failed", reason: error.message };
  }
}
