import { Logger } from "@aws-lambda-powertools/logger";
import { injectLambdaContext } from "@aws-lambda-powertools/logger/middleware";
import middy, { type MiddyfiedHandler } from "@middy/core";
import type { Context } from "aws-lambda";
import { masked } from "../../lib/page/credentials.ts";
import type { Log } from "../../lib/ports/ports.ts";

const logger = new Logger({ jsonReplacerFn: (_, value) => (typeof value === "string" ? masked(value) : value) });

export const log: Log = {
  info: (message, details = {}) => logger.info(message, details),
  warn: (message, details = {}) => logger.warn(message, details),
  error: (message, details = {}) => logger.error(message, details),
};

/** Every line that the handler logs carries the invocation's id. Events are never logged, since they hold tokens. */
export const handlerOf = <Event, Result>(
  handle: (event: Event, context: Context) => Promise<Result>,
): MiddyfiedHandler<Event, Result> =>
  middy<Event, Result>()
    .use(injectLambdaContext(logger, { logEvent: false }))
    .handler(handle);

/** The time at which `spareMs` of the invocation will be left. */
export const deadlineMsOf = (context: Context, spareMs: number): number =>
  Date.now() + context.getRemainingTimeInMillis() - spareMs;
