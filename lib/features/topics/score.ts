// Applies a topic to pages that are named by their address, or captured in a WARC file.
import type { Capture } from "../../formats/warc/read.ts";
import { isRelevant } from "../../judge/relevance.ts";
import { readPage } from "../../page/read.ts";
import { titleOf } from "../../pipeline/look.ts";
import type { Home } from "../../settings/home.ts";
import { isSuccess } from "../../web/wire/headers.ts";
import { relevanceOf, type Topic } from "./classifier/model.ts";
import { type Terms, termsOf } from "./classifier/terms.ts";
import { NO_TEXT, sample } from "./samples.ts";

/** A page that could not be read has no score. `reason` says why, or what looks wrong with one that has a score. */
export type ScoreRow = Readonly<{
  url: string;
  relevant: boolean;
  score: number | null;
  title?: string;
  reason?: string;
}>;

const unscored = (url: string, reason: string): ScoreRow => ({ url, relevant: false, score: null, reason });

function scored(topic: Topic, url: string, terms: Terms, title: string | undefined): ScoreRow {
  const score = relevanceOf(topic, terms);
  return score === undefined ? unscored(url, NO_TEXT) : { url, relevant: isRelevant(score), score, title };
}

export async function scoreAddress(home: Home, topic: Topic, url: string): Promise<ScoreRow> {
  const got = await sample(home, url);
  if (got.outcome === "read") return scored(topic, url, got.terms, got.title);
  if (got.outcome === "deferred" || !got.terms) return unscored(url, got.reason);
  return { ...scored(topic, url, got.terms, got.title), reason: got.reason };
}

export async function scoreCapture(topic: Topic, capture: Capture): Promise<ScoreRow> {
  const { url, status, headers, cutShort } = capture;
  if (!isSuccess(capture.status)) return unscored(url, `It was captured with HTTP ${status}.`);
  const body = await capture.body();
  if (!body) return unscored(url, "The file lacks the earlier capture that this one refers to.");
  const page = await readPage(body, { url, contentType: headers["content-type"], cutShort });
  return scored(topic, url, termsOf(page), titleOf(page));
}

/** Of each address, the latest capture that has a page, or else the latest. They must come by address and then by time. */
export async function* latestCaptures(captures: AsyncIterable<Capture>): AsyncGenerator<Capture> {
  let best: Capture | undefined;
  for await (const capture of captures) {
    if (best && best.url !== capture.url) yield best;
    if (best?.url !== capture.url || isSuccess(capture.status) || !isSuccess(best.status)) best = capture;
  }
  if (best) yield best;
}
