// Reads a source a page at a time. Each page is staged in a blob, so that none is fetched, or paid for, twice.

import { uploaded } from "../../../app/imports/gather.ts";
import { defineJob, type Progress, tallied } from "../../../app/jobs/job.ts";
import { SCRATCH } from "../../../ports/blobs.ts";
import { MINUTE_MS, SECOND_MS } from "../../../ports/clock.ts";
import { RefusalError } from "../../../ports/errors.ts";
import type { Home } from "../../../settings/home.ts";
import { counted, grouped } from "../../../stats/figures.ts";
import { packJson, unpackJson } from "../../../store/packing.ts";
import { ServiceBusyError, ServiceError } from "../../../web/contract.ts";
import { type Place, START, TurnedAwayError } from "../../../web/social/network.ts";
import type { MemberKeys } from "../../suggestions/index.ts";
import { memberKeysOf, type Offered } from "../../suggestions/index.ts";
import type { Expanded } from "../addresses.ts";
import { batchAt, expandAll, offerSeeds } from "../offer.ts";
import { readSeeds, type SeedPage, type SeedSource } from "../sources.ts";

export type BootstrapInput =
  | Readonly<{ source: SeedSource; query: string; most: number }>
  | Readonly<{ source: "file"; blob: string; name: string }>;

type Tally = Readonly<Record<Offered | "unreachable", number>>;

/** `problem` says why it ended before the source did. */
export type BootstrapResult = Tally & Readonly<{ problem?: string }>;

type Checkpoint = Readonly<{
  /** How many pages are done, and the place of the next. */
  pages: number;
  place: Place;
  /** How many of that page's links are done. */
  offset: number;
  /** How often in a row the job has been put down to wait for a server. */
  waits: number;
  tally: Tally;
}>;

type Steps<Result> = AsyncGenerator<Progress<Checkpoint>, Result>;

const MOST_WAITS = 4;
const LONGEST_WAIT_MS = 16 * MINUTE_MS;
const RETRY_AFTER_MS = 5 * SECOND_MS;

const NOTHING: Tally = { offered: 0, merged: 0, member: 0, accepted: 0, rejected: 0, invalid: 0, unreachable: 0 };

const linksIn = (tally: Tally): number => Object.values(tally).reduce((sum, count) => sum + count);

async function readPage(home: Home, input: BootstrapInput, place: Place): Promise<SeedPage> {
  if (input.source !== "file") return readSeeds(home, input.source, input.query, place, input.most);
  const { readIsolated } = await import("../../../formats/isolated.ts");
  return { candidates: await readIsolated("stories", await uploaded(home, input.blob), { name: input.name }) };
}

async function stagedPage(home: Home, jobId: string, input: BootstrapInput, at: Checkpoint): Promise<SeedPage> {
  const key = `${SCRATCH}bootstraps/${jobId}/page-${at.pages}`;
  const staged = await home.blobs.get(key);
  if (staged) return unpackJson(staged);
  const page = await readPage(home, input, at.place);
  await home.blobs.put(key, await packJson(page));
  // An account's archive holds private messages too.
  if (input.source === "file") await home.blobs.deleteMany([input.blob]);
  return page;
}

/**
 * The step that pauses the job until a busy server is free, unless it has waited too often. The job resumes from the
 * same place.
 */
function waiting({ clock }: Home, at: Checkpoint, untilMs: number, note: string): Progress<Checkpoint> | undefined {
  if (at.waits >= MOST_WAITS || untilMs > clock.nowMs() + LONGEST_WAIT_MS) return undefined;
  return { checkpoint: { ...at, waits: at.waits + 1 }, waitUntilMs: untilMs, note };
}

/** What earlier pages gave is in the queue, so a source that fails half way ends the job without failing it. */
async function* afterFailure(home: Home, at: Checkpoint, error: unknown): Steps<BootstrapResult> {
  if (!(error instanceof ServiceError)) throw error;
  const isBusy = error instanceof ServiceBusyError;
  const mayPass = isBusy || (at.waits === 0 && !(error instanceof TurnedAwayError));
  const wait =
    mayPass && waiting(home, at, isBusy ? error.untilMs : home.clock.nowMs() + RETRY_AFTER_MS, error.message);
  if (wait) yield wait;
  if (at.pages === 0) throw new RefusalError("conflict", error.message, { cause: error });
  return { ...at.tally, problem: error.message };
}

type Offering = Readonly<{ collectionId: string; members: MemberKeys; expansions: Map<string, Expanded> }>;

async function* offerPage(home: Home, offering: Offering, page: SeedPage, from: Checkpoint): Steps<Tally> {
  let at = from;
  while (at.offset < page.candidates.length) {
    const some = batchAt(page.candidates, at.offset);
    const seeds = await expandAll(home.web, some, offering.expansions);
    const untilMs = Math.max(0, ...seeds.map(({ expanded }) => expanded?.busyUntilMs ?? 0));
    const wait = untilMs > 0 && waiting(home, at, untilMs, "A link shortener has asked us to wait.");
    if (wait) yield wait;
    const rows = await offerSeeds(home, offering.collectionId, seeds, offering.members);
    // The count of waits is reset only when a batch gets through, so a shortener that stays busy is not waited for
    // again.
    at = { ...at, offset: at.offset + some.length, waits: untilMs > 0 ? at.waits : 0, tally: tallied(at.tally, rows) };
    const done = linksIn(at.tally);
    yield { checkpoint: at, rows, done, total: page.next ? undefined : done + page.candidates.length - at.offset };
  }
  return { ...at.tally, unreachable: at.tally.unreachable + (page.unreachable ?? 0) };
}

export const bootstrapJob = defineJob<BootstrapInput, Checkpoint>({
  kind: "bootstrap",
  async *run(home, { id, input, checkpoint, collectionId = "" }): Steps<BootstrapResult> {
    const offering = { collectionId, members: await memberKeysOf(home, collectionId), expansions: new Map() };
    let at = checkpoint ?? { pages: 0, place: START, offset: 0, waits: 0, tally: NOTHING };
    for (;;) {
      let page: SeedPage;
      try {
        page = await stagedPage(home, id, input, at);
      } catch (error) {
        return yield* afterFailure(home, at, error);
      }
      const tally = yield* offerPage(home, offering, page, at);
      if (!page.next) return tally;
      at = { pages: at.pages + 1, place: page.next, offset: 0, waits: 0, tally };
      yield { checkpoint: at };
    }
  },
});

/** What a finished job found, in sentences. */
export function summaryOf(result: BootstrapResult): string {
  const { offered, merged, member, accepted, rejected, invalid, unreachable, problem } = result;
  const others = (
    [
      [merged, "suggested already"],
      [member, "in the collection"],
      [accepted + rejected, "turned down before"],
      [invalid, "not usable"],
      [unreachable, "could not be fetched"],
    ] as const
  ).flatMap(([count, what]) => (count > 0 ? `${grouped(count)} ${what}` : []));
  const found = offered === 0 ? "No new suggestions" : counted(offered, "new suggestion");
  return `${[found, ...others].join("; ")}.${problem ? ` It stopped early: ${problem}` : ""}`;
}
