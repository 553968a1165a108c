// What EventBridge does on AWS: starts each piece of regular work when its time comes, until told to stop.
import { checkClock } from "../app/clock.ts";
import { announceFirstChecks } from "../app/first-check.ts";
import { runJobs } from "../app/jobs/run.ts";
import { drainFeed } from "../pipeline/embedded/feed.ts";
import { queueDue } from "../pipeline/embedded/queueing.ts";
import { type Done, Worker } from "../pipeline/embedded/worker.ts";
import type { sweep } from "../pipeline/sweep.ts";
import { MINUTE_MS, SECOND_MS } from "../ports/clock.ts";
import { messageOf } from "../ports/errors.ts";
import type { EmbeddedHome } from "../settings/home.ts";

const VISITS_EVERY_MS = 2 * SECOND_MS;
const JOBS_EVERY_MS = 5 * SECOND_MS;
const SWEEP_EVERY_MS = MINUTE_MS;
/** While visits go on, reading the catalogues means folding them, so that waits for a lull or for a sweep's interval. */
const LULL_MS = 5 * SECOND_MS;
/** After a failure, so that a full disk does not also fill the log. */
const RETRY_MS = 30 * SECOND_MS;

export type Scheduler = Readonly<{ wakeJobs(): void; stopped: Promise<unknown> }>;

export type SchedulerOptions = Readonly<{
  signal: AbortSignal;
  onDone?: (done: Done) => void;
  onSwept?: (swept: Awaited<ReturnType<typeof sweep>>) => void;
}>;

/** Repeats `task` with a pause between, which `wake` cuts short. A failure is logged, and ends nothing. */
function repeat(
  { clock, log }: EmbeddedHome,
  signal: AbortSignal,
  name: string,
  everyMs: number,
  task: () => Promise<unknown>,
): Readonly<{ wake(): void; stopped: Promise<void> }> {
  let woken = new AbortController();
  const wake = (): void => woken.abort();
  signal.addEventListener("abort", wake, { once: true });
  async function loop(): Promise<void> {
    while (!signal.aborted) {
      woken = new AbortController();
      let pauseMs = everyMs;
      try {
        await task();
      } catch (error) {
        log.error(`${name} failed, and will be tried again: ${messageOf(error)}`, { error });
        pauseMs = RETRY_MS;
      }
      await clock.sleep(pauseMs, woken.signal);
    }
  }
  return { wake, stopped: loop() };
}

export function startScheduler(home: EmbeddedHome, { signal, onDone, onSwept }: SchedulerOptions): Scheduler {
  let [visitedAtMs, announcedAtMs] = [0, 0];
  const worker = new Worker(home, {
    signal,
    onDone(done) {
      visitedAtMs = home.clock.nowMs();
      onDone?.(done);
    },
  });
  let wasClockWrong = false;
  let queueAtMs = 0;
  const visits = repeat(home, signal, "Visiting", VISITS_EVERY_MS, async () => {
    worker.throwIfBroken();
    const clockFault = await checkClock(home);
    if (clockFault && !wasClockWrong) home.log.warn(clockFault.text);
    wasClockWrong = clockFault !== undefined;
    // Queueing reads the whole queue. If that is long, it is done less often, so that it takes a tenth of the time.
    const startMs = performance.now();
    if (startMs >= queueAtMs) {
      await queueDue(home);
      queueAtMs = startMs + 10 * (performance.now() - startMs);
    }
    await worker.take();
    await drainFeed(home);
  });
  const sweeps = repeat(home, signal, "Sending alerts", SWEEP_EVERY_MS, async () => {
    const swept = await worker.sweep();
    onSwept?.(swept);
  });
  const jobs = repeat(home, signal, "Running jobs", JOBS_EVERY_MS, () => runJobs(home, { signal }));
  const firstChecks = repeat(home, signal, "Following up first checks", LULL_MS, async () => {
    const nowMs = home.clock.nowMs();
    const isLull = visitedAtMs > announcedAtMs - LULL_MS && nowMs - visitedAtMs >= LULL_MS;
    if (!isLull && nowMs - announcedAtMs < SWEEP_EVERY_MS) return;
    announcedAtMs = nowMs;
    await announceFirstChecks(home);
  });
  return {
    wakeJobs: jobs.wake,
    stopped: Promise.all([visits.stopped, sweeps.stopped, jobs.stopped, firstChecks.stopped]).then(() => worker.idle()),
  };
}
