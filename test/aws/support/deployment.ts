// The real template created in moto, with the real bundles run as Lambda would run them.
import { execFileSync, fork } from "node:child_process";
import { on } from "node:events";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";
import { CloudFormation } from "@aws-sdk/client-cloudformation";
import { DynamoDB } from "@aws-sdk/client-dynamodb";
import { Lambda } from "@aws-sdk/client-lambda";
import { S3 } from "@aws-sdk/client-s3";
import { CliCredentialsStackSynthesizer } from "aws-cdk-lib";
import { resourcesOf, synthesize } from "../../support/stack.ts";
import { type Call, jsonReply, type startGateway } from "./gateway.ts";
import { ACCOUNT, awsEnvironment, REGION } from "./moto.ts";
import { permissionCheck } from "./permissions.ts";
import { streamReader } from "./readers.ts";

export const STACK = "Linkdrift";
export const PUBLIC_URL = "https://links.example.org";

/** The bundles are run by the Node that Lambda has, whichever runs the tests. */
function lambdaNode(): string {
  const path = process.env.NODE_24 ?? process.execPath;
  if (execFileSync(path, ["--version"], { encoding: "utf8" }).startsWith("v24.")) return path;
  throw new Error("These tests need Node 24, as Lambda has. Run them with it, or set NODE_24 to its path.");
}

/** moto cannot create these, or skips them. The tests play their parts, by what the template says of them. */
const LEFT_OUT = /^AWS::(ApiGatewayV2|CloudWatch|Events)::|::(EventSourceMapping|EventInvokeConfig|Permission)$/;

/** An alarm is given its logical id as its name. */
const alarmArn = (id: string) => `arn:aws:cloudwatch:${REGION}:${ACCOUNT}:alarm:${id}`;

function forMoto(template, publishedUrl: string) {
  const kept = Object.entries(template.Resources).filter(([, { Type }]) => !LEFT_OUT.test(Type));
  function filledIn(_: string, value) {
    const [id = value?.Ref, attribute] = value?.["Fn::GetAtt"] ?? [];
    if (attribute === "ApiEndpoint") return id.includes("Published") ? publishedUrl : PUBLIC_URL;
    if (template.Resources[id]?.Type !== "AWS::CloudWatch::Alarm") return value;
    return attribute ? alarmArn(id) : id;
  }
  return JSON.stringify({ ...template, Resources: Object.fromEntries(kept) }, filledIn);
}

async function createStack(template, publishedUrl: string) {
  await new S3().createBucket({ Bucket: "templates" });
  await new S3().putObject({ Bucket: "templates", Key: "stack", Body: forMoto(template, publishedUrl) });
  const cloudFormation = new CloudFormation();
  await cloudFormation.createStack({ StackName: STACK, TemplateURL: "https://templates.s3.amazonaws.com/stack" });
  const { Stacks } = await cloudFormation.describeStacks({ StackName: STACK });
  const { StackResources } = await cloudFormation.describeStackResources({ StackName: STACK });
  return {
    outputs: Object.fromEntries(
      Stacks[0].Outputs.map((output) => [output.OutputKey.replace("Linkdrift", ""), output.OutputValue]),
    ),
    physicalIds: new Map(StackResources.map((resource) => [resource.LogicalResourceId, resource.PhysicalResourceId])),
  };
}

/** Fills in the references in a policy. */
function resolver(template, physicalIds: Map<string, string>) {
  const arn = (service: string, resource: string) => `arn:aws:${service}:${REGION}:${ACCOUNT}:${resource}`;
  const arns = {
    "AWS::DynamoDB::Table": (name) => arn("dynamodb", `table/${name}`),
    "AWS::Lambda::Function": (name) => arn("lambda", `function:${name}`),
    "AWS::S3::Bucket": (name) => `arn:aws:s3:::${name}`,
    "AWS::SQS::Queue": (url) => arn("sqs", url.split("/").at(-1)),
  };
  return (document) =>
    JSON.parse(JSON.stringify(document), (_, value) => {
      if (value?.Ref) return value.Ref === "AWS::Partition" ? "aws" : physicalIds.get(value.Ref);
      if (value?.["Fn::Join"]) return value["Fn::Join"][1].join(value["Fn::Join"][0]);
      const [id, attribute] = value?.["Fn::GetAtt"] ?? [];
      if (!id) return value;
      if (template.Resources[id].Type === "AWS::CloudWatch::Alarm") return alarmArn(id);
      const known = attribute === "Arn" && arns[template.Resources[id].Type]?.(physicalIds.get(id));
      return known || arn("unused", `${id}.${attribute}`);
    });
}

/** `options` are those of `cdk deploy`. The functions' processes end with this one. */
export async function deploy(
  gateway: Awaited<ReturnType<typeof startGateway>>,
  options: object,
  publishedUrl = PUBLIC_URL,
) {
  const template = synthesize(options, { synthesizer: new CliCredentialsStackSynthesizer() });
  const { outputs, physicalIds } = await createStack(template, publishedUrl);
  const resolve = resolver(template, physicalIds);

  const execPath = lambdaNode();
  const resourcePolicies = new Map(
    ["S3::BucketPolicy", "SQS::QueuePolicy", "SNS::TopicPolicy"]
      .flatMap((type) => resourcesOf(template, type))
      .map(({ Properties }) => resolve(Properties.PolicyDocument))
      .map((policy) => [[policy.Statement[0].Resource].flat()[0], policy]),
  );

  const state = { aheadMs: 0, invocations: 0, log: "" };

  async function describeFunction({ id, Properties }) {
    const [, name] = /^linkdrift([a-z]+)function/.exec(id.toLowerCase());
    const { Environment, FunctionArn, FunctionName } = await new Lambda().getFunctionConfiguration({
      FunctionName: physicalIds.get(id),
    });
    const identity = resourcesOf(template, "IAM::Policy")
      .filter((policy) => policy.Properties.Roles[0].Ref === Properties.Role["Fn::GetAtt"][0])
      .map((policy) => resolve(policy.Properties.PolicyDocument));
    const trigger = resourcesOf(template, "Lambda::EventSourceMapping").find(
      (it) => it.Properties.FunctionName.Ref === id,
    )?.Properties;
    const invoke = runner(name, Properties.Timeout, Environment.Variables);
    return [
      name,
      {
        FunctionArn,
        FunctionName,
        policies: { identity, resources: resourcePolicies },
        trigger,
        invoke,
        timeout: Properties.Timeout,
        environment: Environment.Variables,
      },
    ];
  }

  /** A warm instance of a bundle, started at its first invocation. Its access key says who calls. */
  function runner(name: string, timeoutSeconds: number, environment: object, caller = name) {
    const path = (relative: string) => fileURLToPath(new URL(relative, import.meta.url));
    let child: ReturnType<typeof fork> | undefined;
    let seenAheadMs = 0;
    function start() {
      const env = { ...environment, ...awsEnvironment(gateway.url, caller), ID_SEED: process.env.ID_SEED };
      const started = fork(path("runtime.mjs"), [path(`../../../dist/lambda/${name}/index.mjs`), `${timeoutSeconds}`], {
        env,
        execPath,
        execArgv: [],
        silent: true,
      });
      // Whole lines are kept, since a chunk may end within one and be followed by another function's.
      for (const input of [started.stdout, started.stderr])
        createInterface({ input }).on("line", (line) => {
          state.log += `${line}\n`;
        });
      return started;
    }
    return async (event: unknown = {}) => {
      // An instance paces its writes by the latest time that it has seen, so after the clock is put back it would wait.
      if (state.aheadMs < seenAheadMs) {
        child.disconnect();
        child = undefined;
      }
      seenAheadMs = state.aheadMs;
      child ??= start();
      const id = ++state.invocations;
      const replies = on(child, "message", { close: ["exit"] });
      child.send({ id, event, aheadMs: state.aheadMs });
      for await (const [reply] of replies) {
        if (reply.id === id && reply.error) throw new Error(`${name} failed: ${reply.error}`);
        if (reply.id === id) return reply.result;
      }
      throw new Error(`${name} ended: ${state.log.slice(-2000)}`);
    };
  }

  const functions = Object.fromEntries(
    await Promise.all(resourcesOf(template, "Lambda::Function").map(describeFunction)),
  );
  const deniedOf = permissionCheck((caller) => functions[caller]?.policies);
  const background: Promise<unknown>[] = [];

  async function openStream() {
    const { Table } = await new DynamoDB().describeTable({ TableName: outputs.Table });
    return { arn: Table.LatestStreamArn, ...(await streamReader(Table.LatestStreamArn)) };
  }

  /** moto copies the whole table and stream for each write of a transaction, so a long history makes it crawl. */
  async function emptyTable() {
    const [dynamo, TableName] = [new DynamoDB(), outputs.Table];
    const { Properties } = resourcesOf(template, "DynamoDB::Table")[0];
    await dynamo.updateTable({ TableName, DeletionProtectionEnabled: false });
    await dynamo.deleteTable({ TableName });
    await dynamo.createTable({
      ...Properties,
      TableName,
      StreamSpecification: { StreamEnabled: true, ...Properties.StreamSpecification },
    });
  }

  function playLambda({ service, operation, path, input }: Call) {
    if (service !== "lambda" || !path.endsWith("/invocations")) return undefined;
    const invoked = Object.values(functions)
      .find(({ FunctionName }) => path.includes(FunctionName))
      .invoke(input);
    if (operation !== "Event") return invoked.then((result) => jsonReply(result));
    background.push(invoked);
    return { status: 202, body: "" };
  }
  gateway.meddlers = [playLambda];

  return {
    gateway,
    template,
    outputs,
    functions,
    state,
    runner,
    stream: await openStream(),
    openStream,
    emptyTable,
    /** Waits for the functions that were started without being waited for, and says how many there were. */
    settle: async () => (await Promise.all(background.splice(0))).length,
    /** The calls that a function made and its role does not allow. */
    forbiddenCalls: () => deniedOf(gateway.calls),
  };
}

export type Deployment = Awaited<ReturnType<typeof deploy>>;
