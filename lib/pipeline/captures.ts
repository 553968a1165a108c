// Captures from an archive or a WARC file, seen as visits.
import type { Capture } from "../formats/warc/read.ts";
import { assess } from "../judge/condition/assess.ts";
import { isDenial } from "../judge/condition/denial.ts";
import type { Rules } from "../judge/contract.ts";
import { fingerprintToCompare } from "../judge/observing.ts";
import { needsPage, type State, step } from "../judge/step.ts";
import type { Expectation } from "../judge/terms.ts";
import { normalizeUrl } from "../page/address.ts";
import { type Exchange, headerFacts } from "../page/exchange.ts";
import { hashOf } from "../page/fingerprint.ts";
import type { Focus, Page } from "../page/page.ts";
import { readPage } from "../page/read.ts";
import { iso } from "../ports/clock.ts";
import { guardPassed } from "../ports/errors.ts";
import type { Ports } from "../ports/ports.ts";
import { rowAbsent } from "../ports/table.ts";
import { type Judged, type Visit, visits } from "../store/records/visit.ts";
import { storeSnapshot } from "../store/snapshots.ts";
import type { Watched } from "../store/watched.ts";
import { titleOf } from "./look.ts";
import { judgedOf, observationOf, type Sighting } from "./observe.ts";

export type Sighted = Sighting & Readonly<{ page?: Page; body?: Uint8Array; digest: string; unchanged: boolean }>;

export type Sight = Readonly<{ archive: string; focus?: Focus; expectation?: Expectation }>;

const NO_BODY = "The archive lacks the earlier capture that this one refers to.";

function exchangeOf({ url, status, headers }: Capture): Exchange {
  const target = status >= 300 && status < 400 && headers.location ? normalizeUrl(headers.location, url) : undefined;
  return { url, finalUrl: target ?? url, status, ...headerFacts(headers) };
}

/** Reads and assesses a capture. One that repeats `last` is not read again. */
export async function assessCapture(capture: Capture, last: Sighted | undefined, sight: Sight): Promise<Sighted> {
  const { url, timeMs, digest, cutShort } = capture;
  const time = iso(timeMs);
  const exchange = exchangeOf(capture);
  const { status, finalUrl, contentType } = exchange;
  if (last?.digest === digest && last.exchange.status === status && last.exchange.finalUrl === finalUrl) {
    return { ...last, time, unchanged: true };
  }
  const body = await capture.body();
  const page = body && (await readPage(body, { url, contentType, cutShort, focus: sight.focus }));
  // What a missing body held is unknown, which is no fault of the page's.
  const assessment =
    body || status !== 200
      ? assess(exchange, page, sight.expectation)
      : { condition: "ok" as const, reasons: [NO_BODY] };
  const fingerprint = fingerprintToCompare(exchange, assessment, page);
  return {
    time,
    exchange,
    assessment,
    title: titleOf(page),
    fingerprint,
    denied: isDenial(exchange, assessment, page) || undefined,
    archive: sight.archive,
    page,
    body,
    digest,
    unchanged: false,
  };
}

/** Judges captures that come by address and then by time, with the step that judges live visits. Nothing is stored. */
export async function* judgeCaptures(
  captures: AsyncIterable<Capture>,
  sight: Sight,
  rules: Rules = {},
): AsyncGenerator<Sighted & Readonly<{ judged: Judged }>> {
  let state: State = {};
  let last: Sighted | undefined;
  for await (const capture of captures) {
    if (capture.url !== last?.exchange.url) [state, last] = [{}, undefined];
    last = await assessCapture(capture, last, sight);
    const observation = observationOf(last, undefined, { title: sight.expectation?.title });
    const outcome = step(
      state,
      needsPage(state.track, observation, rules) ? { ...observation, page: last.page } : observation,
      rules,
    );
    state = { track: outcome.track, model: outcome.model ?? state.model };
    yield { ...last, judged: judgedOf(outcome) };
  }
}

/** Adds a capture to a link's history, unless one of that moment is there. Call `relearn` after the last. */
export async function storeCapture(
  { table, blobs }: Ports,
  { link, watchKey }: Watched,
  sighted: Sighted,
): Promise<Visit> {
  const { time, exchange, assessment, title, fingerprint, denied, archive, page, body } = sighted;
  const visit = {
    resourceId: link.id,
    dueAt: time,
    time,
    lens: watchKey,
    exchange,
    assessment,
    title,
    bodyHash: body && hashOf(body),
    fingerprint,
    denied,
    archive,
    cutShort: page?.cutShort,
  };
  if (page && !sighted.unchanged) await storeSnapshot(blobs, visit, page, body);
  await guardPassed(table.put(visits.toRow(visit), rowAbsent));
  return visit;
}
