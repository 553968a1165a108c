// The second stage: visits a page, and stores the visit and, if the page is new, its snapshot.

import { loadParts } from "../features/list.ts";
import { ASSESSOR_VERSION } from "../judge/condition/assess.ts";
import { fingerprintToCompare } from "../judge/observing.ts";
import type { Page } from "../page/page.ts";
import { iso, MINUTE_MS, SECOND_MS } from "../ports/clock.ts";
import { guardPassed, messageOf } from "../ports/errors.ts";
import type { Received } from "../ports/queue.ts";
import { rowAbsent, type Table } from "../ports/table.ts";
import type { Home } from "../settings/home.ts";
import { heads } from "../store/records/head.ts";
import { type Visit, visits, visitsOf } from "../store/records/visit.ts";
import { parseOrders, type VisitOrder, visitAgain } from "../store/schedule.ts";
import { isShutOut, markUnvisited } from "../store/unvisited.ts";
import { type CollectionReader, collectionReader, loadWatched, type Watched } from "../store/watched.ts";
import type { Deferred } from "../web/contract.ts";
import { withSteadyMove } from "../web/visit/new-address.ts";
import { anchorsSeen, citedFragments } from "./anchors.ts";
import { storeCopy, withCopy } from "./copies.ts";
import { denialSeen } from "./denial.ts";
import { type Look, type LookRequest, look, titleOf } from "./look.ts";
import { type NetworkTally, newTally, saveTally, tallyVisit, unlessIntercepted } from "./outage.ts";
import { withKnownFingerprint } from "./same-file.ts";
import { sharingAnswers } from "./sharing.ts";
import { withPresumedVerdict } from "./verdict.ts";

export type Fetched =
  Readonly<{ outcome: "visited"; visit: Visit; page?: Page }> | Readonly<{ outcome: "unwanted" }> | Deferred;

async function latestVisit(table: Table, resourceId: string): Promise<Visit | undefined> {
  const { items } = await visits.query(table, { ...visitsOf(resourceId), reverse: true, limit: 1 });
  return items[0];
}

/**
 * Whether a stored visit already answers this message, as when the message comes twice or another has caused a visit
 * since.
 */
const satisfies = (visit: Visit | undefined, order: VisitOrder): boolean =>
  visit !== undefined && (visit.dueAt >= order.dueAt || visit.time > order.dueAt);

/** The last visit, if seeing the same bytes again would lead to the same snapshot and the same condition. */
function shortcutFrom(last: Visit | undefined, { watchKey, link }: Watched): Partial<LookRequest> {
  if (!last?.bodyHash || !last.fingerprint || last.lens !== watchKey || last.revision !== link.revision) return {};
  if (last.assessor !== ASSESSOR_VERSION) return {};
  if (last.fleeting || last.rendered || last.exchange.registry) return {};
  if (!last.anchors && citedFragments(link).length > 0) return {};
  return { previous: { exchange: last.exchange, bodyHash: last.bodyHash }, previousAssessment: last.assessment };
}

/**
 * A visit to such a link can do no more than raise a suspicion. Every later one is made for real until the link is well
 * again, so what is inferred from its host neither confirms an incident nor hides a recovery.
 */
async function hasNoProblem(table: Table, last: Visit | undefined): Promise<boolean> {
  if (!last) return true;
  const { cursor, track } = (await heads.get(table, last)) ?? {};
  return !last.exchange.failure && cursor === last.dueAt && !track?.suspicion && !track?.incident;
}

function visitOf(seen: Look, watched: Watched, times: Pick<Visit, "dueAt" | "time">, last: Visit | undefined): Visit {
  const { exchange, assessment, page, bodyHash } = seen;
  const { link, watchKey } = watched;
  const same = seen.unchanged ? last : undefined;
  return {
    resourceId: link.id,
    ...times,
    lens: watchKey,
    revision: link.revision,
    exchange: withSteadyMove(exchange, last?.exchange),
    assessment,
    assessor: ASSESSOR_VERSION,
    bodyHash,
    title: same?.title ?? titleOf(page),
    fingerprint: same?.fingerprint ?? fingerprintToCompare(exchange, assessment, page),
    cutShort: same?.cutShort ?? page?.cutShort,
    rendered: seen.rendered,
    fleeting: !seen.mayKeepCopy || undefined,
  };
}

/** A pause is checked again here, because the link's message may have been queued long before it. */
const isPaused = ({ link, collection }: Watched): boolean => Boolean(link.paused || collection.paused);

export type FetchOptions = Readonly<{
  patienceMs: number;
  tally: NetworkTally;
  signal?: AbortSignal;
  readCollection?: CollectionReader;
}>;

export async function fetchVisit(home: Home, order: VisitOrder, options: FetchOptions): Promise<Fetched> {
  const { table, clock } = home;
  const [watched, last] = await Promise.all([
    loadWatched(table, order.resourceId, options.readCollection),
    latestVisit(table, order.resourceId),
  ]);
  if (!watched || isPaused(watched) || satisfies(last, order)) return { outcome: "unwanted" };

  const { link, collection, focus } = watched;
  const seen = await look(home.web, {
    url: link.url,
    ignoreRobots: collection.ignoreRobots,
    focus,
    expectation: { title: link.title },
    ...shortcutFrom(last, watched),
    patienceMs: options.patienceMs,
    signal: options.signal,
    // Another process may have made this visit while we waited for the host.
    stillWanted: async () => !satisfies(await latestVisit(table, link.id), order),
    mayInferTimeout: () => hasNoProblem(table, last),
  });
  if (seen.outcome === "deferred") return defer(home, order, seen);

  const { patienceMs, signal } = options;
  const times = { dueAt: order.dueAt, time: iso(clock.nowMs()) };
  const made = await unlessIntercepted(table, {
    ...(await withKnownFingerprint(home, visitOf(seen, watched, times, last), last)),
    anchors: await anchorsSeen(seen, link, last),
    denied: await denialSeen(home, seen, last, { ignoreRobots: collection.ignoreRobots, patienceMs, signal }),
  });
  const visit = withPresumedVerdict(withCopy(made, last, seen), last);
  await storeCopy(home, visit, last, seen);
  if (!(await guardPassed(table.put(visits.toRow(visit), rowAbsent)))) return { outcome: "unwanted" };
  tallyVisit(options.tally, visit, last);
  await followUp(home, { watched, visit, seen, patienceMs, signal });
  return { outcome: "visited", visit, page: seen.page };
}

export type StoredVisit = Readonly<{ watched: Watched; visit: Visit; seen: Look }> &
  Pick<FetchOptions, "patienceMs" | "signal">;

/** A feature's work on a visit that has just been stored. It has no bearing on the verdict, and is not tried again. */
export type AfterFetch = (home: Home, stored: StoredVisit) => Promise<void>;

let followers: Promise<Readonly<{ afterFetch: AfterFetch }>[]> | undefined;

async function followUp(home: Home, stored: StoredVisit): Promise<void> {
  followers ??= loadParts("afterFetch");
  for (const { afterFetch } of await followers) {
    await afterFetch(home, stored).catch((error) =>
      home.log.warn(`The work that follows a visit to ${stored.visit.exchange.url} failed: ${messageOf(error)}`),
    );
  }
}

/** The link becomes due again. A message is never sent from here, since Lambda would take that for a loop. */
async function defer(home: Home, order: VisitOrder, deferred: Deferred): Promise<Fetched> {
  const { table, clock } = home;
  if (deferred.cause === "unwanted") return { outcome: "unwanted" };
  if (deferred.cause === "left-alone") await markUnvisited(home, order.resourceId, "disallowed");
  else {
    if (deferred.cause === "slowed" && isShutOut(deferred.untilMs, clock.nowMs()))
      await markUnvisited(home, order.resourceId, "blocked");
    const atMs = Math.max(deferred.untilMs, clock.nowMs() + MINUTE_MS, Date.parse(order.dueAt) + MINUTE_MS);
    await visitAgain(table, order, atMs, deferred.cause === "busy");
  }
  return deferred;
}

/** The home through which to make these visits to one address, one after another. */
export const homeForVisits = <H extends Home>(home: H, orders: readonly unknown[]): H =>
  orders.length > 1 ? { ...home, web: sharingAnswers(home.web) } : home;

/** One collection's failure does not keep the others from their visits. It is thrown once they are made. */
async function fetchTogether(
  home: Home,
  orders: readonly VisitOrder[],
  options: FetchOptions,
  fetchOne: typeof fetchVisit,
): Promise<void> {
  const shared = homeForVisits(home, orders);
  const failures: unknown[] = [];
  for (const order of orders) {
    await fetchOne(shared, order, options).catch((error) => failures.push(error));
  }
  if (failures.length > 0) throw failures[0];
}

/** Slots keep a host's visits apart, so a wait longer than one of them is not worth paying for. */
const LAMBDA_PATIENCE_MS = 4 * SECOND_MS;

/** Fetches a batch side by side. `signal` puts off what is not done. Answers with the ids of the messages that should come again. */
export async function fetchVisits(
  home: Home,
  messages: readonly Received[],
  signal?: AbortSignal,
  fetchOne = fetchVisit,
): Promise<string[]> {
  const tally = newTally();
  const options = { patienceMs: LAMBDA_PATIENCE_MS, tally, signal, readCollection: collectionReader(home.table) };
  const failed = await Promise.all(
    messages.map(async ({ id, body }) => {
      try {
        await fetchTogether(home, parseOrders(body), options, fetchOne);
        return [];
      } catch (error) {
        home.log.error(`A visit failed and will be tried again: ${messageOf(error)}`, { messageId: id, error });
        return [id];
      }
    }),
  );
  // The visits are stored. Failing the batch over its tidying up would only send them round again.
  for (const tidied of await Promise.allSettled([home.web.release(), saveTally(home, tally)])) {
    if (tidied.status === "rejected") home.log.warn(`Tidying up after a batch failed: ${messageOf(tidied.reason)}`);
  }
  return failed.flat();
}
