import { readFileSync } from "node:fs";
import { CfnParameter, Stack, Validations } from "aws-cdk-lib";
import { AwsSolutionsChecks } from "cdk-nag";
import { describe, expect, test } from "vitest";
import { Linkdrift } from "../../dist/cdk/linkdrift.js";
import { addStack } from "../../dist/cdk/stack.js";
import { arn, ENV, EVERY_OPTION, resourcesOf, synthesize, withApp } from "../support/stack.ts";

const { adminEmail, kmsKeyArn, domainName, certificateArn } = EVERY_OPTION;
const domain = { domainName, certificateArn };

// Synthesis throws on any finding of cdk-nag that has no reason, and on whatever CloudFormation's schemas refuse.
const checked = (options: object) =>
  synthesize({ adminEmail, ...options }, {}, (app) => Validations.of(app).addPlugins(new AwsSolutionsChecks(app)));

const plain = checked({});
const withDomain = checked(domain);
const hardened = checked(EVERY_OPTION);
const rendering = checked({ ...EVERY_OPTION, render: true });

const propertiesOf = (template, type: string) => resourcesOf(template, type).map(({ Properties }) => Properties);
const named = (template, type: string, name: string) =>
  resourcesOf(template, type).find(({ id }) => id.startsWith(`Linkdrift${name}`));
const statementsOf = (template, name: string) =>
  named(template, "IAM::Policy", name).Properties.PolicyDocument.Statement;
const actionsOf = (template, name: string) => statementsOf(template, name).flatMap(({ Action }) => Action);
const environmentOf = (template, name: string) =>
  named(template, "Lambda::Function", name).Properties.Environment.Variables;
const triggerOf = (template, name: string) => named(template, "Lambda::EventSourceMapping", name).Properties;

const FUNCTIONS = ["Dispatch", "Fetch", "Analyze", "Notify", "Jobs", "Api", "Published", "Token"];

describe.each([
  { name: "by default", template: plain },
  { name: "with every option", template: hardened },
])("$name", ({ template }) => {
  // If this fails, deploying would give every installation an empty table or bucket. Undo the change; do not edit this.
  test("nothing changes that would make CloudFormation replace the table or the bucket", () => {
    const table = template.Resources.LinkdriftStoreTable5378FCB7;
    const bucket = template.Resources.LinkdriftStoreBucket19031D38;
    const keys = (index: string) => [
      { AttributeName: `${index}pk`, KeyType: "HASH" },
      { AttributeName: `${index}sk`, KeyType: "RANGE" },
    ];
    expect([table.Type, bucket.Type]).toEqual(["AWS::DynamoDB::Table", "AWS::S3::Bucket"]);
    expect(table.Properties).toMatchObject({
      KeySchema: keys(""),
      AttributeDefinitions: ["", "i1", "i2", "i3"]
        .flatMap(keys)
        .map(({ AttributeName }) => ({ AttributeName, AttributeType: "S" })),
      GlobalSecondaryIndexes: ["i1", "i2", "i3"].map((index) => ({
        IndexName: `${index}-keys`,
        KeySchema: keys(index),
        Projection: { ProjectionType: "KEYS_ONLY" },
      })),
      StreamSpecification: { StreamViewType: "NEW_IMAGE" },
    });
    const forcing = [
      "TableName",
      "LocalSecondaryIndexes",
      "ImportSourceSpecification",
      "BucketName",
      "BucketNamePrefix",
      "BucketNamespace",
      "ObjectLockEnabled",
    ];
    expect(forcing.filter((property) => property in table.Properties || property in bucket.Properties)).toEqual([]);
  });

  test("the data is private, encrypted, recoverable and kept", () => {
    for (const resource of [...resourcesOf(template, "DynamoDB::Table"), ...resourcesOf(template, "S3::Bucket")])
      expect(resource).toMatchObject({ DeletionPolicy: "Retain", UpdateReplacePolicy: "Retain" });
    expect(propertiesOf(template, "DynamoDB::Table")).toMatchObject([
      {
        DeletionProtectionEnabled: true,
        PointInTimeRecoverySpecification: { PointInTimeRecoveryEnabled: true },
        TimeToLiveSpecification: { AttributeName: "ttl" },
      },
    ]);
    expect(named(template, "S3::Bucket", "StoreBucket").Properties).toMatchObject({
      BucketEncryption: {},
      LoggingConfiguration: {},
      PublicAccessBlockConfiguration: {
        BlockPublicAcls: true,
        BlockPublicPolicy: true,
        IgnorePublicAcls: true,
        RestrictPublicBuckets: true,
      },
      LifecycleConfiguration: {
        Rules: [{ Prefix: "scratch/", ExpirationInDays: 7 }, { AbortIncompleteMultipartUpload: {} }],
      },
    });
  });

  test.each(["S3::Bucket", "SQS::Queue", "SNS::Topic"])("every %s refuses plain HTTP", (type) => {
    const refusing = propertiesOf(template, `${type}Policy`).filter(({ PolicyDocument }) =>
      PolicyDocument.Statement.some(
        ({ Effect, Condition }) => Effect === "Deny" && Condition.Bool?.["aws:SecureTransport"] === "false",
      ),
    );
    expect(refusing).toHaveLength(resourcesOf(template, type).length);
  });

  test("each function has a role and a log group of its own, and no managed policy", () => {
    const functions = propertiesOf(template, "Lambda::Function");
    expect(functions).toMatchObject(
      FUNCTIONS.map(() => ({ Runtime: "nodejs24.x", Architectures: ["arm64"], LoggingConfig: { LogGroup: {} } })),
    );
    expect(propertiesOf(template, "IAM::Role").map(({ ManagedPolicyArns }) => ManagedPolicyArns)).toEqual(
      FUNCTIONS.map(() => undefined),
    );
  });

  test("wildcards stand only where AWS offers nothing narrower", () => {
    const statements = FUNCTIONS.flatMap((name) => statementsOf(template, name));
    const isWild = ({ Resource }) => JSON.stringify(Resource).includes("*");
    const onWild = statements.filter(isWild).flatMap(({ Action }) => Action);
    expect(
      onWild.filter(
        (action) =>
          !/^(s3:.*(Object|Upload)|ses:(Send.*|GetAccount)|lambda:GetAccountSettings|ec2:.*|dynamodb:ListStreams)$/.test(
            action,
          ),
      ),
    ).toEqual([]);
    expect(
      statements
        .filter(({ Resource }) => Resource === "*")
        .flatMap(({ Action }) => Action)
        .join(),
    ).not.toMatch(/s3:|ses:(?!GetAccount)/);
    expect(statements.flatMap(({ Action }) => Action).filter((action) => /^(?!kms:).*\*|Scan/.test(action))).toEqual(
      [],
    );
  });

  test("readers have a gateway and a function of their own, which log nothing and read only what is published", () => {
    const [gateway, ours] = ["Published", "FrontDoor"].map((name) => named(template, "ApiGatewayV2::Api", name).id);
    expect(gateway).not.toBe(ours);
    expect(environmentOf(template, "Api").LINKDRIFT_PUBLISHED_URL).toEqual({ "Fn::GetAtt": [gateway, "ApiEndpoint"] });
    const onGateway = (type) => propertiesOf(template, type).filter(({ ApiId }) => ApiId.Ref === gateway);
    expect(onGateway("ApiGatewayV2::Route")).toMatchObject([{ RouteKey: "GET /published/{collection}/{name}" }]);
    expect(onGateway("ApiGatewayV2::Integration")).toMatchObject([
      { IntegrationUri: { "Fn::GetAtt": [named(template, "Lambda::Function", "Published").id, "Arn"] } },
    ]);
    const [stage] = onGateway("ApiGatewayV2::Stage");
    expect(stage.DefaultRouteSettings).toEqual({ ThrottlingRateLimit: 200, ThrottlingBurstLimit: 200 });
    expect(stage.AccessLogSettings).toBeUndefined();
    expect(JSON.stringify(resourcesOf(template, "CloudFront::Distribution"))).not.toContain(gateway);
    const onData = actionsOf(template, "Published").filter((action) => !/^(logs|kms|ec2):/.test(action));
    expect(onData).toEqual(["s3:GetObject", "s3:ListBucket"]);
    const { Resource } = statementsOf(template, "Published").find(({ Action }) => Action === "s3:GetObject");
    expect(JSON.stringify(Resource)).toContain('"/collections/*/published/*"');
  });

  test("only IAM can invoke the token function", () => {
    const { id } = named(template, "Lambda::Function", "Token");
    const mentions = Object.values(template.Resources).filter((resource) => JSON.stringify(resource).includes(id));
    expect(mentions.map(({ Type }) => Type)).toEqual(["AWS::CloudWatch::Dashboard"]);
  });

  test("no output or environment variable resolves a secret", () => {
    expect(JSON.stringify([template.Outputs, FUNCTIONS.map((name) => environmentOf(template, name))])).not.toContain(
      "resolve:",
    );
  });
});

describe("the pipeline", () => {
  test("fetch takes capped batches, fails them in part, and ends in a dead-letter queue", () => {
    const trigger = triggerOf(plain, "Fetch");
    const queue = named(plain, "SQS::Queue", "Visits").Properties;
    const { Timeout } = named(plain, "Lambda::Function", "Fetch").Properties;
    expect(trigger).toMatchObject({
      FunctionResponseTypes: ["ReportBatchItemFailures"],
      ScalingConfig: { MaximumConcurrency: 3 },
    });
    // SQS deletes a message that a filter does not match.
    expect(trigger.FilterCriteria).toBeUndefined();
    expect(queue.RedrivePolicy.maxReceiveCount).toBe(5);
    expect(queue.VisibilityTimeout).toBe(6 * Timeout + trigger.MaximumBatchingWindowInSeconds);
    expect(actionsOf(plain, "Fetch")).not.toContain("sqs:SendMessage");
  });

  test.each(["Analyze", "Notify"])("%s reads only its own wake-ups, with bounded retries", (name) => {
    const pattern = { eventName: ["INSERT"], dynamodb: { NewImage: { wakes: { S: [name.toLowerCase()] } } } };
    expect(triggerOf(plain, name)).toMatchObject({
      FilterCriteria: { Filters: [{ Pattern: JSON.stringify(pattern) }] },
      FunctionResponseTypes: ["ReportBatchItemFailures"],
      BisectBatchOnFunctionError: true,
      MaximumRetryAttempts: 8,
      DestinationConfig: {
        OnFailure: { Destination: { "Fn::GetAtt": [expect.stringContaining("DeadWakeUps"), "Arn"] } },
      },
    });
  });

  test("three stages run on a schedule, and the stream has its two readers and no more", () => {
    expect(propertiesOf(plain, "Events::Rule").map((rule) => rule.ScheduleExpression)).toEqual([
      "rate(5 minutes)",
      "rate(5 minutes)",
      "rate(1 minute)",
    ]);
    expect(
      propertiesOf(plain, "Lambda::EventSourceMapping").filter((mapping) => mapping.StartingPosition),
    ).toHaveLength(2);
  });

  test("the jobs, which address the warnings about domains, know the same carriers as notify", () => {
    for (const [template, name] of [
      [plain, "LINKDRIFT_AWS_TOPIC"],
      [hardened, "LINKDRIFT_MAIL_FROM"],
    ]) {
      expect(environmentOf(template, "Jobs")).toHaveProperty(name, environmentOf(template, "Notify")[name]);
    }
  });

  test("a fresh account gets alerts and alarms without SES", () => {
    expect(propertiesOf(plain, "SNS::Subscription")).toMatchObject(
      [1, 2].map(() => ({ Protocol: "email", Endpoint: adminEmail })),
    );
    expect(JSON.stringify(plain)).not.toContain("ses:");
    expect(FUNCTIONS.filter((name) => actionsOf(plain, name).includes("sns:Publish"))).toEqual(["Notify"]);
    expect(named(plain, "SNS::TopicPolicy", "Alarms").Properties.PolicyDocument.Statement).toContainEqual(
      expect.objectContaining({ Effect: "Allow", Principal: { Service: "cloudwatch.amazonaws.com" } }),
    );
  });

  test("every alarm tells someone, and the runbook has an entry for each and no other", () => {
    const alarms = propertiesOf(rendering, "CloudWatch::Alarm");
    const runbook = readFileSync(new URL("../../docs/administrators/runbook.md", import.meta.url), "utf8");
    const entries = [...runbook.matchAll(/^### (\w+)$/gm)].map(([, name]) => name);
    expect(alarms.map(({ AlarmDescription }) => /See "(\w+)"/.exec(AlarmDescription)?.[1]).sort()).toEqual(
      entries.sort(),
    );
    for (const { AlarmActions } of alarms)
      expect(AlarmActions).toEqual([{ Ref: named(plain, "SNS::Topic", "Alarms").id }]);
  });

  test("an hour with no sweep sets off one alarm, and an hour with no subscriber another", () => {
    const anHourUnderOne = { Period: 900, EvaluationPeriods: 4, ComparisonOperator: "LessThanThreshold", Threshold: 1 };
    expect(["NoSweep", "NoSubscriber"].map((name) => named(plain, "CloudWatch::Alarm", `Notify${name}`))).toMatchObject(
      [
        { Properties: { ...anHourUnderOne, Statistic: "SampleCount", TreatMissingData: "breaching" } },
        { Properties: { ...anHourUnderOne, Statistic: "Maximum", TreatMissingData: "notBreaching" } },
      ],
    );
  });

  test("the API is throttled and logged, and only its pages may use the bucket", () => {
    expect(propertiesOf(plain, "ApiGatewayV2::Stage")).toMatchObject([
      { AccessLogSettings: {}, DefaultRouteSettings: { ThrottlingRateLimit: 50 } },
      { DefaultRouteSettings: { ThrottlingRateLimit: 200 } },
    ]);
    const [{ AllowedOrigins }] = named(plain, "S3::Bucket", "StoreBucket").Properties.CorsConfiguration.CorsRules;
    expect(AllowedOrigins).toEqual([environmentOf(plain, "Api").LINKDRIFT_PUBLIC_URL]);
  });
});

describe("options", () => {
  test.each([
    { name: "the boundary is on every role", type: "IAM::Role", holds: "policy/CampusBoundary" },
    { name: "the key encrypts the table", type: "DynamoDB::Table", holds: kmsKeyArn },
    { name: "the key encrypts every queue", type: "SQS::Queue", holds: kmsKeyArn },
    { name: "the key encrypts every topic", type: "SNS::Topic", holds: kmsKeyArn },
    { name: "the key encrypts every log", type: "Logs::LogGroup", holds: kmsKeyArn },
    { name: "every role may use the key", type: "IAM::Policy", holds: kmsKeyArn },
    { name: "logs expire", type: "Logs::LogGroup", holds: '"RetentionInDays":90' },
    {
      name: "every function is in the subnets",
      type: "Lambda::Function",
      holds: '["subnet-0a1b2c3d","subnet-4e5f6a7b"]',
    },
    { name: "settings reach every function", type: "Lambda::Function", holds: "http://proxy.example.org:3128" },
    { name: "tags reach the buckets", type: "S3::Bucket", holds: '{"Key":"Note","Value":"a=b"}' },
  ])("$name", ({ type, holds }) => {
    expect(
      new Set(propertiesOf(hardened, type).map((properties) => JSON.stringify(properties).includes(holds))),
    ).toEqual(new Set([true]));
  });

  test("the key encrypts the snapshots, and fetch takes its cap", () => {
    expect(JSON.stringify(named(hardened, "S3::Bucket", "StoreBucket"))).toContain(kmsKeyArn);
    expect(triggerOf(hardened, "Fetch").ScalingConfig).toEqual({ MaximumConcurrency: 7 });
  });

  test("only those that need them may read the secret or send mail", () => {
    const allowed = (action: string) => FUNCTIONS.filter((name) => actionsOf(hardened, name).includes(action));
    expect(allowed("secretsmanager:GetSecretValue")).toEqual(["Fetch", "Notify", "Jobs", "Api"]);
    expect(allowed("ses:SendEmail")).toEqual(["Notify", "Api"]);
  });

  test("the render function is told nothing, may only log, has no way out, and is invoked by fetch alone", () => {
    const { id, Properties } = named(rendering, "Lambda::Function", "Render");
    expect(Properties).toMatchObject({ PackageType: "Image", VpcConfig: { SecurityGroupIds: [expect.anything()] } });
    expect(Properties.Environment).toBeUndefined();
    const unconditional = statementsOf(rendering, "Render").filter(({ Condition }) => !Condition);
    expect(unconditional.flatMap(({ Action }) => Action)).toEqual(["logs:CreateLogStream", "logs:PutLogEvents"]);
    expect(actionsOf(rendering, "Render").join()).not.toMatch(/s3:|dynamodb:|kms:/);
    expect(named(rendering, "EC2::SecurityGroup", "Render").Properties.SecurityGroupEgress).toMatchObject([
      { Description: "Disallow all traffic" },
    ]);
    expect(FUNCTIONS.filter((name) => JSON.stringify(statementsOf(rendering, name)).includes(id))).toEqual(["Fetch"]);
    expect(environmentOf(rendering, "Fetch").LINKDRIFT_AWS_RENDER).toEqual({ Ref: id });
    expect(named(hardened, "Lambda::Function", "Render")).toBeUndefined();
  });

  test("a custom domain closes the gateway's own address", () => {
    expect(propertiesOf(withDomain, "ApiGatewayV2::Api")).toMatchObject([{ DisableExecuteApiEndpoint: true }, {}]);
    expect(resourcesOf(withDomain, "ApiGatewayV2::ApiMapping")).toHaveLength(1);
    expect(withDomain.Outputs).toMatchObject({
      LinkdriftUrl: { Value: "https://links.example.org" },
      LinkdriftDnsTarget: {},
    });
  });

  test("with a WAF, CloudFront sends the secret that the function asks for", () => {
    const [{ DistributionConfig }] = propertiesOf(hardened, "CloudFront::Distribution");
    const { Ref } = environmentOf(hardened, "Api").LINKDRIFT_AWS_ORIGIN_SECRET;
    expect(DistributionConfig).toMatchObject({
      WebACLId: {},
      Aliases: [domain.domainName],
      ViewerCertificate: { MinimumProtocolVersion: "TLSv1.2_2021" },
    });
    expect(DistributionConfig.Origins[0].OriginCustomHeaders).toMatchObject([
      {
        HeaderName: "x-linkdrift-origin",
        HeaderValue: { "Fn::Join": ["", ["{{resolve:secretsmanager:", { Ref }, expect.any(String)]] },
      },
    ]);
  });

  test.each<{ options: object; region?: string; says: string }>([
    { options: { adminEmail: undefined }, says: "-c adminEmail=" },
    { options: { adminEmail: "admin" }, says: "adminEmail must be one mail address" },
    { options: { mailFrom: "Desk <a@example.org>" }, says: "mailFrom must be one mail address" },
    { options: { kmsKeyARN: kmsKeyArn }, says: "There is no option kmsKeyARN" },
    { options: { kmsKeyArn: arn("kms", "alias/campus") }, says: "rather than an alias" },
    { options: { secretArn: arn("secretsmanager", "secret:linkdrift") }, says: "last six characters" },
    { options: { vpcId: "vpc-0a1b2c3d" }, says: "vpcId needs subnetIds" },
    { options: { domainName: domain.domainName }, says: "needs certificateArn" },
    { options: { ...domain, domainName: "https://links.example.org" }, says: "a host name" },
    { options: domain, region: "eu-west-1", says: "must be in eu-west-1" },
    { options: { waf: "true" }, region: "eu-west-1", says: "only be made in us-east-1" },
    { options: { waf: "yes" }, says: "waf must be true, or the ARN" },
    { options: { tags: "Library" }, says: "tags must be like" },
    { options: { fetchConcurrency: "1" }, says: "from 2 to 1000" },
    { options: { logRetentionDays: "10" }, says: "one of 1, 3, 5" },
    { options: { LINKDRIFT_HOST_DELAY: "soon" }, says: "LINKDRIFT_HOST_DELAY must be" },
    { options: { LINKDRIFT_PUBLIC_URL: "https://example.org" }, says: "set by the stack" },
    { options: { LINKDRIFT_BRAVE_KEY: "k" }, says: "LINKDRIFT_BRAVE_KEY holds a secret" },
    {
      options: { LINKDRIFT_PROXY_URL: "http://user:password@proxy.example.org" },
      says: "LINKDRIFT_PROXY_URL holds a secret",
    },
  ])("refuses with $says", ({ options, region = ENV.region, says }) => {
    const context = JSON.parse(JSON.stringify({ adminEmail, ...options }));
    expect(() => withApp(context, (app) => addStack(app, { env: { ...ENV, region } }))).toThrow(says);
  });
});

test("the construct works in another app, for any region, with values that only CloudFormation knows", () => {
  const { Outputs } = withApp({}, (app) => {
    const stack = new Stack(app, "Campus");
    new Linkdrift(stack, "Links", { adminEmail: new CfnParameter(stack, "Admin").valueAsString });
    return app.synth().getStackByName("Campus").template;
  });
  expect(Object.keys(Outputs)).toEqual(Object.keys(plain.Outputs));
});
