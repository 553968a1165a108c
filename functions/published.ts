import type { Handler } from "aws-lambda";
import { handle, type LambdaEvent } from "hono/aws-lambda";
import { servePublished } from "../lib/api/published.ts";
import { handlerOf } from "./support/handler.ts";
import { cachedBetweenCalls, homeOf } from "./support/home.ts";

const open = cachedBetweenCalls((environment) => handle(servePublished(homeOf(environment).blobs)));

/** Unlike the API, it logs no request, because its callers are an institution's readers. */
export const handler: Handler = handlerOf(async (event: LambdaEvent) => (await open())(event));
