import { runJobs } from "../lib/app/jobs/run.ts";
import { MINUTE_MS } from "../lib/ports/clock.ts";
import { carriersOf } from "./support/carriers.ts";
import { deadlineMsOf, handlerOf } from "./support/handler.ts";
import { homeOf, kept, releasing } from "./support/home.ts";

/** A job may take this long to reach its next checkpoint. */
const SPARE_MS = 5 * MINUTE_MS;

const openHome = kept((environment) => homeOf(environment, carriersOf(environment)));

export const handler = handlerOf(async (_event: unknown, context) => {
  const home = await openHome();
  await releasing(home, runJobs(home, { deadlineMs: deadlineMsOf(context, SPARE_MS) }));
});
