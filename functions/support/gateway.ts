// Middleware for the requests that API Gateway hands over.
import { createHash, timingSafeEqual } from "node:crypto";
import type { MiddlewareObj } from "@middy/core";
import type { APIGatewayProxyResult, LambdaEvent } from "hono/aws-lambda";
import { settingOf } from "../../lib/settings/environment.ts";
import { log } from "./handler.ts";
import { cachedBetweenCalls } from "./home.ts";

export type GatewayEvent = Extract<LambdaEvent, { rawPath: string }>;
type Middleware = MiddlewareObj<GatewayEvent, APIGatewayProxyResult>;

/** CloudFront adds this header, with a value that only it and this function can read. */
const ORIGIN_HEADER = "x-linkdrift-origin";

const digestOf = (text: string): Buffer => createHash("sha256").update(text).digest();

const originDigest = cachedBetweenCalls(async (environment) => {
  const secretArn = settingOf(environment, "awsOriginSecret");
  if (!secretArn) return undefined;
  const { readSecret } = await import("../../lib/adapters/aws/secrets.ts");
  return digestOf(await readSecret(secretArn));
});

/** With a WAF, the gateway's own address would otherwise be a way around it. */
export const onlyThroughCloudFront: Middleware = {
  async before({ event: { headers, requestContext } }) {
    const wanted = await originDigest();
    if (!wanted) return undefined;
    if (!timingSafeEqual(wanted, digestOf(headers[ORIGIN_HEADER] ?? "")))
      return {
        statusCode: 403,
        headers: {},
        body: "Use this installation's public address.\n",
        isBase64Encoded: false,
      };
    delete headers[ORIGIN_HEADER];
    // CloudFront puts the caller's address last. Whatever stands before it, the caller wrote.
    const hops = (headers["x-forwarded-for"] ?? "").split(",").map((hop) => hop.trim());
    requestContext.http.sourceIp =
      hops.findLast((hop) => hop && hop !== requestContext.http.sourceIp) ?? requestContext.http.sourceIp;
    return undefined;
  },
};

/** Behind CloudFront a request names the gateway, but redirects and origin checks need the host that the browser sees. */
export const seenAt = (host: string): Middleware => ({
  before({ event }) {
    event.requestContext.domainName = host;
    event.headers.host = host;
  },
});

/** The gateway decodes a path. Read as an address again, that of the collection "C# guides" would name "C". */
export const reencodePath: Middleware = {
  before({ event }) {
    event.rawPath = event.rawPath.replace(/[?#\\]/g, encodeURIComponent);
  },
};

/** An id has at most 30 characters, and a token more. */
const masked = (path: string): string => path.replace(/[^/]{31,}/g, "*").slice(0, 200);

/** The gateway logs every request under the same id, but without its path. */
export const accessLog: Middleware = {
  after({ event: { rawPath, requestContext }, response }) {
    const { requestId, http } = requestContext;
    log.info(`${http.method} ${masked(rawPath)}`, { requestId, ip: http.sourceIp, status: response?.statusCode });
  },
};
