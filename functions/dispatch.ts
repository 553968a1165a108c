import { MetricUnit } from "@aws-lambda-powertools/metrics";
import { logMetrics } from "@aws-lambda-powertools/metrics/middleware";
import { dispatch } from "../lib/pipeline/dispatch.ts";
import { tracedQueue } from "../lib/pipeline/traced.ts";
import { MINUTE_MS, SECOND_MS } from "../lib/ports/clock.ts";
import { deadlineMsOf, handlerOf, log } from "./support/handler.ts";
import { cachedBetweenCalls, homeOf } from "./support/home.ts";
import { metrics } from "./support/metrics.ts";
import { fromStack, stores } from "./support/stores.ts";

const fetchers = Number(fromStack("awsFetchers"));
const home = cachedBetweenCalls((environment) => ({ ...homeOf(environment), queue: tracedQueue(stores) }));

export const handler = handlerOf(async (_event: unknown, context) => {
  const round = await dispatch(await home(), { deadlineMs: deadlineMsOf(context, MINUTE_MS), fetchers });
  metrics.addMetric("OverdueSeconds", MetricUnit.Seconds, round.overdueMs / SECOND_MS);
  if (round.sent + round.postponed > 0) log.info("Dispatched a round.", round);
}).use(logMetrics(metrics));
