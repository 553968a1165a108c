// Sends a canary through the pipeline on AWS, follows it, and takes it away again.
import { TOPIC } from "../../alerts/recipients.ts";
import { hostOf } from "../../page/address.ts";
import { iso, MINUTE_MS, SECOND_MS } from "../../ports/clock.ts";
import { guardPassed, RefusalError } from "../../ports/errors.ts";
import { type Finding, fail, pass, unchecked } from "../../ports/findings.ts";
import { collect } from "../../ports/many.ts";
import type { Ports } from "../../ports/ports.ts";
import { rowAbsent } from "../../ports/table.ts";
import { CANARY_PAGE, type Trace, traces } from "../../store/canary.ts";
import { collections } from "../../store/records/collection.ts";
import { type Delivery, deliveries, type Note } from "../../store/records/delivery.ts";
import { dues } from "../../store/records/due.ts";
import { linkRecords } from "../../store/records/link.ts";
import { type Visit, visits, visitsOf } from "../../store/records/visit.ts";
import { purgeIfRemoved, removeCollection } from "../../store/removal.ts";
import { addressDigest } from "../../store/schedule.ts";
import { OPERATOR } from "../access.ts";
import { defineJob, startJob } from "../jobs/job.ts";
import { STAGE_NAMES, STAGES, type StageName } from "./stages.ts";

/** Later than all the stages' limits together, and sooner than the visit that would confirm a failed one. */
const ABANDONED_AFTER_MS = 45 * MINUTE_MS;

const TEST_MESSAGE: Note = {
  kind: "test",
  subject: "A test from linkdrift's doctor",
  text: "This is a test, and nothing is wrong with any link. Alerts will arrive in the same way.",
};

/** Takes away all that a canary has left. Doing it again does no harm. */
export async function removeCanary(ports: Ports, id: string): Promise<void> {
  await ports.table.deleteMany([dues.key({ resourceId: id }), linkRecords.key({ id })]);
  await purgeIfRemoved(ports, id);
  await collect(removeCollection(ports, { id }));
}

/** It follows every canary, because whoever sent that may be killed. */
export const removeCanaryJob = defineJob<{ id: string }>({
  kind: "remove-canary",
  async *run(home, { input: { id } }) {
    await removeCanary(home, id);
    yield {};
    return undefined;
  },
});

function deliveryOf(collectionId: string, id: "notify" | "sweep", nowMs: number): Delivery {
  const { kind, subject } = TEST_MESSAGE;
  const now = iso(nowMs);
  return { ...TOPIC, id, collectionId, kind, subject, state: "waiting", createdAt: now, dueAt: now, tries: 0 };
}

/** Where the follower of a canary stands. The limits run on its own clock, which may differ from the functions'. */
export type Following = Readonly<{ id: string; stage: StageName; sinceMs: number }>;

/** `id` comes from `newCanaryId`, and serves the link and its collection. */
export async function sendCanary(ports: Ports, id: string, publishedUrl: string): Promise<Following> {
  const nowMs = ports.clock.nowMs();
  const [now, url] = [iso(nowMs), publishedUrl + CANARY_PAGE.path];
  const later = { key: id, startAtMs: nowMs + ABANDONED_AFTER_MS };
  await startJob({ home: ports, actor: OPERATOR }, removeCanaryJob, { id }, later);
  await ports.table.putMany([
    traces.toRow({ id, url, sentMs: nowMs }),
    collections.toRow({ id, name: "Canary", createdAt: now, revision: 1, watching: {} }),
    linkRecords.toRow({ id, collectionId: id, url, addedAt: now, revision: 1 }),
    // The sweep ends a delivery that has no content without sending it, which shows that it runs.
    deliveries.toRow(deliveryOf(id, "sweep", nowMs)),
  ]);
  const place = { host: hostOf(url), address: addressDigest(url) };
  await ports.table.put(dues.toRow({ resourceId: id, collectionId: id, ...place, dueAt: now, reserved: true }));
  return { id, stage: "schedule", sinceMs: nowMs };
}

/** It is kept out of the outbox's index, or the sweep would send it and hide a stream that does not wake notify. */
async function postTestMessage({ table, clock }: Ports, id: string): Promise<void> {
  const row = deliveries.toRow({ ...deliveryOf(id, "notify", clock.nowMs()), content: TEST_MESSAGE });
  await guardPassed(table.put({ ...row, i2pk: undefined, i2sk: undefined, wakes: "notify" }, rowAbsent));
}

function faultOf({ exchange: { url, failure, status }, title }: Visit): string | undefined {
  if (status === 200 && title === CANARY_PAGE.title) return undefined;
  return `Fetch did not get ${url}. ${failure?.reason ?? `The answer had the status ${status}, and was another page.`}`;
}

/** A stage that has neither is still awaited. */
type Passage = Readonly<{ tookMs?: number; fault?: string }>;

function passageOf({ state, createdAt, triedAt = createdAt, error }: Delivery): Passage {
  if (state === "failed") return { fault: error };
  return state === "sent" || state === "cancelled" ? { tookMs: Date.parse(triedAt) - Date.parse(createdAt) } : {};
}

async function passagesOf({ table }: Ports, trace: Trace): Promise<Record<StageName, Passage>> {
  const [{ items }, [notified, swept]] = await Promise.all([
    visits.query(table, { ...visitsOf(trace.id), limit: 1 }),
    deliveries.getMany(
      table,
      ["notify", "sweep"].map((id) => ({ id, collectionId: trace.id })),
    ),
  ]);
  const between = (fromMs = trace.sentMs, toMs?: number): Passage =>
    toMs === undefined ? { fault: trace.error } : { tookMs: toMs - fromMs };
  const fault = items[0] && faultOf(items[0]);
  return {
    // Dispatch makes its note after it has sent the message, so fetch may be first.
    schedule: between(trace.sentMs, trace.schedule ?? trace.queue),
    queue: between(trace.schedule ?? trace.queue, trace.queue),
    fetch: fault ? { fault } : between(trace.queue, trace.fetch),
    s3: between(trace.fetch, trace.s3),
    stream: between(trace.s3, trace.stream),
    analyze: between(trace.stream, trace.analyze),
    notify: notified ? passageOf(notified) : {},
    sweep: swept ? passageOf(swept) : {},
  };
}

/** Findings for the stages that a canary did not reach, all of them unless `first` says otherwise. */
export const notReached = (why: string, remedy: string, first = 0): Finding[] =>
  STAGE_NAMES.slice(first).map((check) => ({ check, ...unchecked(why, remedy) }));

/** With `following`, it is still on its way, and `findings` are those of the stages that it has passed. */
export type Sighting = Readonly<{ findings: Finding[]; following?: Following }>;

export async function lookAtCanary(ports: Ports, { id, ...before }: Following): Promise<Sighting> {
  const nowMs = ports.clock.nowMs();
  const trace = await traces.get(ports.table, { id });
  if (!trace) throw new RefusalError("conflict", "The canary was taken away before it had arrived. Send another.");
  const passages = await passagesOf(ports, trace);
  const findings: Finding[] = [];
  for (const check of STAGE_NAMES) {
    const [{ tookMs, fault }, { passed, awaited, limitMs, remedy }] = [passages[check], STAGES[check]];
    if (tookMs !== undefined) {
      findings.push({ check, ...pass(passed), seconds: Math.max(0, Math.round(tookMs / 100) / 10) });
      continue;
    }
    const sinceMs = check === before.stage ? before.sinceMs : nowMs;
    if (!fault && nowMs - sinceMs < limitMs) {
      if (check === "notify") await postTestMessage(ports, id);
      return { findings, following: { id, stage: check, sinceMs } };
    }
    const detail = fault ?? `The canary waited ${limitMs / MINUTE_MS} minutes in vain for ${awaited}.`;
    findings.push({ check, ...fail(detail, remedy), seconds: Math.round((nowMs - sinceMs) / SECOND_MS) });
    const rest = notReached(`The canary stopped at ${check}.`, "Mend that stage, and check again.", findings.length);
    return { findings: [...findings, ...rest] };
  }
  return { findings };
}

export const progressOf = ({ stage }: Following): Readonly<{ note: string; done: number; total: number }> => ({
  note: `Waiting for ${STAGES[stage].awaited}.`,
  done: STAGE_NAMES.indexOf(stage),
  total: STAGE_NAMES.length,
});
