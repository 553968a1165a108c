import { Duration } from "aws-cdk-lib";
import { HttpApi, HttpMethod, HttpStage } from "aws-cdk-lib/aws-apigatewayv2";
import { HttpLambdaIntegration } from "aws-cdk-lib/aws-apigatewayv2-integrations";
import type { Construct } from "constructs";
import { addAlarm, failing } from "./alarms.ts";
import { type Shared, StageFunction } from "./function.ts";

/** For all readers together. A browser asks at most once in five minutes, so this serves 60,000 readers at a time. */
const THROTTLE = { rateLimit: 200, burstLimit: 200 };

/**
 * Serves the scripts that collections publish for their readers. It has a gateway of its own, so that readers count
 * against neither the API's rate limit nor the WAF's, which a whole campus may reach from one address. That gateway
 * keeps no access log, so nothing is known of who read.
 */
export class Published extends StageFunction {
  /** With no slash at the end. */
  readonly url: string;

  constructor(scope: Construct, shared: Shared) {
    super(scope, "Published", shared, {
      entry: "published",
      description: "serves the scripts that collections publish for readers",
      memoryMb: 512,
      timeout: Duration.seconds(5),
      access: { table: [], get: ["collections/*/published/"] },
      readsSecret: false,
    });
    const httpApi = new HttpApi(this, "LinkdriftReaders", { createDefaultStage: false });
    const integration = new HttpLambdaIntegration("Integration", this.lambda);
    httpApi.addRoutes({ path: "/published/{collection}/{name}", methods: [HttpMethod.GET], integration });
    new HttpStage(this, "Stage", { httpApi, autoDeploy: true, throttle: THROTTLE });
    this.url = httpApi.apiEndpoint;

    const failures = failing(this, "The function that serves the readers' script keeps failing.");
    addAlarm(this, "PublishedFailing", shared.alarms, failures);
  }
}
