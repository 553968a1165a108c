// The pipeline of Bogen, Furuta and Shipman (2012), one version of a page at a time:
// extractors → rare keys dropped → PCA → filter → standardized error.

import { deflateSync, inflateSync } from "node:zlib";
import type { Reading } from "../../judge/feedback.ts";
import { PAPER_EXTRACTORS } from "../../page/features.ts";
import { FORMAT, refuseNewerFormat } from "../../ports/records.ts";
import { mean } from "../../stats/descriptive.ts";
import { cosine } from "../../stats/sparse.ts";
import { standardScore } from "../stats/outliers.ts";
import { principalComponents } from "../stats/pca.ts";
import { type Filter, FORECASTS } from "./filters.ts";
import { type PaperExtractor, productsOfCommonKeys, type Sketch, vectorOf } from "./sketch.ts";

export type Setup = Readonly<{ extractors?: readonly PaperExtractor[]; filter?: Filter }>;

/** What is remembered of one page. The lists run from old to new. */
export type Track = Readonly<{ first: Sketch; recent: readonly Sketch[]; errors: readonly number[] }>;

/** The axes turn with each new version, so they are found afresh, and the filter rerun, over this many. */
const MOST_VERSIONS = 12;
const COMPONENTS = 3;
/** A key is rare unless it is in this many of those versions. */
const LEAST_VERSIONS = 2;
const MOST_ERRORS = 40;
/** Fewer errors than this have no spread worth dividing by. */
const LEAST_ERRORS = 4;

/** Four digits are plenty, and keep what is stored short. */
const rounded = (value: number): number => Number(value.toPrecision(4));

/** Takes in a version that differs from the one before. A page's first version gives no reading. */
export function stepPipeline(
  track: Track | undefined,
  sketch: Sketch,
  { extractors = PAPER_EXTRACTORS, filter = "kalman" }: Setup = {},
): Readonly<{ track: Track; reading?: Reading }> {
  if (!track) return { track: { first: sketch, recent: [sketch], errors: [] } };
  const recent = [...track.recent, sketch].slice(-MOST_VERSIONS);
  const vectors = recent.map((version) => vectorOf(version, extractors));
  const misses = principalComponents(productsOfCommonKeys(vectors, LEAST_VERSIONS), COMPONENTS).map((series) =>
    Math.abs((series.at(-1) ?? 0) - FORECASTS[filter](series.slice(0, -1))),
  );
  const error = rounded(Math.hypot(...misses));
  const errors = [...track.errors, error].slice(-MOST_ERRORS);

  const settled = track.errors.length >= LEAST_ERRORS;
  const usualError = settled ? mean(track.errors) : 0;
  const [previous = new Map(), latest = new Map()] = vectors.slice(-2);
  const reading: Reading = {
    standardized: settled ? rounded(standardScore(error, track.errors)) : 0,
    components: misses.map((miss) => (usualError > 0 ? rounded(miss / usualError) : 0)),
    errors: settled ? errors : [],
    cosineToFirst: rounded(cosine(latest, vectorOf(track.first, extractors))),
    cosineToPrevious: rounded(cosine(latest, previous)),
  };
  return { track: { first: track.first, recent, errors }, reading };
}

export const encodeTrack = (track: Track): Uint8Array => deflateSync(JSON.stringify({ v: FORMAT, ...track }));

export function decodeTrack(bytes: Uint8Array): Track {
  const { v, ...track } = JSON.parse(inflateSync(bytes).toString()) as Track & { v: number };
  refuseNewerFormat(v, "This page's model");
  return track;
}
