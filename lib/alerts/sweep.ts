// Turns the alerts that wait into deliveries, which outbox.ts then sends.
//
// The work is done in rounds. A round first stores a plan of what is ready to leave, so that any number of sweeps,
// killed at any moment, make the same messages. One guarded write decides whose plan counts. Whoever finds a round
// unfinished finishes it, so there is no lock to wait for.
import { SCRATCH } from "../ports/blobs.ts";
import { DAY_MS, HOUR_MS, iso } from "../ports/clock.ts";
import { guardPassed } from "../ports/errors.ts";
import { idFrom, newId } from "../ports/ids.ts";
import { chunks, groupBy } from "../ports/many.ts";
import { recordType } from "../ports/records.ts";
import { fieldIs, type Guard, type Key } from "../ports/table.ts";
import type { Home } from "../settings/home.ts";
import { packJson, unpackJson } from "../store/packing.ts";
import { alerts, PENDING_ALERTS_PKS } from "../store/records/alert.ts";
import { type Collection, collections, isCanary } from "../store/records/collection.ts";
import {
  type Bulletin,
  type Delivery,
  DIGESTS_PK,
  type DigestPartId,
  deliveries,
  digestParts,
} from "../store/records/delivery.ts";
import { type DigestCadence, subscriptions } from "../store/records/subscription.ts";
import { addToDigest, composeBulletin } from "./bulletin.ts";
import { type Group, type Pending, readyGroups, summaryOfAlert } from "./grouping.ts";
import { type Pace, post, sendDue } from "./outbox.ts";
import { audiencesOf, subscriber } from "./recipients.ts";
import { subscriptionsOf } from "./subscribers.ts";

/** Twice the largest import. Any more wait for the next round. */
const MOST_ALERTS_A_ROUND = 200_000;
const DELETED_AT_ONCE = 1000;
/** Before the working day in Europe and the Americas. */
const DIGEST_HOUR_UTC = 7;
/** 5 January 1970. */
const A_MONDAY_MS = 4 * DAY_MS;

/** The parts that are due to one subscriber. */
type Digest = Readonly<{ collectionId: string; subscriptionId: string; parts: readonly DigestPartId[] }>;

type Plan = Readonly<{ atMs: number; groups: readonly Group[]; digests: readonly Digest[] }>;

/** The latest round. `step` counts the steps of its plan that are done, and is absent once they all are. */
type Round = Readonly<{ id: string; step?: number }>;

const rounds = recordType<Round, object>(() => ({ pk: "notify", sk: "round" }));

/** A plan that goes missing costs at worst a repeated message, since alerts are deleted last. */
const planKey = (id: string): string => `${SCRATCH}notify/${id}`;

type Run = Pace & Readonly<{ posted: Key[] }>;

export type SweepOptions = Readonly<{
  /** No sweep follows soon, so alerts are sent at once instead of waiting to be grouped. Digests keep their times. */
  final?: boolean;
  /** The clock's time after which nothing more is started. A message under way may take half a minute more. */
  deadlineMs?: number;
}>;

export type SweepSummary = Readonly<{
  sent: readonly Delivery[];
  /** Those with a `dueAt` will be tried again. */
  failed: readonly Delivery[];
  /** How many alerts wait for a later sweep, because their group may still grow. */
  held: number;
  /** How many alerts it took up, whoever they went to. */
  alerts: number;
}>;

/** Sends the alerts, digests and retries that are due. Several may run at once, and any may be killed. */
export async function sweepAlerts(home: Home, options: SweepOptions = {}): Promise<SweepSummary> {
  const { final = false, deadlineMs = Number.POSITIVE_INFINITY } = options;
  const pace: Pace = { final, hasTime: () => home.clock.nowMs() < deadlineMs };
  const { posted, held, alerts } = await postRound(home, pace);
  const tried = await sendDue(home, posted, pace);
  return {
    sent: tried.filter(({ state }) => state === "sent"),
    failed: tried.filter(({ state }) => state === "failed" || state === "waiting"),
    held,
    alerts,
  };
}

/** Posts deliveries for all that is ready, and says how many alerts were held back. */
async function postRound(home: Home, pace: Pace): Promise<Readonly<{ posted: Key[]; held: number; alerts: number }>> {
  const run: Run = { ...pace, posted: [] };
  let alerts = 0;
  while (pace.hasTime()) {
    const last = await rounds.get(home.table, {});
    if (last?.step !== undefined && !(await finish(home, last, await readPlan(home, last.id), run))) break;
    const atMs = home.clock.nowMs();
    const pending = await pendingAlerts(home);
    const groups = readyGroups(pending, atMs, pace.final);
    const plan: Plan = { atMs, groups, digests: await dueDigests(home, atMs) };
    const held = groups.reduce((left, { slips: summaries }) => left - summaries.length, pending.length);
    if (groups.length + plan.digests.length === 0) return { posted: run.posted, held, alerts };
    const round = { id: newId(), step: 0 };
    await home.blobs.put(planKey(round.id), await packJson(plan));
    if (await guardPassed(home.table.put(rounds.toRow(round), fieldIs("id", last?.id)))) {
      await finish(home, round, plan, run);
      for (const { kind, slips } of groups) alerts += kind === "notice" ? 0 : slips.length;
      if (pending.length < MOST_ALERTS_A_ROUND) return { posted: run.posted, held, alerts };
    } else await home.blobs.deleteMany([planKey(round.id)]);
  }
  return { posted: run.posted, held: 0, alerts };
}

async function pendingAlerts({ table }: Home): Promise<Pending[]> {
  const pending: Pending[] = [];
  for (const pk of PENDING_ALERTS_PKS) {
    for await (const alert of alerts.all(table, { pk })) {
      const { collectionId, incidentId, since, raisedAt, fromTheStart } = alert;
      pending.push({ ...summaryOfAlert(alert), collectionId, incidentId, since, raisedAt, fromTheStart });
      if (pending.length === MOST_ALERTS_A_ROUND) return pending;
    }
  }
  return pending;
}

async function dueDigests({ table }: Home, nowMs: number): Promise<Digest[]> {
  const parts = [];
  for await (const { bulletin, ...part } of digestParts.all(table, { pk: DIGESTS_PK, to: iso(nowMs + 1) }))
    parts.push({ ...part, collectionId: bulletin.collection.id });
  return [...groupBy(parts, (part) => part.subscriptionId).values()].flatMap((same) =>
    same[0] ? { collectionId: same[0].collectionId, subscriptionId: same[0].subscriptionId, parts: same } : [],
  );
}

async function readPlan({ blobs }: Home, id: string): Promise<Plan> {
  const bytes = await blobs.get(planKey(id));
  return bytes ? unpackJson<Plan>(bytes) : { atMs: 0, groups: [], digests: [] };
}

const stillAt = (id: string, step: number): Guard => ({
  all: [fieldIs("id", id), { field: "step", op: "le", value: step }],
});

/** False when time ran out first. */
async function finish(home: Home, { id, step: from = 0 }: Round, plan: Plan, run: Run): Promise<boolean> {
  for (const [step, work] of stepsOf(home, id, plan).entries()) {
    if (step < from) continue;
    if (!run.hasTime()) return false;
    run.posted.push(...(await work()));
    await guardPassed(home.table.put(rounds.toRow({ id, step: step + 1 }), stillAt(id, step)));
  }
  await guardPassed(home.table.put(rounds.toRow({ id }), fieldIs("id", id)));
  await home.blobs.deleteMany([planKey(id)]);
  return true;
}

/** Each step may be done twice. It answers with the deliveries that it posted. */
function stepsOf(home: Home, id: string, { groups, digests, atMs }: Plan): (() => Promise<Key[]>)[] {
  const spent = [
    ...groups.flatMap(({ slips: summaries }) => summaries.map(alerts.key)),
    ...digests.flatMap(({ parts }) => parts.map(digestParts.key)),
  ];
  return [
    ...groups.map((group, place) => () => addressGroup(home, group, `${id}#${place}`, atMs)),
    ...digests.map((digest) => () => addressDigest(home, digest, id)),
    ...chunks(spent, DELETED_AT_ONCE).map((keys) => () => home.table.deleteMany(keys).then(() => [])),
  ];
}

/** `stamp` names the group for good. Answers with the keys of its deliveries. */
async function addressGroup(home: Home, group: Group, stamp: string, atMs: number): Promise<Key[]> {
  const { kind, collectionId } = group;
  const collection = await livingCollection(home, collectionId);
  if (!collection) return [];
  const active = (await subscriptionsOf(home, collectionId)).filter(({ disabled }) => !disabled);
  const whole = await composeBulletin(home.table, { kind, collection }, group.slips);
  const posted: Key[] = [];
  for (const { to, cadence, owner, slips: summaries } of audiencesOf(home, group.slips, active)) {
    const bulletin =
      summaries.length === group.slips.length && owner === undefined
        ? whole
        : await composeBulletin(home.table, { kind, collection, owner }, summaries);
    if (!bulletin) continue;
    const { subscriptionId, channel } = to;
    const id = idFrom(stamp, subscriptionId ?? channel);
    if (subscriptionId && cadence !== "at-once")
      await home.table.put(
        digestParts.toRow({ id, subscriptionId, bulletin, dueAt: iso(nextDigestMs(cadence, atMs)) }),
      );
    else posted.push(deliveries.key(await post(home, { ...to, id, collectionId, content: bulletin })));
  }
  return posted;
}

async function addressDigest(home: Home, digest: Digest, stamp: string): Promise<Key[]> {
  const { collectionId, subscriptionId } = digest;
  const subscription = await subscriptions.get(home.table, { collectionId, id: subscriptionId });
  if (!subscription || !(await livingCollection(home, collectionId))) return [];
  let content: Bulletin | undefined;
  for (const partId of digest.parts) {
    const part = await digestParts.get(home.table, partId);
    if (part) content = addToDigest(content, part.bulletin);
  }
  const id = idFrom(stamp, subscriptionId);
  return content ? [deliveries.key(await post(home, { ...subscriber(subscription), id, collectionId, content }))] : [];
}

export function nextDigestMs(cadence: DigestCadence, afterMs: number): number {
  const periodMs = cadence === "daily" ? DAY_MS : 7 * DAY_MS;
  const firstMs = A_MONDAY_MS + DIGEST_HOUR_UTC * HOUR_MS;
  return firstMs + (Math.floor((afterMs - firstMs) / periodMs) + 1) * periodMs;
}

/** Nobody is told of the doctor's canary, whatever becomes of its page. */
async function livingCollection({ table }: Home, id: string): Promise<Collection | undefined> {
  const collection = await collections.get(table, { id });
  return collection?.deleting || isCanary(id) ? undefined : collection;
}
