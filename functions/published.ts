import type { Handler } from "aws-lambda";
import { handle, type LambdaEvent } from "hono/aws-lambda";
import { servePublished } from "../lib/api/published.ts";
import { handlerOf } from "./support/handler.ts";
import { stores } from "./support/stores.ts";

const answer = handle(servePublished(stores.blobs));

/** Unlike the API, it logs no request, because its callers are an institution's readers. */
export const handler: Handler = handlerOf((event: LambdaEvent) => answer(event));
