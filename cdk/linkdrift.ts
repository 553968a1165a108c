// What the package exports as `linkdrift/cdk`.
import { CfnOutput, Stack } from "aws-cdk-lib";
import type { ITable } from "aws-cdk-lib/aws-dynamodb";
import { PermissionsBoundary, PolicyStatement, ServicePrincipal } from "aws-cdk-lib/aws-iam";
import { Alias } from "aws-cdk-lib/aws-kms";
import { RetentionDays } from "aws-cdk-lib/aws-logs";
import type { IBucket } from "aws-cdk-lib/aws-s3";
import { type ITopic, Topic } from "aws-cdk-lib/aws-sns";
import { EmailSubscription } from "aws-cdk-lib/aws-sns-subscriptions";
import { Construct } from "constructs";
import { USUAL_FETCHERS } from "../lib/pipeline/dispatch.ts";
import { deadLetters } from "./alarms.ts";
import { Api } from "./api.ts";
import { addDashboard } from "./dashboard.ts";
import { allowDoctor } from "./doctor.ts";
import { acknowledgeExceptions } from "./exceptions.ts";
import { FrontDoor } from "./front-door.ts";
import type { Shared } from "./function.ts";
import { checkProps, type LinkdriftProps } from "./props.ts";
import { Published } from "./published.ts";
import { Render } from "./render.ts";
import { Analyze, Dispatch, Fetch, Jobs, Notify, TokenMaker, visitQueues } from "./stages.ts";
import { Store } from "./store.ts";

export type { LinkdriftProps };

function topics(scope: Construct, { adminEmail, encryptionKey }: LinkdriftProps): Record<"alerts" | "alarms", Topic> {
  const masterKey = encryptionKey ?? Alias.fromAliasName(scope, "SnsKey", "alias/aws/sns");
  const alerts = new Topic(scope, "Alerts", { displayName: "linkdrift", masterKey, enforceSSL: true });
  // CloudWatch cannot publish to a topic under AWS's own key. An alarm holds nothing of a collection.
  const alarms = new Topic(scope, "Alarms", {
    displayName: "linkdrift alarms",
    masterKey: encryptionKey,
    enforceSSL: true,
  });
  // The policy that enforces TLS replaces the default one, which is what would have let CloudWatch in.
  const cloudWatch = new ServicePrincipal("cloudwatch.amazonaws.com");
  const conditions = { StringEquals: { "aws:SourceAccount": Stack.of(scope).account } };
  alarms.addToResourcePolicy(
    new PolicyStatement({
      principals: [cloudWatch],
      actions: ["sns:Publish"],
      resources: [alarms.topicArn],
      conditions,
    }),
  );
  for (const topic of [alerts, alarms]) topic.addSubscription(new EmailSubscription(adminEmail));
  return { alerts, alarms };
}

/** A whole installation of linkdrift. A stack holds at most one, since the command line finds it by the stack's outputs. */
export class Linkdrift extends Construct {
  /** The address of the console and the API. */
  readonly url: string;
  /** Carries every alert, with `collection` and `kind` as attributes. */
  readonly alerts: ITopic;
  /** Carries the alarms about linkdrift's own health. */
  readonly alarms: ITopic;
  readonly table: ITable;
  readonly bucket: IBucket;

  constructor(scope: Construct, id: string, props: LinkdriftProps) {
    super(scope, id);
    const { stackName, region } = Stack.of(this);
    checkProps(props, region);
    const { encryptionKey, permissionsBoundary, logRetention = RetentionDays.ONE_YEAR } = props;
    if (permissionsBoundary) PermissionsBoundary.of(this).apply(permissionsBoundary);

    const store = new Store(this, "Store", { encryptionKey, logRetention });
    const door = new FrontDoor(this, "FrontDoor", props);
    store.allowBrowsersAt(door.url);
    const { alerts, alarms } = topics(this, props);
    const visits = visitQueues(this, { encryptionKey, alarms });
    const deadWakeUps = deadLetters(
      this,
      "DeadWakeUps",
      { encryptionKey, alarms },
      "Analyze or notify gave up on a record.",
    );

    const environment = {
      ...props.settings,
      LINKDRIFT_ADMIN_EMAIL: props.adminEmail,
      LINKDRIFT_PUBLIC_URL: door.url,
      LINKDRIFT_AWS_TABLE: store.table.tableName,
      LINKDRIFT_AWS_BUCKET: store.bucket.bucketName,
      LINKDRIFT_AWS_QUEUE: visits.queue.queueUrl,
      LINKDRIFT_AWS_DEAD_VISITS: visits.dead.queueUrl,
      POWERTOOLS_SERVICE_NAME: stackName,
    };
    const { fetchConcurrency = USUAL_FETCHERS } = props;
    const shared: Shared = { ...props, store, alarms, environment, logRetention };
    new Dispatch(this, shared, visits.queue, fetchConcurrency);
    const fetch = new Fetch(this, shared, visits.queue, fetchConcurrency);
    if (props.render) new Render(this, shared, fetch.lambda);
    new Analyze(this, shared, deadWakeUps);
    new Notify(this, shared, deadWakeUps, alerts);
    const api = new Api(this, shared, door, new Jobs(this, shared, visits.queue, alerts).lambda, visits);
    api.lambda.addEnvironment("LINKDRIFT_PUBLISHED_URL", new Published(this, shared).url);
    const token = new TokenMaker(this, shared);
    allowDoctor(this, api.lambda, { ...props, fetchConcurrency, alerts, alarms, deadVisits: visits.dead, deadWakeUps });
    addDashboard(this, visits.queue, store.table);
    acknowledgeExceptions(this);

    const outputs = {
      Url: door.url,
      DnsTarget: props.domain && door.dnsTarget,
      Alerts: alerts.topicArn,
      Table: store.table.tableName,
      Bucket: store.bucket.bucketName,
      Queue: visits.queue.queueUrl,
      DeadVisits: visits.dead.queueUrl,
      DeadWakeUps: deadWakeUps.queueUrl,
      ApiFunction: api.lambda.functionName,
      TokenFunction: token.lambda.functionName,
    };
    for (const [name, value] of Object.entries(outputs))
      if (value) new CfnOutput(this, `${name}Output`, { key: `Linkdrift${name}`, value });

    this.url = door.url;
    this.alerts = alerts;
    this.alarms = alarms;
    this.table = store.table;
    this.bucket = store.bucket;
  }
}
