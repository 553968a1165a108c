import { Duration, RemovalPolicy } from "aws-cdk-lib";
import { Rule, Schedule } from "aws-cdk-lib/aws-events";
import { LambdaFunction } from "aws-cdk-lib/aws-events-targets";
import { PolicyStatement, Role, ServicePrincipal } from "aws-cdk-lib/aws-iam";
import { Architecture, Function as Lambda, Runtime } from "aws-cdk-lib/aws-lambda";
import { LogGroup, type RetentionDays } from "aws-cdk-lib/aws-logs";
import type { ITopic } from "aws-cdk-lib/aws-sns";
import { Construct } from "constructs";
import { codeOf } from "./code.ts";
import type { LinkdriftProps } from "./props.ts";
import type { Store, StoreAccess } from "./store.ts";

/** What every stage is given. */
export type Shared = Pick<LinkdriftProps, "encryptionKey" | "network" | "secret" | "mailFrom"> &
  Readonly<{
    store: Store;
    alarms: ITopic;
    environment: Readonly<Record<string, string>>;
    logRetention: RetentionDays;
  }>;

type FunctionProps = Readonly<{
  /** The entry's name in functions/. */
  entry: string;
  description: string;
  memoryMb: number;
  timeout: Duration;
  access: StoreAccess;
  /** Only a function that talks to other people's servers needs their keys. */
  readsSecret: boolean;
}>;

/** What Lambda needs to put a function in a VPC. It takes no narrower resource than `*`. */
export const NETWORK_ACTIONS = [
  "CreateNetworkInterface",
  "DescribeNetworkInterfaces",
  "DescribeSubnets",
  "DeleteNetworkInterface",
  "AssignPrivateIpAddresses",
  "UnassignPrivateIpAddresses",
].map((action) => `ec2:${action}`);

/** Logs outlive the stack, since they are the record of who did what. */
export const keptLogs = (scope: Construct, id: string, { encryptionKey, logRetention }: Shared): LogGroup =>
  new LogGroup(scope, id, {
    encryptionKey,
    retention: logRetention,
    removalPolicy: RemovalPolicy.RETAIN_ON_UPDATE_OR_DELETE,
  });

/** A prebuilt function with a log group and a role of its own. */
export class StageFunction extends Construct {
  readonly lambda: Lambda;
  readonly #shared: Shared;

  constructor(scope: Construct, id: string, shared: Shared, props: FunctionProps) {
    super(scope, id);
    this.#shared = shared;
    const { store, network, encryptionKey, secret } = shared;
    const logGroup = keptLogs(this, "Logs", shared);
    const role = new Role(this, "Role", { assumedBy: new ServicePrincipal("lambda.amazonaws.com") });

    this.lambda = new Lambda(this, "Function", {
      description: `linkdrift: ${props.description}`,
      code: codeOf(props.entry, Boolean(secret || shared.environment.LINKDRIFT_BROWSER)),
      handler: "index.handler",
      runtime: Runtime.NODEJS_24_X,
      architecture: Architecture.ARM_64,
      memorySize: props.memoryMb,
      timeout: props.timeout,
      environment: shared.environment,
      environmentEncryption: encryptionKey,
      vpc: network?.vpc,
      vpcSubnets: network?.subnets,
      securityGroups: network?.securityGroups,
      logGroup,
      role,
    });

    logGroup.grantWrite(role);
    for (const statement of store.statementsFor(props.access)) role.addToPolicy(statement);
    encryptionKey?.grant(role, "kms:Decrypt", "kms:GenerateDataKey");
    if (network) role.addToPolicy(new PolicyStatement({ actions: NETWORK_ACTIONS, resources: ["*"] }));
    if (secret && props.readsSecret) {
      secret.grantRead(role);
      this.lambda.addEnvironment("LINKDRIFT_AWS_SECRET", secret.secretArn);
    }
  }

  /** A run that fails or is late is not made again, because the next one takes up its work. */
  runEvery(interval: Duration): void {
    const once = { retryAttempts: 0, maxEventAge: Duration.minutes(5) };
    this.lambda.configureAsyncInvoke(once);
    new Rule(this, "Schedule", { schedule: Schedule.rate(interval), targets: [new LambdaFunction(this.lambda, once)] });
  }

  allowMail(): void {
    const { mailFrom } = this.#shared;
    if (!mailFrom) return;
    const { stack } = this.lambda;
    this.lambda.addEnvironment("LINKDRIFT_MAIL_FROM", mailFrom);
    this.lambda.addToRolePolicy(
      new PolicyStatement({
        actions: ["ses:SendEmail", "ses:SendRawEmail"],
        // SES may check the sender's address or its domain, a default configuration set and, in its sandbox, the recipient.
        resources: ["identity", "configuration-set"].map((resource) =>
          stack.formatArn({ service: "ses", resource, resourceName: "*" }),
        ),
        conditions: { StringEquals: { "ses:FromAddress": mailFrom } },
      }),
    );
  }
}
