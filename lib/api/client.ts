// Performs operations on a deployment, for the command line's `--server`.
import { setTimeout } from "node:timers/promises";
import { STATUS_OF } from "../app/failure.ts";
import { type Call, operations } from "../app/registry.ts";
import { messageOf, RefusalError, type RefusalKind } from "../ports/errors.ts";
import { everyItem } from "../ports/records.ts";
import { collectionNames } from "../store/records/collection.ts";
import { ServiceError } from "../web/contract.ts";
import { requestFor } from "./wire.ts";

const MOST_TRIES = 6;
const TIMEOUT_MS = 60_000;
/** API Gateway decodes a path before it hands it over, so a name with one of these would not arrive whole. */
const LOST_IN_A_PATH = /[/\\?#%]/;

async function refusalIn(response: Response, server: string): Promise<Error> {
  const problem = (await response.json().catch(() => undefined)) as { detail?: unknown } | undefined;
  if (typeof problem?.detail !== "string") {
    // A gateway in front of linkdrift answers in its own words when it throttles, or tires of waiting.
    const remedy =
      response.status === 429 || response.status >= 500
        ? ": it is busy, or took too long. Try again shortly."
        : ", and not as linkdrift does. Check the address.";
    return new ServiceError(`${server} answered ${response.status}${remedy}`);
  }
  const kind = (Object.keys(STATUS_OF) as RefusalKind[]).find((it) => STATUS_OF[it] === response.status);
  return kind ? new RefusalError(kind, problem.detail) : new ServiceError(problem.detail);
}

export function callServer(server: string, token: string): Call {
  const base = server.replace(/(\/v1)?\/*$/, "");
  const headers = { Authorization: `Bearer ${token}`, "Content-Type": "application/json" };

  async function send(method: string, target: string, body: string | undefined): Promise<Response> {
    try {
      // A redirect is not followed, so that the token goes nowhere else.
      return await fetch(base + target, {
        method,
        headers,
        body,
        redirect: "manual",
        signal: AbortSignal.timeout(TIMEOUT_MS),
      });
    } catch (error) {
      throw new ServiceError(`${base} did not answer: ${messageOf((error as Error).cause ?? error)}`, { cause: error });
    }
  }

  async function idOfCollection(name: string): Promise<string> {
    const wanted = collectionNames.key({ name: name.trim() }).pk;
    for await (const each of everyItem((cursor) => call("listCollections", { cursor }))) {
      if (collectionNames.key(each).pk === wanted) return each.id;
    }
    throw new RefusalError("not-found", `There is no collection "${name}".`);
  }

  const call: Call = async (name, input) => {
    const operation = operations[name];
    const named = operation.path.startsWith("/collections/{id}") && "id" in input ? String(input.id) : "";
    const safe = LOST_IN_A_PATH.test(named) ? { ...input, id: await idOfCollection(named) } : input;
    const { target, body } = requestFor(operation, safe);
    for (let tries = 1; ; tries++) {
      const response = await send(operation.method, target, body);
      const isJson = response.headers.get("Content-Type")?.includes("json");
      if (response.ok && isJson) return (await response.json()) as never;
      // A 429 did nothing. After a 503, only a read is sure to be safe to repeat.
      const mayRepeat = response.status === 429 || (response.status === 503 && operation.method === "GET");
      if (!mayRepeat || tries === MOST_TRIES) throw await refusalIn(response, base);
      await response.body?.cancel();
      await setTimeout(500 * tries);
    }
  };
  return call;
}
