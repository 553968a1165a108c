// Mends a store that was used while the machine's clock was ahead. Its work would otherwise wait for that time to come.

import { tellOperator } from "../alerts/send.ts";
import { queuedOrders } from "../pipeline/embedded/queueing.ts";
import { acceptTime, noteTime } from "../pipeline/embedded/timekeeping.ts";
import { relearn } from "../pipeline/relearn.ts";
import { DAY_MS, type Iso, iso } from "../ports/clock.ts";
import { guardPassed } from "../ports/errors.ts";
import { batches, collect, mapLimited } from "../ports/many.ts";
import { everyItem } from "../ports/records.ts";
import type { Row } from "../ports/table.ts";
import type { EmbeddedHome } from "../settings/home.ts";
import { loadLinkState } from "../store/link-state.ts";
import { alerts, PENDING_ALERTS_PKS } from "../store/records/alert.ts";
import { DIGESTS_PK, deliveries, digestParts } from "../store/records/delivery.ts";
import { dues } from "../store/records/due.ts";
import { incidents } from "../store/records/incident.ts";
import { visits, visitsOf } from "../store/records/visit.ts";
import { moveDue } from "../store/schedule.ts";
import { jobs } from "./jobs/record.ts";

/** Leases, back-offs and answers that are kept until some time. All can be learnt again. */
const CACHES = /^(h#|allowance#|attempts#|network|backlogs$|domain#|rdap$)/;
const LONGEST_DIGEST_MS = 7 * DAY_MS;

/** How far the clock has gone back, and to when. */
type Shift = Readonly<{ now: Iso; backMs: number }>;

/** Moves a link's visits from the future back with the clock, in their order, and has the judge go over them again. */
async function redateVisits(home: EmbeddedHome, resourceId: string, { now, backMs }: Shift): Promise<void> {
  const { table } = home;
  const live = (await collect(visits.all(table, visitsOf(resourceId)))).filter(({ archive }) => archive === undefined);
  const ahead = live.filter(({ time }) => time > now);
  const moved = new Map<Iso | undefined, Iso>();
  let lastMs = Date.parse(live.findLast(({ time }) => time <= now)?.time ?? iso(0));
  for (const [at, visit] of ahead.entries()) {
    lastMs = Math.min(Date.parse(now) - ahead.length + at, Math.max(Date.parse(visit.time) - backMs, lastMs + 1));
    const time = iso(lastMs);
    const dueAt = iso(Math.min(Date.parse(visit.dueAt), lastMs));
    const redated = { put: visits.toRow({ ...visit, time, dueAt }) };
    await table.transact(dueAt === visit.dueAt ? [redated] : [redated, { delete: visits.key(visit) }]);
    moved.set(visit.dueAt, dueAt);
  }
  const back = (time: Iso): Iso => (time > now ? iso(Math.min(Date.parse(time) - backMs, Date.parse(now))) : time);
  const incident = (await loadLinkState(table, resourceId))?.incident;
  if (incident) {
    const { since, openedAt, goodAt, shownAt } = incident;
    const times = { since: back(since), openedAt: back(openedAt) };
    const shown = { goodAt: moved.get(goodAt) ?? goodAt, shownAt: moved.get(shownAt) ?? shownAt };
    await table.put(incidents.toRow({ ...incident, ...times, ...shown }));
  }
  await relearn(home, resourceId);
}

/** Brings whatever the row waits for forward to the present. */
async function bringForward(home: EmbeddedHome, row: Row, shift: Shift): Promise<unknown> {
  const { table } = home;
  const [{ pk, sk }, { now }] = [row, shift];
  const isAhead = (field: string): boolean => String(row[field] ?? "") > now;
  if (CACHES.test(pk) || (sk.startsWith("health#") && isAhead("date"))) return table.delete({ pk, sk });
  if (pk.startsWith("job#") && isAhead("runAt")) return table.put(jobs.toRow({ ...jobs.fromRow(row), runAt: now }));
  if (PENDING_ALERTS_PKS.includes(pk) && isAhead("raisedAt"))
    return table.put(alerts.toRow({ ...alerts.fromRow(row), raisedAt: now }));
  if (sk === "head" && (isAhead("lastVisitAt") || isAhead("cursor")))
    return redateVisits(home, String(row.resourceId), shift);
  if (!isAhead("dueAt")) return undefined;
  if (sk === "due") return guardPassed(moveDue(table, dues.fromRow(row), Date.parse(now)));
  if (sk.startsWith("delivery#")) return table.put(deliveries.toRow({ ...deliveries.fromRow(row), dueAt: now }));
  if (pk !== DIGESTS_PK || Date.parse(String(row.dueAt)) < Date.parse(now) + LONGEST_DIGEST_MS) return undefined;
  return table.transact([
    { put: digestParts.toRow({ ...digestParts.fromRow(row), dueAt: now }) },
    { delete: { pk, sk } },
  ]);
}

/** It can be cut off and done again, since the time is accepted last. */
async function mend(home: EmbeddedHome, latest: Iso): Promise<void> {
  const now = iso(home.clock.nowMs());
  const shift = { now, backMs: Date.parse(latest) - Date.parse(now) };
  for await (const { id, order } of queuedOrders(home)) if (order.dueAt > now) await home.inbox.acknowledge([id]);
  for await (const rows of batches(
    everyItem((cursor) => home.table.scan(cursor)),
    500,
  ))
    await mapLimited(rows, 50, (row) => bringForward(home, row, shift));
  await acceptTime(home);
}

export type ClockFault = Readonly<{ mended: boolean; text: string }>;

/**
 * Call it before looking for what is due. A clock that has gone back for no reason that the store knows may be the
 * wrong one, so nothing is changed for it unless it is `trusted`.
 */
export async function checkClock(home: EmbeddedHome, trusted = false): Promise<ClockFault | undefined> {
  const setback = await noteTime(home);
  if (!setback) return undefined;
  const mended = setback.isCorrection || trusted;
  const [now, latest] = [iso(home.clock.nowMs()), setback.latest].map(
    (time) => `${time.slice(0, 16).replace("T", " ")}Z`,
  );
  const outcome = mended
    ? "Visits that were dated ahead have been moved back, and every link is due."
    : 'Until then, most links are not visited. Set the clock or, if it is right, run "linkdrift run --trust-clock".';
  const text = `The clock says ${now}, but linkdrift has already run at ${latest}. ${outcome}`;
  if (mended) await mend(home, setback.latest);
  await tellOperator(home, { id: `clock-${latest}-${mended}`, subject: "linkdrift's clock has gone back", text });
  return { mended, text };
}
