import type { Handler } from "aws-lambda";
import { handle } from "hono/aws-lambda";
import { deploymentOf } from "../lib/adapters/aws/inspection/deployment.ts";
import { createApi } from "../lib/api/api.ts";
import { createConsole } from "../lib/console/console.ts";
import { messageOf } from "../lib/ports/errors.ts";
import type { Finding } from "../lib/ports/findings.ts";
import { type Environment, settingOf } from "../lib/settings/environment.ts";
import { accessLog, type GatewayEvent, onlyThroughCloudFront, reencodePath, seenAt } from "./support/gateway.ts";
import { handlerOf, log } from "./support/handler.ts";
import { cachedBetweenCalls, homeOf, releaseHostsAfter } from "./support/home.ts";
import { mailOf } from "./support/mail.ts";
import { fromStack } from "./support/stores.ts";

/** The job is stored by now, so a failure here costs only the wait for the schedule. */
async function wakeJobs(): Promise<void> {
  const { startFunction } = await import("../lib/adapters/aws/invoke.ts");
  await startFunction(fromStack("awsJobs")).catch((error) =>
    log.warn(`Could not start the jobs early: ${messageOf(error)}`),
  );
}

async function inspect(environment: Environment): Promise<Finding[]> {
  const { inspectAccount } = await import("../lib/adapters/aws/inspection/account.ts");
  return inspectAccount(deploymentOf((name) => settingOf(environment, name)));
}

const open = cachedBetweenCalls((environment) => {
  const home = { ...homeOf(environment, { mail: mailOf(environment) }), inspect: () => inspect(environment) };
  const app = createApi({ home, wakeJobs });
  app.route("/", createConsole({ home, wakeJobs, clientOf: (c) => c.env.requestContext.http.sourceIp }));
  return { home, answer: handle(app) };
});

export const handler: Handler = handlerOf(async (event: GatewayEvent) => {
  const { home, answer } = await open();
  return releaseHostsAfter(home, answer(event));
})
  .use(accessLog)
  .use(onlyThroughCloudFront)
  .use(reencodePath)
  .use(seenAt(new URL(fromStack("publicUrl")).host));
