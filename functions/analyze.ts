import type { DynamoDBStreamEvent } from "aws-lambda";
import { analyze } from "../lib/pipeline/analyze.ts";
import { tracedAnalyze } from "../lib/pipeline/traced.ts";
import { readSettings } from "../lib/settings/settings.ts";
import { handlerOf } from "./support/handler.ts";
import { stores } from "./support/stores.ts";
import { wakeFor } from "./support/wake-ups.ts";

const home = { ...stores, settings: readSettings(process.env) };
const stage = tracedAnalyze(analyze);

export const handler = handlerOf((event: DynamoDBStreamEvent) => wakeFor("analyze", event, (key) => stage(home, key)));
