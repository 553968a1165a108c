import { fileURLToPath } from "node:url";
import { Duration } from "aws-cdk-lib";
import { SecurityGroup } from "aws-cdk-lib/aws-ec2";
import { PolicyStatement, Role, ServicePrincipal } from "aws-cdk-lib/aws-iam";
import { Architecture, DockerImageCode, DockerImageFunction, type Function as Lambda } from "aws-cdk-lib/aws-lambda";
import { Construct } from "constructs";
import { addAlarm, failing } from "./alarms.ts";
import { keptLogs, NETWORK_ACTIONS, type Shared } from "./function.ts";

const PACKAGE = fileURLToPath(new URL("../..", import.meta.url));

/**
 * Runs pages' scripts for `fetch`. Lambda allows Chromium no sandbox, so the function is the sandbox: it may write its
 * log, and is told of nothing else in the account.
 */
export class Render extends Construct {
  readonly lambda: Lambda;

  constructor(scope: Construct, shared: Shared, fetch: Lambda) {
    super(scope, "Render");
    const { network } = shared;
    const logGroup = keptLogs(this, "Logs", shared);
    const role = new Role(this, "Role", { assumedBy: new ServicePrincipal("lambda.amazonaws.com") });

    this.lambda = new DockerImageFunction(this, "Function", {
      description: "linkdrift: runs the scripts of pages that need a browser",
      code: DockerImageCode.fromImageAsset(PACKAGE, {
        entrypoint: ["node"],
        cmd: ["/opt/linkdrift/dist/functions/render/main.js"],
      }),
      // That of the machine which builds the image, since building for another needs an emulator.
      architecture: process.arch === "arm64" ? Architecture.ARM_64 : Architecture.X86_64,
      memorySize: 2048,
      timeout: Duration.seconds(60),
      vpc: network?.vpc,
      vpcSubnets: network?.subnets,
      // All that the browser loads comes with the invocation, so it needs no way out.
      securityGroups: network && [new SecurityGroup(this, "Closed", { vpc: network.vpc, allowAllOutbound: false })],
      logGroup,
      role,
    });
    logGroup.grantWrite(role);
    if (network) {
      const onInterfaces = { actions: NETWORK_ACTIONS, resources: ["*"] };
      // This key is set only in calls that the function's code makes, and not in Lambda's own.
      const byLambdaAlone = { Null: { "lambda:SourceFunctionArn": "true" } };
      role.addToPolicy(new PolicyStatement({ ...onInterfaces, conditions: byLambdaAlone }));
    }

    fetch.addEnvironment("LINKDRIFT_AWS_RENDER", this.lambda.functionName);
    fetch.addToRolePolicy(
      new PolicyStatement({ actions: ["lambda:InvokeFunction"], resources: [this.lambda.functionArn] }),
    );
    addAlarm(this, "RenderFailing", shared.alarms, failing(this, "The function with the browser keeps failing."));
  }
}
