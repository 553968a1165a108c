// Keeps a link's history bounded: recent visits all stay, and older ones are thinned.
// docs/administrators/storage.md has the rule.
import { DAY_MS, type Iso, iso } from "../ports/clock.ts";
import { collect } from "../ports/many.ts";
import type { OfflineHome } from "../settings/home.ts";
import type { LinkState } from "./link-state.ts";
import { type Checkpoint, checkpoints } from "./records/checkpoint.ts";
import { models } from "./records/head.ts";
import { INCIDENT_PREFIX, incidents } from "./records/incident.ts";
import { linkPk } from "./records/link.ts";
import { type Visit, visits, visitsOf } from "./records/visit.ts";
import { copyKey, outcomesKey, pictureKey } from "./snapshots.ts";

/** Looking costs a read, so it is done at every so many visits. */
const VISITS_BETWEEN_LOOKS = 30;
const MOST_COUNTED_GAP_MS = 7 * DAY_MS;
const MONTHLY_FOR_MS = 2 * 365 * DAY_MS;

/** The due times of the visits that something else refers to. */
async function referredTo(
  { table }: OfflineHome,
  { head }: LinkState,
  checkpoint: Checkpoint,
): Promise<Set<Iso | undefined>> {
  const all = await collect(incidents.all(table, { pk: linkPk(head.resourceId), prefix: INCIDENT_PREFIX }));
  return new Set([
    head.goodAt,
    checkpoint.goodAt,
    ...all.flatMap((it) => [it.goodAt, it.shownAt, it.triage?.labelledAt]),
  ]);
}

/** Of visits in order of time, those that may go. */
function surplusOf(old: readonly Visit[], referred: ReadonlySet<Iso | undefined>, nowMs: number): Visit[] {
  const monthlySince = iso(nowMs - MONTHLY_FOR_MS);
  const periodOf = ({ time }: Visit): string => time.slice(0, time >= monthlySince ? "yyyy-mm".length : "yyyy".length);
  const standIns = new Map<string, Visit>();
  for (const visit of old.filter(({ archive }) => archive === undefined)) {
    const known = standIns.get(periodOf(visit));
    // The first of each period that has a snapshot, so the very first snapshot is among them.
    if (!known || (known.fingerprint === undefined && visit.fingerprint !== undefined))
      standIns.set(periodOf(visit), visit);
  }
  const kept = new Set([...standIns.values(), ...old.filter((visit) => visit.kept)]);
  return old.filter(
    (visit) => !(kept.has(visit) || referred.has(visit.dueAt) || visit.label || visit.judged?.event || visit.archive),
  );
}

/** The time that the visits since `from` bear out. A long gap counts for little, since the clock may have leapt ahead. */
async function timeWatchedTo({ table }: OfflineHome, resourceId: string, from: Iso): Promise<number> {
  let [lastMs, watchedToMs] = [Date.parse(from), Date.parse(from)];
  for await (const { dueAt } of visits.all(table, visitsOf(resourceId, from))) {
    watchedToMs += Math.min(Date.parse(dueAt) - lastMs, MOST_COUNTED_GAP_MS);
    lastMs = Date.parse(dueAt);
  }
  return watchedToMs;
}

async function thin(home: OfflineHome, linkState: LinkState, checkpoint: Checkpoint, nowMs: number): Promise<void> {
  const { table, blobs } = home;
  const all = await collect(visits.all(table, visitsOf(checkpoint.resourceId)));
  const old = all.filter(({ dueAt }) => dueAt <= checkpoint.through);
  const surplus = new Set(surplusOf(old, await referredTo(home, linkState, checkpoint), nowMs));
  const needed = new Set(all.filter((visit) => !surplus.has(visit)).map(copyKey));
  const unneeded = new Set([...surplus].flatMap((visit) => copyKey(visit) ?? []).filter((key) => !needed.has(key)));
  // Blobs first: once its rows are gone, nothing would name one that was left behind.
  await blobs.deleteMany([
    ...[...unneeded].flatMap((key) => [key, pictureKey(key)]),
    ...[...surplus].filter(({ fleeting }) => fleeting).map(outcomesKey),
  ]);
  await table.deleteMany([...surplus].map(visits.key));
}

/** Called after each commit. Copying the present state, and using it once it is old, spares a replay to find it. */
export async function applyRetention(home: OfflineHome, linkState: LinkState): Promise<void> {
  const { table, clock, settings } = home;
  const { resourceId, visits: count, cursor, lens: watchKey, track, goodAt } = linkState.head;
  if (count % VISITS_BETWEEN_LOOKS !== 0 || cursor === undefined) return;
  const next = await checkpoints.get(table, { resourceId, stage: "next" });
  if (next) {
    const keptToMs = Date.parse(next.through) + settings.keepDays * DAY_MS;
    if (clock.nowMs() < keptToMs) return;
    const nowMs = await timeWatchedTo(home, resourceId, next.through);
    if (nowMs < keptToMs) return;
    await table.put(checkpoints.toRow({ ...next, stage: "in-force" }));
    await thin(home, linkState, next, nowMs);
  }
  const model = linkState.head.model === undefined ? undefined : await models.get(table, { resourceId });
  if (model?.stamp !== linkState.head.model) return;
  await table.put(
    checkpoints.toRow({
      resourceId,
      stage: "next",
      through: cursor,
      lens: watchKey,
      track,
      model: model?.bytes,
      goodAt,
    }),
  );
}
