// Says which actions each SDK call needs, and has iam-simulate decide on them. moto's own IAM wrongly denies grants
// that name a table.
import { runSimulation } from "@cloud-copilot/iam-simulate";
import type { Call } from "./gateway.ts";
import { ACCOUNT, REGION } from "./moto.ts";

type Need = { action: string; resource: string; context?: Record<string, string> };

const arn = (service: string, resource: string) => `arn:aws:${service}:${REGION}:${ACCOUNT}:${resource}`;

function dynamoNeeds({ operation, input }: Call): Need[] {
  const need = (action: string, table: string) => ({
    action: `dynamodb:${action}`,
    resource: arn("dynamodb", `table/${table}`),
  });
  // A transaction is authorized by its parts.
  if (operation === "TransactWriteItems")
    return input.TransactItems.flatMap(Object.entries).map(([verb, { TableName }]) => need(`${verb}Item`, TableName));
  if (input.RequestItems) return Object.keys(input.RequestItems).map((table) => need(operation, table));
  return [need(operation, input.IndexName ? `${input.TableName}/index/${input.IndexName}` : input.TableName)];
}

function s3Needs({ operation, path, input }: Call): Need[] {
  const [, bucket, key] = /^\/([^/]+)\/?(.*)$/.exec(path) ?? [];
  const need = (action: string, key?: string) => ({
    action: `s3:${action}`,
    resource: `arn:aws:s3:::${bucket}${key ? `/${key}` : ""}`,
  });
  if (input.deletedKeys) return input.deletedKeys.map((key) => need("DeleteObject", key));
  if (!key) return [need("ListBucket")];
  // Without ListBucket, a read of an absent key is a 403.
  if (operation === "GET" || operation === "HEAD") return [need("GetObject", key), need("ListBucket")];
  return [need(operation === "DELETE" ? "AbortMultipartUpload" : "PutObject", key)];
}

function needsOf(call: Call): Need[] {
  const { service, operation, path, input } = call;
  switch (service) {
    case "dynamodb":
      return dynamoNeeds(call);
    case "s3":
      return s3Needs(call);
    case "sqs":
      return [
        { action: `sqs:${operation.replace(/Batch$/, "")}`, resource: arn("sqs", input.QueueUrl.split("/").at(-1)) },
      ];
    case "sns":
      return [{ action: `sns:${operation}`, resource: input.TopicArn }];
    case "secretsmanager":
      return [{ action: `secretsmanager:${operation}`, resource: input.SecretId }];
    case "monitoring":
      return input.AlarmNames.map((name) => ({
        action: `cloudwatch:${operation}`,
        resource: arn("cloudwatch", `alarm:${name}`),
      }));
    case "lambda":
      if (path.includes("/account-settings")) return [{ action: "lambda:GetAccountSettings", resource: "*" }];
      return [{ action: "lambda:InvokeFunction", resource: arn("lambda", `function:${path.split("/")[3]}`) }];
    case "ses": {
      if (path === "/v2/email/account") return [{ action: "ses:GetAccount", resource: "*" }];
      const [, identity] = path.split("/v2/email/identities/");
      if (identity) return [{ action: "ses:GetEmailIdentity", resource: arn("ses", `identity/${identity}`) }];
      const from = input.FromEmailAddress;
      return ["ses:SendEmail", "ses:SendRawEmail"].map((action) => ({
        action,
        resource: arn("ses", `identity/${from}`),
        context: { "ses:FromAddress": from },
      }));
    }
    default:
      return [{ action: `${service}:${operation}`, resource: "unknown" }];
  }
}

/** A function's own policies, and those of the bucket, queues and topics by their ARN. */
export type Policies = { identity: object[]; resources: Map<string, object> };

/** The SDK reaches AWS over TLS, which the resources' policies insist on. */
const OVER_TLS = { "aws:SecureTransport": "true", "s3:TlsVersion": "1.3" };

/** Answers "Allowed", "ImplicitlyDenied" or "ExplicitlyDenied". An action that AWS does not know throws. */
export async function decide(caller: string, need: Need, { identity, resources }: Policies): Promise<string> {
  const { action, resource, context } = need;
  const simulated = await runSimulation(
    {
      request: {
        principal: `arn:aws:iam::${ACCOUNT}:role/${caller}`,
        action,
        resource: { resource, accountId: ACCOUNT },
        contextVariables: { ...OVER_TLS, ...context },
      },
      identityPolicies: identity.map((policy, at) => ({ name: `${caller}${at}`, policy })),
      resourcePolicy: resources.get(resource.split("/")[0]),
      serviceControlPolicies: [],
      resourceControlPolicies: [],
    },
    {},
  );
  if (simulated.resultType === "error")
    throw new Error(`${action} on ${resource}: ${JSON.stringify(simulated.errors)}`);
  return simulated.overallResult;
}

/** Answers with a function that lists what the calls need and their callers may not do. It decides each need once. */
export function permissionCheck(policiesOf: (caller: string) => Policies | undefined) {
  const decisions = new Map<string, string>();
  return async (calls: Call[]): Promise<string[]> => {
    const denied = new Set<string>();
    for (const call of calls) {
      const policies = policiesOf(call.caller);
      for (const need of policies ? needsOf(call) : []) {
        const key = JSON.stringify([call.caller, need]);
        if (!decisions.has(key)) decisions.set(key, await decide(call.caller, need, policies));
        if (decisions.get(key) !== "Allowed") denied.add(`${call.caller}: ${need.action} on ${need.resource}`);
      }
    }
    return [...denied];
  };
}
