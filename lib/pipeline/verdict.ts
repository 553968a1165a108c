// Most visits find a healthy page unchanged. Fetch stores that verdict with the visit, so its row is written only once.
import { isDeepStrictEqual } from "node:util";
import type { Verdict } from "../judge/terms.ts";
import { rowExists, type Table } from "../ports/table.ts";
import { type Judged, type Visit, visits } from "../store/records/visit.ts";

const GOOD: readonly (Verdict | undefined)[] = ["first-visit", "no-change", "normal-change"];

export function withPresumedVerdict(visit: Visit, last: Visit | undefined): Visit {
  const { assessment, fingerprint, lens: watchKey, revision } = visit;
  const isAsBefore = last && last.fingerprint === fingerprint && last.lens === watchKey && last.revision === revision;
  const isGood = assessment.condition === "ok" && fingerprint !== undefined && GOOD.includes(last?.judged?.verdict);
  if (!isAsBefore || !isGood) return visit;
  const judged = { verdict: "no-change", score: 0, condition: "ok", reasons: assessment.reasons } as const;
  return { ...visit, judged, presumed: true };
}

/** Writes the verdict, unless the row has it already. */
export async function saveVerdict(table: Table, visit: Visit, judged: Judged): Promise<void> {
  // The table drops undefined fields, as JSON does.
  if (isDeepStrictEqual(visit.judged, JSON.parse(JSON.stringify(judged)))) return;
  await table.update(visits.key(visit), { set: { judged, presumed: undefined } }, rowExists);
}
