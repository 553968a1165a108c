import { announceFirstChecks } from "../lib/app/first-check.ts";
import { runJobs } from "../lib/app/jobs/run.ts";
import { MINUTE_MS, SECOND_MS } from "../lib/ports/clock.ts";
import { migrate } from "../lib/store/migration/migrate.ts";
import { carriersOf } from "./support/carriers.ts";
import { deadlineMsOf, handlerOf } from "./support/handler.ts";
import { cachedBetweenCalls, homeOf, releaseHostsAfter } from "./support/home.ts";

/** A job may take this long to reach its next checkpoint. */
const SPARE_MS = 5 * MINUTE_MS;

/** A function of the earlier version may run for ten minutes after a deployment has replaced it. */
const OVERLAP_MS = 15 * MINUTE_MS;
/** The schedule starts this function every minute, and the next start goes on with the migration. */
const MIGRATING_MS = 45 * SECOND_MS;

const openHome = cachedBetweenCalls((environment) => homeOf(environment, carriersOf(environment)));

export const handler = handlerOf(async (_event: unknown, context) => {
  const home = await openHome();
  try {
    await migrate(home, {
      waitMs: OVERLAP_MS,
      deadlineMs: home.clock.nowMs() + MIGRATING_MS,
      onProgress: (progress) => home.log.info("Upgrading the store.", progress),
    });
    await announceFirstChecks(home);
  } finally {
    await releaseHostsAfter(home, runJobs(home, { deadlineMs: deadlineMsOf(context, SPARE_MS) }));
  }
});
