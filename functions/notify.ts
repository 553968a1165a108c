import { MetricUnit } from "@aws-lambda-powertools/metrics";
import type { DynamoDBBatchResponse, DynamoDBStreamEvent, ScheduledEvent } from "aws-lambda";
import { subscriptionsOf } from "../lib/adapters/aws/topic.ts";
import { notify } from "../lib/alerts/send.ts";
import { sweep } from "../lib/pipeline/sweep.ts";
import { MINUTE_MS } from "../lib/ports/clock.ts";
import { carriersOf } from "./support/carriers.ts";
import { deadlineMsOf, handlerOf } from "./support/handler.ts";
import { cachedBetweenCalls, homeOf, releaseHostsAfter } from "./support/home.ts";
import { metrics } from "./support/metrics.ts";
import { fromStack } from "./support/stores.ts";
import { wakeFor } from "./support/wake-ups.ts";

const openHome = cachedBetweenCalls((environment) => homeOf(environment, carriersOf(environment)));

export const handler = handlerOf(
  async (event: DynamoDBStreamEvent | ScheduledEvent, context): Promise<DynamoDBBatchResponse | undefined> => {
    const home = await openHome();
    if ("Records" in event)
      return releaseHostsAfter(
        home,
        wakeFor("notify", event, (key) => notify(home, key)),
      );
    await releaseHostsAfter(home, sweep(home, { deadlineMs: deadlineMsOf(context, MINUTE_MS) }));
    const confirmed = (await subscriptionsOf(fromStack("awsTopic"))).filter(({ isConfirmed }) => isConfirmed);
    metrics.addMetric("ConfirmedSubscribers", MetricUnit.Count, confirmed.length).publishStoredMetrics();
    return undefined;
  },
);
