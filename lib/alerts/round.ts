// A round freezes what is ready to leave, so that any number of sweeps, killed at any moment, make the same messages.
// One guarded write decides whose plan counts. Whoever finds a round unfinished finishes it, so there is no lock to wait for.
import { SCRATCH } from "../ports/blobs.ts";
import { iso } from "../ports/clock.ts";
import { won } from "../ports/errors.ts";
import { newId } from "../ports/ids.ts";
import { chunks, groupBy } from "../ports/many.ts";
import { recordType } from "../ports/records.ts";
import { fieldIs, type Guard, type Key } from "../ports/table.ts";
import type { Home } from "../settings/home.ts";
import { packJson, unpackJson } from "../store/packing.ts";
import { alerts, PENDING_ALERTS_PKS } from "../store/records/alert.ts";
import { DIGESTS_PK, digestParts } from "../store/records/delivery.ts";
import { addressDigest, addressGroup, type Digest } from "./addressing.ts";
import { type Group, type Pending, readyGroups } from "./grouping.ts";
import type { Pace } from "./outbox.ts";

/** Twice the largest import. Any more wait for the next round. */
const MOST_ALERTS_A_ROUND = 200_000;
const DELETED_AT_ONCE = 1000;

type Plan = Readonly<{ atMs: number; groups: readonly Group[]; digests: readonly Digest[] }>;

/** The latest round. `step` counts the steps of its plan that are done, and is absent once they all are. */
type Round = Readonly<{ id: string; step?: number }>;

const rounds = recordType<Round, object>(() => ({ pk: "notify", sk: "round" }));

/** A plan that goes missing costs at worst a repeated message, since alerts are deleted last. */
const planKey = (id: string): string => `${SCRATCH}notify/${id}`;

async function pendingAlerts({ table }: Home): Promise<Pending[]> {
  const pending: Pending[] = [];
  for (const pk of PENDING_ALERTS_PKS) {
    for await (const alert of alerts.all(table, { pk })) {
      const { id, event, problem, host, owner, collectionId, incidentId, since, raisedAt, fromTheStart } = alert;
      pending.push({ id, event, problem, host, owner, collectionId, incidentId, since, raisedAt, fromTheStart });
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

/** Each step may be done twice. It answers with the deliveries that it posted. */
function stepsOf(home: Home, id: string, { groups, digests, atMs }: Plan): (() => Promise<Key[]>)[] {
  const spent = [
    ...groups.flatMap(({ slips }) => slips.map(alerts.key)),
    ...digests.flatMap(({ parts }) => parts.map(digestParts.key)),
  ];
  return [
    ...groups.map((group, place) => () => addressGroup(home, group, `${id}#${place}`, atMs)),
    ...digests.map((digest) => () => addressDigest(home, digest, id)),
    ...chunks(spent, DELETED_AT_ONCE).map((keys) => () => home.table.deleteMany(keys).then(() => [])),
  ];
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
    await won(home.table.put(rounds.toRow({ id, step: step + 1 }), stillAt(id, step)));
  }
  await won(home.table.put(rounds.toRow({ id }), fieldIs("id", id)));
  await home.blobs.deleteMany([planKey(id)]);
  return true;
}

type Run = Pace & Readonly<{ posted: Key[] }>;

/** Posts deliveries for all that is ready, and says how many alerts were held back. */
export async function postRound(home: Home, pace: Pace): Promise<Readonly<{ posted: Key[]; held: number }>> {
  const run: Run = { ...pace, posted: [] };
  while (pace.hasTime()) {
    const last = await rounds.get(home.table, {});
    if (last?.step !== undefined && !(await finish(home, last, await readPlan(home, last.id), run))) break;
    const atMs = home.clock.nowMs();
    const pending = await pendingAlerts(home);
    const groups = readyGroups(pending, atMs, pace.final);
    const plan: Plan = { atMs, groups, digests: await dueDigests(home, atMs) };
    const held = groups.reduce((left, { slips }) => left - slips.length, pending.length);
    if (groups.length + plan.digests.length === 0) return { posted: run.posted, held };
    const round = { id: newId(), step: 0 };
    await home.blobs.put(planKey(round.id), await packJson(plan));
    if (await won(home.table.put(rounds.toRow(round), fieldIs("id", last?.id)))) {
      await finish(home, round, plan, run);
      if (pending.length < MOST_ALERTS_A_ROUND) return { posted: run.posted, held };
    } else await home.blobs.deleteMany([planKey(round.id)]);
  }
  return { posted: run.posted, held: 0 };
}
