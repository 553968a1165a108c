// One pass over what is due, as cron would ask for it.
import { MINUTE_MS } from "../../ports/clock.ts";
import { messageOf } from "../../ports/errors.ts";
import type { EmbeddedHome } from "../../settings/home.ts";
import type { sweep } from "../sweep.ts";
import { drainFeed } from "./feed.ts";
import { queueDue } from "./queueing.ts";
import { Worker, type WorkerOptions } from "./worker.ts";

/** Cron never starts at quite the same second, and a link that it missed by one would wait a whole extra interval. */
const AHEAD_MS = 5 * MINUTE_MS;

const SWEEP_EVERY_MS = 5 * MINUTE_MS;

type Swept = Awaited<ReturnType<typeof sweep>>;

/** Waits for the visits, and sweeps meanwhile, so that one slow or big host does not hold back the others' alerts. */
async function sweepUntilIdle({ log }: EmbeddedHome, worker: Worker): Promise<Swept[]> {
  const swept: Swept[] = [];
  let sweeping: Promise<unknown> = Promise.resolve();
  const timer = setInterval(() => {
    sweeping = sweeping
      .then(async () => swept.push(await worker.sweep()))
      .catch((error) => log.error(`Sending alerts failed, and will be tried again: ${messageOf(error)}`, { error }));
  }, SWEEP_EVERY_MS);
  try {
    await worker.idle();
  } finally {
    clearInterval(timer);
    await sweeping;
  }
  return swept;
}

export type RunOptions = WorkerOptions &
  Readonly<{ all?: boolean; onStart?: (visits: number, leastMsLeft: () => number) => void }>;

export async function runOnce(home: EmbeddedHome, options: RunOptions = {}): ReturnType<typeof sweep> {
  const worker = new Worker(home, options);
  await drainFeed(home);
  await queueDue(home, { ...options, aheadMs: AHEAD_MS });
  const taken = await worker.take();
  options.onStart?.(taken, () => worker.leastMsLeft());
  const swept = await sweepUntilIdle(home, worker);
  await drainFeed(home);
  const last = await worker.sweep({ final: true });
  swept.push(last);
  const alerts = swept.reduce((sum, each) => sum + each.alerts, 0);
  return { ...last, alerts, sent: swept.flatMap(({ sent }) => sent), failed: swept.flatMap(({ failed }) => failed) };
}
