// Compares the default judge and the reference detectors on labelled captures.
import { setImmediate } from "node:timers/promises";
import type { Capture } from "../../formats/warc/read.ts";
import { ABNORMAL_VERDICTS, groupOf, type Verdict } from "../../judge/terms.ts";
import { judgeCaptures } from "../../pipeline/captures.ts";
import { RefusalError } from "../../ports/errors.ts";
import type { Judged } from "../../store/records/visit.ts";
import { DEFAULT_DETECTOR, DETECTOR_NAMES } from "../reference/names.ts";
import { sketchOf } from "../reference/sketch.ts";
import { type Comparison, comparisonsOf, EXTRACTOR_SETS, type SetResult, trySet } from "./extractors.ts";
import { abnormalAmong, type Labels } from "./labels.ts";
import { type LabelledVisit, type Result, resultOf, tryDetectors } from "./trial.ts";

export type Evaluation = Readonly<{
  pages: number;
  visits: number;
  abnormalVisits: number;
  /** With all six extractors. */
  results: readonly Result[];
  /** Both are empty unless every set of extractors was tried. */
  bySet: readonly SetResult[];
  comparisons: readonly Comparison[];
}>;

export type EvaluationOptions = Readonly<{
  allExtractors?: boolean;
  onProgress?: (what: "captures" | "sets", done: number) => void;
}>;

type Seen = Omit<LabelledVisit, "abnormal"> & Readonly<{ flagged: boolean }>;

/** The default judge's answer. One failed visit may be a bad day, so a failure counts only within an incident. */
function isFlagged({ verdict, condition }: Judged, inIncident: boolean): boolean {
  const group = groupOf(condition);
  if (group === "failed") return inIncident;
  return group === "wrong" || group === "not-cited" || (ABNORMAL_VERDICTS as readonly Verdict[]).includes(verdict);
}

/** Reads each page once, and keeps only its sketch, so that memory does not grow with the size of the pages. */
async function see(captures: AsyncIterable<Capture>, { onProgress }: EvaluationOptions): Promise<Seen[]> {
  const seen: Seen[] = [];
  let last: { url?: string; fingerprint?: string; inIncident?: boolean } = {};
  for await (const { exchange, time, page, fingerprint, judged } of judgeCaptures(captures, {
    archive: "a WARC file",
  })) {
    const { url } = exchange;
    if (url !== last.url) last = { url };
    if (judged.event) last.inIncident = judged.event === "opened" || judged.event === "changed";
    const visit = { url, timeMs: Date.parse(time), flagged: isFlagged(judged, last.inIncident === true) };
    if (!page || fingerprint === undefined) seen.push({ ...visit, page: "absent" });
    else seen.push({ ...visit, page: fingerprint === last.fingerprint ? "unchanged" : sketchOf(page) });
    last.fingerprint = fingerprint ?? last.fingerprint;
    onProgress?.("captures", seen.length);
  }
  return seen;
}

async function tryEverySet(visits: readonly LabelledVisit[], { onProgress }: EvaluationOptions): Promise<SetResult[]> {
  const results: SetResult[] = [];
  for (const [done, extractors] of EXTRACTOR_SETS.entries()) {
    onProgress?.("sets", done);
    // A set can take seconds, during which no progress would be drawn and no signal heard.
    await setImmediate();
    results.push(...trySet(visits, extractors));
  }
  return results;
}

/** `captures` come by address and then by time. */
export async function evaluate(
  captures: AsyncIterable<Capture>,
  labels: Labels,
  options: EvaluationOptions = {},
): Promise<Evaluation> {
  const seen = await see(captures, options);
  if (seen.length === 0) throw new RefusalError("invalid", "There is no capture of a web page in those files.");
  const abnormal = abnormalAmong(seen, labels);
  const visits = seen.map((visit) => ({ ...visit, abnormal: abnormal.has(visit) })).sort((a, b) => a.timeMs - b.timeMs);
  const byDefault = visits.map(({ abnormal, flagged }) => ({ actual: abnormal, predicted: flagged }));
  const bySet = options.allExtractors ? await tryEverySet(visits, options) : [];
  return {
    pages: new Set(visits.map(({ url }) => url)).size,
    visits: visits.length,
    abnormalVisits: abnormal.size,
    results: [resultOf(DEFAULT_DETECTOR, byDefault), ...tryDetectors(visits, DETECTOR_NAMES)],
    bySet,
    comparisons: bySet.length > 0 ? comparisonsOf(bySet) : [],
  };
}
