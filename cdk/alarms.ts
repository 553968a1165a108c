import { Duration } from "aws-cdk-lib";
import { Alarm, type AlarmProps, ComparisonOperator, TreatMissingData } from "aws-cdk-lib/aws-cloudwatch";
import { SnsAction } from "aws-cdk-lib/aws-cloudwatch-actions";
import type { ITopic } from "aws-cdk-lib/aws-sns";
import { Queue, QueueEncryption, type QueueProps } from "aws-cdk-lib/aws-sqs";
import type { Construct } from "constructs";
import type { Shared, StageFunction } from "./function.ts";

export const QUARTER_HOUR = Duration.minutes(15);

type Watch = Readonly<{ meaning: string }> & Pick<AlarmProps, "metric" | "threshold"> & Partial<AlarmProps>;

/** `name` is also the heading of the alarm's entry in the runbook. */
export function addAlarm(scope: Construct, name: string, topic: ITopic, { meaning, ...props }: Watch): void {
  new Alarm(scope, name, {
    alarmDescription: `${meaning} See "${name}" in linkdrift's docs/administrators/runbook.md.`,
    comparisonOperator: ComparisonOperator.GREATER_THAN_OR_EQUAL_TO_THRESHOLD,
    evaluationPeriods: 1,
    treatMissingData: TreatMissingData.NOT_BREACHING,
    ...props,
  }).addAlarmAction(new SnsAction(topic));
}

/** One failed run mends itself. Failures through three quarters of an hour do not. */
export const failing = ({ lambda }: Pick<StageFunction, "lambda">, meaning: string): Watch => ({
  meaning,
  metric: lambda.metricErrors({ period: QUARTER_HOUR }),
  threshold: 1,
  evaluationPeriods: 3,
});

export const privateQueue = (
  scope: Construct,
  id: string,
  { encryptionKey }: Pick<Shared, "encryptionKey">,
  props: QueueProps = {},
): Queue =>
  new Queue(scope, id, {
    enforceSSL: true,
    retentionPeriod: Duration.days(14),
    ...(encryptionKey ? { encryptionMasterKey: encryptionKey } : { encryption: QueueEncryption.SQS_MANAGED }),
    ...props,
  });

/** A dead-letter queue that cannot fill unnoticed. */
export function deadLetters(
  scope: Construct,
  name: string,
  shared: Pick<Shared, "encryptionKey" | "alarms">,
  meaning: string,
): Queue {
  const queue = privateQueue(scope, `${name}Queue`, shared, { visibilityTimeout: Duration.minutes(10) });
  addAlarm(scope, name, shared.alarms, {
    meaning,
    metric: queue.metricApproximateNumberOfMessagesVisible(),
    threshold: 1,
  });
  return queue;
}
