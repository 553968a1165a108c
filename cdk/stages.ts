// A construct for each stage, owning its function, trigger, grants and alarms.
import { Duration, Stack } from "aws-cdk-lib";
import { ComparisonOperator, Metric, Stats, TreatMissingData } from "aws-cdk-lib/aws-cloudwatch";
import { PolicyStatement } from "aws-cdk-lib/aws-iam";
import { FilterCriteria, FilterRule, StartingPosition } from "aws-cdk-lib/aws-lambda";
import { DynamoEventSource, SqsDlq, SqsEventSource } from "aws-cdk-lib/aws-lambda-event-sources";
import type { ITopic } from "aws-cdk-lib/aws-sns";
import type { IQueue, Queue } from "aws-cdk-lib/aws-sqs";
import type { Construct } from "constructs";
import { ROUND_MS } from "../lib/pipeline/dispatch.ts";
import { SCRATCH } from "../lib/ports/blobs.ts";
import { QUEUE_LIMITS } from "../lib/ports/queue.ts";
import { INDEXES, type Stage } from "../lib/ports/table.ts";
import { addAlarm, deadLetters, failing, privateQueue, QUARTER_HOUR } from "./alarms.ts";
import { type Shared, StageFunction } from "./function.ts";
import { READ_AND_WRITE, type StoreAccess } from "./store.ts";

const SNAPSHOTS = ["resources/", `${SCRATCH}fleeting/`];
const COLLECTIONS = "collections/";
const BULLETINS = `${SCRATCH}notify/`;

/** The API and the jobs do whatever a user may ask. */
export const EVERYTHING: StoreAccess = { table: READ_AND_WRITE, indexes: INDEXES, get: [""], put: [""], delete: [""] };

const FETCH_TIMEOUT = Duration.minutes(3);
/** A batch costs as long as its slowest page, so fuller is cheaper. A longer window would undo a host's slots. */
const FETCH_BATCH = { batchSize: 100, maxBatchingWindow: Duration.seconds(5) };

/** A metric that a function writes to its log. */
const ownMetric = (scope: Construct, metricName: string, statistic: string): Metric =>
  new Metric({
    namespace: "linkdrift",
    metricName,
    dimensionsMap: { service: Stack.of(scope).stackName },
    statistic,
    period: QUARTER_HOUR,
  });

export type VisitQueues = Readonly<{ queue: Queue; dead: Queue }>;

export function visitQueues(scope: Construct, shared: Pick<Shared, "encryptionKey" | "alarms">): VisitQueues {
  const dead = deadLetters(scope, "DeadVisits", shared, "A visit failed five times for a reason of our own.");
  const queue = privateQueue(scope, "Visits", shared, {
    // Lambda's guide asks for six times the function's time limit, plus the batching window.
    visibilityTimeout: Duration.seconds(6 * FETCH_TIMEOUT.toSeconds()).plus(FETCH_BATCH.maxBatchingWindow),
    retentionPeriod: Duration.days(4),
    deadLetterQueue: { queue: dead, maxReceiveCount: QUEUE_LIMITS.tries },
  });
  return { queue, dead };
}

/** The filter lets through only new rows that name this stage, so a stage's own writes never wake it. */
const wakeUps = (stage: Stage, { store }: Shared, dead: IQueue, maxBatchingWindow: Duration): DynamoEventSource =>
  new DynamoEventSource(store.table, {
    filters: [
      FilterCriteria.filter({
        eventName: FilterRule.isEqual("INSERT"),
        dynamodb: { NewImage: { wakes: { S: FilterRule.isEqual(stage) } } },
      }),
    ],
    startingPosition: StartingPosition.TRIM_HORIZON,
    batchSize: 100,
    maxBatchingWindow,
    reportBatchItemFailures: true,
    bisectBatchOnError: true,
    retryAttempts: 8,
    // Half of the stream's 24 hours, so that what is given up on can still be redriven.
    maxRecordAge: Duration.hours(12),
    onFailure: new SqsDlq(dead),
  });

export class Dispatch extends StageFunction {
  constructor(scope: Construct, shared: Shared, queue: IQueue, fetchers: number) {
    super(scope, "Dispatch", shared, {
      entry: "dispatch",
      description: "queues the visits that are due",
      memoryMb: 1024,
      // Shorter than a round, so that two never give out the same slots.
      timeout: Duration.minutes(4),
      access: {
        table: ["GetItem", "BatchGetItem", "Query", "PutItem", "UpdateItem", "BatchWriteItem", "ConditionCheckItem"],
        indexes: ["i1"],
      },
      readsSecret: false,
    });
    queue.grant(this.lambda, "sqs:SendMessage");
    this.lambda.addEnvironment("LINKDRIFT_AWS_FETCHERS", String(fetchers));
    this.runEvery(Duration.millis(ROUND_MS));

    addAlarm(this, "VisitsOverdue", shared.alarms, {
      meaning: "Visits have been over an hour late, or dispatch has not finished a round, for an hour.",
      metric: ownMetric(this, "OverdueSeconds", Stats.MAXIMUM),
      threshold: Duration.hours(1).toSeconds(),
      evaluationPeriods: 4,
      treatMissingData: TreatMissingData.BREACHING,
    });
  }
}

export class Fetch extends StageFunction {
  constructor(scope: Construct, shared: Shared, queue: IQueue, maxConcurrency: number) {
    super(scope, "Fetch", shared, {
      entry: "fetch",
      description: "visits pages and stores their snapshots",
      // Reading a PDF may take 384 MB beside the batch's bodies.
      memoryMb: 1024,
      timeout: FETCH_TIMEOUT,
      access: { table: READ_AND_WRITE, put: SNAPSHOTS },
      readsSecret: true,
    });
    // The cap is on the poller. Reserved concurrency would throttle messages into the dead-letter queue instead.
    this.lambda.addEventSource(
      new SqsEventSource(queue, { ...FETCH_BATCH, maxConcurrency, reportBatchItemFailures: true }),
    );

    addAlarm(this, "QueueAge", shared.alarms, {
      meaning: "A visit has waited in the queue for two hours.",
      metric: queue.metricApproximateAgeOfOldestMessage({ period: QUARTER_HOUR }),
      threshold: Duration.hours(2).toSeconds(),
    });
    addAlarm(this, "LoopDetected", shared.alarms, {
      meaning: "Lambda took fetch for part of a loop, and dropped visits.",
      metric: this.lambda.metric("RecursiveInvocationsDropped", { statistic: Stats.SUM }),
      threshold: 1,
    });
  }
}

export class Analyze extends StageFunction {
  constructor(scope: Construct, shared: Shared, dead: IQueue) {
    super(scope, "Analyze", shared, {
      entry: "analyze",
      description: "judges each visit against its page's habit",
      memoryMb: 1024,
      timeout: Duration.minutes(10),
      access: { table: READ_AND_WRITE, get: [...SNAPSHOTS, COLLECTIONS], put: SNAPSHOTS, delete: SNAPSHOTS },
      readsSecret: false,
    });
    this.lambda.addEventSource(wakeUps("analyze", shared, dead, Duration.seconds(10)));

    addAlarm(this, "StreamAge", shared.alarms, {
      meaning: "Visits wait over half an hour to be judged.",
      metric: this.lambda.metric("IteratorAge", { statistic: Stats.MAXIMUM, period: QUARTER_HOUR }),
      threshold: Duration.minutes(30).toMilliseconds(),
    });
    // Only a stored visit invokes this function, so a free metric watches the whole pipeline.
    addAlarm(this, "NothingVisited", shared.alarms, {
      meaning: "No visit has been made for a day.",
      metric: this.lambda.metricInvocations({ period: Duration.hours(1) }),
      comparisonOperator: ComparisonOperator.LESS_THAN_THRESHOLD,
      threshold: 1,
      // Links that are all visited at one time of day leave a gap of a little over 24 hours.
      evaluationPeriods: 26,
      treatMissingData: TreatMissingData.BREACHING,
    });
  }
}

export class Notify extends StageFunction {
  constructor(scope: Construct, shared: Shared, dead: IQueue, alerts: ITopic) {
    const folders = [COLLECTIONS, BULLETINS];
    // The sweep compares the snapshots of the pages that have changed, and relearns the links that met a captive portal.
    const get = [...folders, ...SNAPSHOTS];
    super(scope, "Notify", shared, {
      entry: "notify",
      description: "sends alerts and keeps the catalogues fresh",
      memoryMb: 1024,
      timeout: Duration.minutes(5),
      access: { table: READ_AND_WRITE, indexes: ["i2", "i3"], get, put: folders, delete: folders },
      readsSecret: true,
    });
    alerts.grantPublish(this.lambda);
    this.lambda.addEnvironment("LINKDRIFT_AWS_TOPIC", alerts.topicArn);
    this.allowMail();
    this.runEvery(Duration.minutes(5));
    this.lambda.addEventSource(wakeUps("notify", shared, dead, Duration.seconds(0)));
    addAlarm(this, "NotifyFailing", shared.alarms, failing(this, "The sweep that sends alerts keeps failing."));

    // Each sweep ends by counting the topic's subscribers, so one metric serves both alarms.
    this.lambda.addToRolePolicy(
      new PolicyStatement({ actions: ["sns:ListSubscriptionsByTopic"], resources: [alerts.topicArn] }),
    );
    const noneForAnHour = {
      comparisonOperator: ComparisonOperator.LESS_THAN_THRESHOLD,
      threshold: 1,
      evaluationPeriods: 4,
    };
    addAlarm(this, "NoSweep", shared.alarms, {
      meaning: "No sweep has finished for an hour, so no alert is leaving.",
      metric: ownMetric(this, "ConfirmedSubscribers", Stats.SAMPLE_COUNT),
      ...noneForAnHour,
      treatMissingData: TreatMissingData.BREACHING,
    });
    addAlarm(this, "NoSubscriber", shared.alarms, {
      meaning: "The topic that carries the alerts has no confirmed subscriber.",
      metric: ownMetric(this, "ConfirmedSubscribers", Stats.MAXIMUM),
      ...noneForAnHour,
    });
  }
}

export class Jobs extends StageFunction {
  constructor(scope: Construct, shared: Shared, queue: IQueue, alerts: ITopic) {
    super(scope, "Jobs", shared, {
      entry: "jobs",
      description: "runs imports, exports and other long work",
      // Lambda sizes the young heap by this, and any more lets garbage take the process past 512 MB. The rest is for
      // the process that reads a list.
      memoryMb: 1280,
      timeout: Duration.minutes(10),
      access: EVERYTHING,
      readsSecret: true,
    });
    // A batch of "check now" that outlasts its request is finished here.
    queue.grant(this.lambda, "sqs:SendMessage");
    // A job addresses its warnings about domains, and notify sends them, so it knows the carriers but may not use them.
    this.lambda.addEnvironment("LINKDRIFT_AWS_TOPIC", alerts.topicArn);
    if (shared.mailFrom) this.lambda.addEnvironment("LINKDRIFT_MAIL_FROM", shared.mailFrom);
    this.runEvery(Duration.minutes(1));
    addAlarm(this, "JobsFailing", shared.alarms, failing(this, "The function that runs jobs keeps failing."));
  }
}

/** Has no trigger and no resource policy, so only those whom IAM lets invoke it can make a token. */
export class TokenMaker extends StageFunction {
  constructor(scope: Construct, shared: Shared) {
    super(scope, "Token", shared, {
      entry: "token",
      description: "makes an API token for an administrator of this account",
      memoryMb: 512,
      timeout: Duration.seconds(30),
      access: { table: ["GetItem", "BatchGetItem", "Query", "PutItem"] },
      readsSecret: false,
    });
  }
}
