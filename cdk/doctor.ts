// What the doctor's checks need in the API function. `doctor --stack` reads the same variables from that function.
import { Token } from "aws-cdk-lib";
import { Alarm } from "aws-cdk-lib/aws-cloudwatch";
import { PolicyStatement } from "aws-cdk-lib/aws-iam";
import type { Function as Lambda } from "aws-cdk-lib/aws-lambda";
import type { ITopic } from "aws-cdk-lib/aws-sns";
import type { IQueue } from "aws-cdk-lib/aws-sqs";
import type { Construct } from "constructs";
import { identitiesOf } from "../lib/adapters/mail.ts";
import type { LinkdriftProps } from "./props.ts";

type Checked = Pick<LinkdriftProps, "mailFrom" | "render"> &
  Readonly<{ fetchConcurrency: number; alerts: ITopic; alarms: ITopic; deadVisits: IQueue; deadWakeUps: IQueue }>;

/** Call it once every alarm under `scope` has been made. */
export function allowDoctor(scope: Construct, api: Lambda, checked: Checked): void {
  const { mailFrom, alerts, alarms, deadVisits, deadWakeUps } = checked;
  const everyAlarm = scope.node.findAll().filter((part) => part instanceof Alarm);
  const environment = {
    STACK: api.stack.stackName,
    FETCHERS: String(checked.fetchConcurrency),
    HAS_RENDER: String(Boolean(checked.render)),
    TOPIC: alerts.topicArn,
    ALARMS_TOPIC: alarms.topicArn,
    DEAD_WAKE_UPS: deadWakeUps.queueUrl,
    ALARMS: everyAlarm.map(({ alarmName }) => alarmName).join(),
  };
  for (const [name, value] of Object.entries(environment)) api.addEnvironment(`LINKDRIFT_AWS_${name}`, value);

  const allow = (action: string, resources: string[]): void =>
    api.addToRolePolicy(new PolicyStatement({ actions: [action], resources }));
  allow("lambda:GetAccountSettings", ["*"]);
  allow("sns:ListSubscriptionsByTopic", [alerts.topicArn, alarms.topicArn]);
  allow("sqs:GetQueueAttributes", [deadVisits.queueArn, deadWakeUps.queueArn]);
  allow(
    "cloudwatch:DescribeAlarms",
    everyAlarm.map(({ alarmArn }) => alarmArn),
  );
  if (!mailFrom) return;
  allow("ses:GetAccount", ["*"]);
  // The domains of an address that only CloudFormation knows cannot be listed here.
  const identities = Token.isUnresolved(mailFrom) ? ["*"] : identitiesOf(mailFrom);
  allow(
    "ses:GetEmailIdentity",
    identities.map((resourceName) => api.stack.formatArn({ service: "ses", resource: "identity", resourceName })),
  );
}
