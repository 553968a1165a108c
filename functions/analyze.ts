import type { DynamoDBStreamEvent } from "aws-lambda";
import { analyzeTraced } from "../lib/pipeline/traced.ts";
import { handlerOf } from "./support/handler.ts";
import { homeOf } from "./support/home.ts";
import { wakeFor } from "./support/wake-ups.ts";

const home = homeOf(process.env);

export const handler = handlerOf((event: DynamoDBStreamEvent) =>
  wakeFor("analyze", event, (key) => analyzeTraced(home, key)),
);
