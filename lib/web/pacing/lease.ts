// The right to ask one host, held by one process at a time. Taking it and giving it back are one write each.
import { type Clock, SECOND_MS } from "../../ports/clock.ts";
import { guardPassed } from "../../ports/errors.ts";
import { newId } from "../../ports/ids.ts";
import { type Fields, fieldIs, type Guard, type Table } from "../../ports/table.ts";
import { type Host, type HostNotes, Hosts, updateHost } from "../hosts.ts";
import { Deferral } from "./deferral.ts";

/** How long a killed process keeps a host from the others. */
export const LEASE_MS = 15 * SECOND_MS;
const POLL_MS = 250;
/** A waiting process's claim to be next expires this long after it was last renewed, in case the process has died. */
const CLAIM_MS = 2 * SECOND_MS;

export type Leasing = Readonly<{ table: Table; clock: Clock; hostDelayMs: number; processId: string }>;
export type Wait = Readonly<{ deadlineMs: number; signal?: AbortSignal }>;

export const hasCome = (field: string, nowMs: number): Guard => ({
  any: [{ absent: field }, { field, op: "le", value: nowMs }],
});
const nobodyElseIsNext = ({ processId }: Leasing, nowMs: number): Guard => ({
  any: [hasCome("wantedUntilMs", nowMs), fieldIs("wantedBy", processId)],
});

export class Lease {
  /** The row as of the last write, with our notes since. */
  record: Host;
  writtenAtMs: number;
  /** When the last request under this lease ended. */
  usedAtMs?: number;
  readonly #leasing: Leasing;
  #notes: HostNotes = {};
  #writing: Promise<unknown> = Promise.resolve();

  constructor(leasing: Leasing, record: Host, writtenAtMs: number) {
    this.#leasing = leasing;
    this.record = record;
    this.writtenAtMs = writtenAtMs;
  }

  get gapMs(): number {
    return Math.max(this.#leasing.hostDelayMs, this.record.crawlDelayMs ?? 0);
  }

  get readyAtMs(): number {
    return this.usedAtMs === undefined ? 0 : this.usedAtMs + this.gapMs;
  }

  get wantedByAnother(): boolean {
    const { wantedBy, wantedUntilMs = 0 } = this.record;
    return wantedBy !== this.#leasing.processId && wantedUntilMs > this.#leasing.clock.nowMs();
  }

  /** The notes are saved with the lease's next write, so they need no write of their own. */
  note(notes: HostNotes): void {
    this.#notes = { ...this.#notes, ...notes };
    this.record = { ...this.record, ...notes };
  }

  /** False when it had lapsed and another process has taken the host. */
  renew(): Promise<boolean> {
    return this.#write((nowMs) => ({ freeAtMs: nowMs + LEASE_MS + this.gapMs }));
  }

  giveBack(): Promise<boolean> {
    return this.#write((nowMs) => ({ holder: undefined, freeAtMs: Math.max(nowMs, this.readyAtMs) }));
  }

  #write(fields: (nowMs: number) => Fields): Promise<boolean> {
    const { table, clock } = this.#leasing;
    const { host, holder } = this.record;
    const write = async (): Promise<void> => {
      const nowMs = clock.nowMs();
      const set = { ...this.#notes, ...fields(nowMs) };
      const stored = await updateHost(table, host, nowMs, { set }, fieldIs("holder", holder));
      this.record = { ...stored, ...this.#notes, holder };
      this.writtenAtMs = nowMs;
    };
    const written = guardPassed(this.#writing.then(write));
    this.#writing = written.catch(() => {});
    return written;
  }
}

async function tryToTake(leasing: Leasing, host: string): Promise<Lease | undefined> {
  const nowMs = leasing.clock.nowMs();
  const holder = newId();
  const freeAtMs = nowMs + LEASE_MS + leasing.hostDelayMs;
  const set = { holder, freeAtMs, wantedBy: undefined, wantedUntilMs: undefined };
  // The first condition lets a retry succeed when this same write went through but its answer was lost.
  const free: Guard = {
    any: [fieldIs("holder", holder), { all: [hasCome("freeAtMs", nowMs), nobodyElseIsNext(leasing, nowMs)] }],
  };
  const taking = updateHost(leasing.table, host, nowMs, { set }, free);
  return (await guardPassed(taking)) ? new Lease(leasing, await taking, nowMs) : undefined;
}

/** Asks the holder to let go, and keeps others from slipping in first. */
async function claimNext(leasing: Leasing, record: Host, { deadlineMs }: Wait): Promise<void> {
  const nowMs = leasing.clock.nowMs();
  const wantedUntilMs = Math.min(nowMs + CLAIM_MS, deadlineMs);
  const lastsMs = record.wantedBy === leasing.processId ? CLAIM_MS / 2 : 0;
  if ((record.wantedUntilMs ?? 0) >= Math.min(nowMs + lastsMs, wantedUntilMs)) return;
  const set = { wantedBy: leasing.processId, wantedUntilMs };
  await guardPassed(updateHost(leasing.table, record.host, nowMs, { set }, nobodyElseIsNext(leasing, nowMs)));
}

async function untilFree(leasing: Leasing, host: string, wait: Wait): Promise<void> {
  const { table, clock, hostDelayMs, processId } = leasing;
  for (;;) {
    const record = (await Hosts.get(table, { host })) ?? { host };
    const nowMs = clock.nowMs();
    const { holder, freeAtMs = 0, wantedBy, wantedUntilMs = 0 } = record;
    const oursAtMs = Math.max(freeAtMs, wantedBy === processId ? 0 : wantedUntilMs);
    if (oursAtMs <= nowMs) return;
    if (!holder && freeAtMs > Math.max(nowMs, wait.deadlineMs)) throw new Deferral(host, "busy", freeAtMs);
    if (nowMs >= wait.deadlineMs || wait.signal?.aborted) {
      throw new Deferral(host, "busy", Math.min(oursAtMs, nowMs + CLAIM_MS + hostDelayMs));
    }
    await claimNext(leasing, record, wait);
    await clock.sleep(Math.min(POLL_MS, oursAtMs - nowMs, wait.deadlineMs - nowMs), wait.signal);
  }
}

/** Throws a `Deferral` when the host does not come free in time. */
export async function takeLease(leasing: Leasing, host: string, wait: Wait): Promise<Lease> {
  for (;;) {
    const lease = await tryToTake(leasing, host);
    if (lease) return lease;
    await untilFree(leasing, host, wait);
  }
}
