import { setMaxListeners } from "node:events";
import type { SQSBatchResponse, SQSEvent } from "aws-lambda";
import { fetchVisit, fetchVisits } from "../lib/pipeline/fetch.ts";
import { tracedFetch } from "../lib/pipeline/traced.ts";
import { SECOND_MS } from "../lib/ports/clock.ts";
import { settingOf } from "../lib/settings/environment.ts";
import type { RenderFunction } from "../lib/web/browser/rounds.ts";
import { handlerOf } from "./support/handler.ts";
import { cachedBetweenCalls, homeOf } from "./support/home.ts";

/** Time to put off what is not done, so that one endless visit does not fail its whole batch. */
const SPARE_MS = 30 * SECOND_MS;

function renderFunctionOf(name: string | undefined): RenderFunction | undefined {
  if (!name) return undefined;
  return async (round, signal) => (await import("../lib/adapters/aws/invoke.ts")).callFunction(name, round, signal);
}

const renderFunction = renderFunctionOf(settingOf(process.env, "awsRender"));
const home = cachedBetweenCalls((environment) => homeOf(environment, {}, { renderFunction }));

export const handler = handlerOf(async ({ Records }: SQSEvent, context): Promise<SQSBatchResponse> => {
  const messages = Records.map(({ messageId, body }) => ({ id: messageId, body }));
  const outOfTime = AbortSignal.timeout(context.getRemainingTimeInMillis() - SPARE_MS);
  setMaxListeners(0, outOfTime);
  const failed = await fetchVisits(await home(), messages, outOfTime, tracedFetch(fetchVisit));
  return { batchItemFailures: failed.map((itemIdentifier) => ({ itemIdentifier })) };
});
