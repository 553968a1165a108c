// The HTTP API: a route for each operation. `serve` and the Lambda function run this same app.
import { Hono, type HonoRequest } from "hono";
import { bodyLimit } from "hono/body-limit";
import type { Actor } from "../app/access.ts";
import type { Context, Operation } from "../app/operation.ts";
import { operations } from "../app/registry.ts";
import { actorOfToken } from "../app/tokens.ts";
import { RefusalError } from "../ports/errors.ts";
import { errorReply, problemReply } from "./problem.ts";
import { throttle } from "./throttle.ts";
import { API_ROOT, inputFromQuery, routeOf, takesBody } from "./wire.ts";

/** With base64's third on top, this still fits Lambda's 6 MB. Larger files go by a signed address. */
export const MOST_BODY_BYTES = 4 * 1024 * 1024;

async function bodyOf(request: HonoRequest): Promise<object> {
  const text = await request.text();
  if (text.trim() === "") return {};
  try {
    const body = JSON.parse(text);
    if (typeof body === "object" && body !== null && !Array.isArray(body)) return body;
  } catch (cause) {
    throw new RefusalError("invalid", `The body is not JSON: ${(cause as Error).message}`, { cause });
  }
  throw new RefusalError("invalid", "The body must be a JSON object.");
}

async function inputOf(operation: Operation<object>, request: HonoRequest): Promise<object> {
  const given = takesBody(operation)
    ? await bodyOf(request)
    : inputFromQuery(operation, new URL(request.url).searchParams);
  return { ...given, ...request.param() };
}

export function createApi(shared: Omit<Context, "actor">): Hono {
  const { table, clock, log } = shared.home;
  const mayGoOn = throttle(clock);
  const api = new Hono();
  let document: object | undefined;

  async function actorOf(request: HonoRequest): Promise<Actor> {
    const [, token] = request.header("Authorization")?.match(/^Bearer +(\S+) *$/i) ?? [];
    if (!token)
      throw new RefusalError(
        "unauthorized",
        "Send a token as `Authorization: Bearer`. `linkdrift token create` makes one.",
      );
    const actor = await actorOfToken(table, token, clock.nowMs());
    if (!actor) throw new RefusalError("unauthorized", "That token is not known, or has been revoked.");
    if (!mayGoOn(actor.id)) throw new RefusalError("too-many", "Too many requests with this token. Wait a second.");
    return actor;
  }

  api.use(`${API_ROOT}/*`, async (c, next) => {
    await next();
    c.header("Cache-Control", "no-store");
    c.header("X-Content-Type-Options", "nosniff");
  });
  const tooLarge = (): Response =>
    problemReply(413, "A request's body may be 4 MB at most. Send less at a time, or upload a file.");
  api.use(`${API_ROOT}/*`, bodyLimit({ maxSize: MOST_BODY_BYTES, onError: tooLarge }));

  api.get(`${API_ROOT}/openapi.json`, async (c) => {
    document ??= (await import("./openapi.ts")).openApiDocument();
    return c.json(document);
  });
  for (const operation of Object.values(operations)) {
    api.on(operation.method, routeOf(operation), async (c) => {
      try {
        const actor = await actorOf(c.req);
        const output = await operation.perform(
          { ...shared, home: { ...shared.home, isInRequest: true }, actor },
          await inputOf(operation, c.req),
        );
        return c.json(output as object, operation.status ?? 200);
      } catch (error) {
        return errorReply(error, log);
      }
    });
  }
  api.all(`${API_ROOT}/*`, (c) =>
    problemReply(404, `There is no ${c.req.method} at this path. ${API_ROOT}/openapi.json lists the routes.`),
  );
  return api;
}
