import { MINUTE_MS } from "../../ports/clock.ts";

type Stage = Readonly<{
  /** What it is waiting for meanwhile, and what has then happened. */
  awaited: string;
  passed: string;
  limitMs: number;
  remedy: string;
}>;

/** One interval of a five-minute schedule, with time for a late start and for the work. */
const ROUND_LIMIT_MS = 7 * MINUTE_MS;
const LIMIT_MS = 3 * MINUTE_MS;

const readLog = (name: string): string => `Read the log group <stack>-Linkdrift${name}Logs.`;

/** In the order in which the canary passes them. */
export const STAGES = {
  schedule: {
    awaited: "dispatch, which runs every five minutes",
    passed: "Dispatch put the canary in the queue.",
    limitMs: ROUND_LIMIT_MS,
    remedy: `Check that dispatch's rule is enabled in EventBridge. ${readLog("Dispatch")} After a large import, wait.`,
  },
  queue: {
    awaited: "the queue to hand the canary to fetch",
    passed: "The queue handed it to fetch.",
    // The visits of one round may be ahead of it.
    limitMs: ROUND_LIMIT_MS,
    remedy: `Check that fetch's SQS trigger is enabled, and that Lambda is not throttling it. ${readLog("Fetch")}`,
  },
  fetch: {
    awaited: "fetch to get the canary's page",
    passed: "Fetch got its page.",
    limitMs: LIMIT_MS,
    remedy:
      "Check that fetch has a way out to the web, by the subnets' route or LINKDRIFT_PROXY_URL, and that no host rule " +
      `covers the page. If its name leads to a private address, allow that in LINKDRIFT_ALLOW_PRIVATE. ${readLog("Fetch")}`,
  },
  s3: {
    awaited: "the snapshot to be stored",
    passed: "The snapshot was stored in S3.",
    limitMs: LIMIT_MS,
    remedy: "Check that the bucket's policy, the key's policy and the permissions boundary let fetch write objects.",
  },
  stream: {
    awaited: "the table's stream to wake analyze",
    passed: "The table's stream woke analyze.",
    limitMs: LIMIT_MS,
    remedy: `Check that analyze's DynamoDB trigger is enabled, and not held up by a record that fails. ${readLog("Analyze")}`,
  },
  analyze: {
    awaited: "analyze to judge the visit",
    passed: "Analyze judged the visit.",
    limitMs: LIMIT_MS,
    remedy: `Check that analyze may read the bucket and write the table. ${readLog("Analyze")}`,
  },
  notify: {
    awaited: "notify to publish a test message",
    passed: "Notify published a test message to the topic for alerts.",
    limitMs: LIMIT_MS,
    remedy: `Check that notify's DynamoDB trigger is enabled, and that it may use the topic and its key. ${readLog("Notify")}`,
  },
  sweep: {
    awaited: "the sweep that sends alerts, which runs every five minutes",
    passed: "The sweep that sends alerts has run.",
    limitMs: ROUND_LIMIT_MS,
    remedy: `Check that notify's rule is enabled in EventBridge. ${readLog("Notify")}`,
  },
} as const satisfies Record<string, Stage>;

export type StageName = keyof typeof STAGES;

export const STAGE_NAMES = Object.keys(STAGES) as StageName[];
