// The doctor's checks of the account that a stack stands in. They only read.
import { GetAccountSettingsCommand, LambdaClient } from "@aws-sdk/client-lambda";
import { type Finding, fail, finding, pass, type Result, warn } from "../../../ports/findings.ts";
import { CLIENT_CONFIG, calling, remedyIfDenied } from "../calls.ts";
import { countMessages } from "../queue.ts";
import { subscriptionsOf } from "../topic.ts";
import { checkAlarms } from "./alarms.ts";
import type { Deployment } from "./deployment.ts";
import { inspectMail } from "./mail.ts";

/** The three on a schedule, the stream's two readers, and two for the console and for readers. */
const OTHER_FUNCTIONS = 7;
const RENDERS_BY_ONE_FETCHER = 2;

async function checkConcurrency({ fetchers, hasRender }: Deployment): Promise<Result> {
  const { AccountLimit } = await calling(
    "Lambda",
    new LambdaClient(CLIENT_CONFIG).send(new GetAccountSettingsCommand()),
  );
  // What other functions have reserved is closed to ours.
  const allowed = AccountLimit?.UnreservedConcurrentExecutions;
  if (allowed === undefined) throw new Error("Lambda did not say what the quota is.");
  const renders = hasRender ? fetchers * RENDERS_BY_ONE_FETCHER : 0;
  const needed = fetchers + renders + OTHER_FUNCTIONS;
  const shares = `${fetchers} to fetch, ${renders ? `${renders} to render, ` : ""}and ${OTHER_FUNCTIONS} for the rest`;
  const detail = `The account may run ${allowed} functions at once, and linkdrift needs ${needed}: ${shares}.`;
  if (allowed >= needed) return pass(detail);
  return fail(
    detail,
    `In Service Quotas, ask for ${needed - allowed} or more further "Concurrent executions" for Lambda. ` +
      `Or deploy with a lower fetchConcurrency${hasRender ? ", or without render" : ""}.`,
  );
}

async function checkSubscribers(topicArn: string, carried: string, adminEmail: string): Promise<Result> {
  const all = await subscriptionsOf(topicArn);
  const admins = all.filter(({ endpoint }) => endpoint.toLowerCase() === adminEmail.toLowerCase());
  if (admins.some(({ isConfirmed }) => isConfirmed)) return pass(`${adminEmail} gets the ${carried}.`);
  const subscribe = `"aws sns subscribe --topic-arn ${topicArn} --protocol email --notification-endpoint ${adminEmail}"`;
  const [detail, remedy] = admins.some(({ isPending }) => isPending)
    ? [`${adminEmail} has not confirmed its subscription.`, `Open the link in SNS's mail. ${subscribe} sends another.`]
    : [`The subscription of ${adminEmail} has expired or been ended.`, `Run ${subscribe}, and confirm the mail.`];
  return all.some(({ isConfirmed }) => isConfirmed)
    ? warn(`${detail} Another subscriber gets the ${carried}.`, remedy)
    : fail(`${detail} Nobody gets the ${carried} from this topic.`, remedy);
}

async function checkDeadLetters({ stackName, deadVisits, deadWakeUps }: Deployment): Promise<Result> {
  const [visits, wakeUps] = await Promise.all([countMessages(deadVisits), countMessages(deadWakeUps)]);
  if (visits + wakeUps === 0) return pass("Both dead-letter queues are empty.");
  return fail(
    `Messages have failed for good: ${visits} in DeadVisits, and ${wakeUps} in DeadWakeUps.`,
    `Mend the cause, as docs/administrators/runbook.md says, and run "linkdrift redrive --stack ${stackName}".`,
  );
}

export async function inspectAccount(deployment: Deployment): Promise<Finding[]> {
  const { adminEmail, alertsTopic, alarmsTopic, alarms } = deployment;
  const mayList = remedyIfDenied("sns:ListSubscriptionsByTopic");
  const findings = await Promise.all([
    finding("concurrency", remedyIfDenied("lambda:GetAccountSettings"), () => checkConcurrency(deployment)),
    inspectMail(deployment),
    finding("alerts-topic", mayList, () => checkSubscribers(alertsTopic, "alerts", adminEmail)),
    finding("alarms-topic", mayList, () => checkSubscribers(alarmsTopic, "alarms", adminEmail)),
    finding("dead-letters", remedyIfDenied("sqs:GetQueueAttributes"), () => checkDeadLetters(deployment)),
    finding("alarms", remedyIfDenied("cloudwatch:DescribeAlarms"), () => checkAlarms(alarms)),
  ]);
  return findings.flat();
}
