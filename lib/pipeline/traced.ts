import type { Key } from "../ports/table.ts";
import type { Home } from "../settings/home.ts";
import { traceCanary, traceFailure } from "../store/canary.ts";
import { visitIdOfKey } from "../store/records/visit.ts";
import { analyze } from "./analyze.ts";

/** The analyze stage as the table's stream wakes it, which notes the passing of the doctor's canary. */
export async function analyzeTraced(home: Home, key: Key): Promise<void> {
  const { resourceId } = visitIdOfKey(key);
  await traceCanary(home, resourceId, "stream");
  try {
    await analyze(home, key);
  } catch (error) {
    await traceFailure(home, resourceId, error);
    throw error;
  }
  await traceCanary(home, resourceId, "analyze");
}
