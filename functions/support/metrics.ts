import { Metrics } from "@aws-lambda-powertools/metrics";

/** The alarms in cdk/stages.ts watch these. */
export const metrics = new Metrics({ namespace: "linkdrift" });
