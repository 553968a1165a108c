// Plays API Gateway, EventBridge and Lambda's pollers.
import { once } from "node:events";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import { MINUTE_MS } from "../../../lib/ports/clock.ts";
import { newId } from "../../../lib/ports/ids.ts";
import { chunks } from "../../../lib/ports/many.ts";
import { QUEUE_LIMITS } from "../../../lib/ports/queue.ts";
import type { Deployment } from "./deployment.ts";
import type { Meddler } from "./gateway.ts";
import { takeMessages } from "./readers.ts";

export function gatewayEvent(
  method: string,
  url: string,
  { headers = {}, body = undefined, cookies = undefined } = {},
) {
  const [rawPath, rawQueryString = ""] = url.split("?");
  const domainName = "abc123.execute-api.us-east-1.amazonaws.com";
  return {
    version: "2.0",
    routeKey: "$default",
    rawPath,
    rawQueryString,
    cookies,
    headers: { host: domainName, ...headers },
    requestContext: { domainName, requestId: newId(), http: { method, path: rawPath, sourceIp: "192.0.2.1" } },
    body: body && Buffer.from(body).toString("base64"),
    isBase64Encoded: true,
  };
}

/** Plays API Gateway on loopback, for a function that answers with text. */
export async function serveFunction(invoke) {
  const server = createServer(async (request, response) => {
    const { method, url, headers } = request;
    const reply = await invoke(gatewayEvent(method, url, { headers, body: (await text(request)) || undefined }));
    response.writeHead(reply.statusCode, reply.headers).end(reply.body);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return { origin: `http://127.0.0.1:${server.address().port}`, stop: () => server.close().closeAllConnections() };
}

/** Time in these tests jumps, and moto's does not. */
export const withoutDelays: Meddler = ({ operation, input }) => {
  if (operation === "SendMessageBatch") for (const entry of input.Entries) entry.DelaySeconds = 0;
  return undefined;
};

/** Whether a record passes an event source's filter, which lists the values allowed at each leaf. */
const passes = (pattern, value): boolean =>
  Array.isArray(pattern)
    ? pattern.includes(value)
    : Object.entries(pattern).every(([field, inner]) => passes(inner, value?.[field]));

/** `jumble` may double and reorder what is delivered. */
export function driver(stack: Deployment, jumble = <T>(items: T[]): T[] => items) {
  const { functions, outputs, state } = stack;

  /** Delivers in batches, and again whatever fails. Answers with what failed every time. */
  async function deliver(name: string, records, tries: number, leftOf) {
    const { invoke, trigger } = functions[name];
    let left = records;
    for (let attempt = 0; attempt < tries && left.length > 0; attempt++) {
      const failed = [];
      for (const Records of chunks(left, trigger.BatchSize)) {
        const { batchItemFailures } = await invoke({ Records });
        failed.push(
          ...leftOf(
            Records,
            batchItemFailures.map(({ itemIdentifier }) => itemIdentifier),
          ),
        );
      }
      left = failed;
    }
    return left;
  }

  /** Answers with the bodies that SQS would move to the dead-letter queue. */
  async function pumpQueue(): Promise<string[]> {
    const records = jumble(await takeMessages(outputs.Queue)).map((body) => ({ messageId: newId(), body }));
    const named = (batch, ids) => batch.filter(({ messageId }) => ids.includes(messageId));
    return (await deliver("fetch", records, QUEUE_LIMITS.tries, named)).map(({ body }) => body);
  }

  /** Runs until the stream is quiet, which it never would be if a stage woke itself. Answers with what was given up on. */
  async function pumpStream() {
    const records = await stack.stream.next();
    if (records.length === 0) return [];
    const fromFirstFailure = (batch, ids) =>
      ids.length > 0 ? batch.slice(batch.findIndex(({ dynamodb }) => ids.includes(dynamodb.SequenceNumber))) : [];
    const dead = [];
    for (const name of ["analyze", "notify"]) {
      const { FilterCriteria, MaximumRetryAttempts } = functions[name].trigger;
      const wanted = records.filter((record) =>
        FilterCriteria.Filters.some(({ Pattern }) => passes(JSON.parse(Pattern), record)),
      );
      dead.push(...(await deliver(name, jumble(wanted), MaximumRetryAttempts + 1, fromFirstFailure)));
    }
    return [...dead, ...(await pumpStream())];
  }

  return {
    pumpQueue,
    pumpStream,
    /** Moves time on, and runs dispatch and all that follows from it. */
    async round(laterMs = 0) {
      state.aheadMs += laterMs;
      await functions.dispatch.invoke();
      state.aheadMs += 5 * MINUTE_MS;
      return [...(await pumpQueue()), ...(await pumpStream())];
    },
    async sweep(laterMs = 0) {
      state.aheadMs += laterMs;
      await functions.notify.invoke({ "detail-type": "Scheduled Event" });
    },
  };
}
