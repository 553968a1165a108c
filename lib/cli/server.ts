// Serves the API and the console on this machine.
import { once } from "node:events";
import { createServer, type Server } from "node:http";
import type { AddressInfo } from "node:net";
import { getRequestListener } from "@hono/node-server";
import { getConnInfo } from "@hono/node-server/conninfo";
import { createApi } from "../api/api.ts";
import { servePublished } from "../api/published.ts";
import { createConsole } from "../console/console.ts";
import type { ConsoleDeps } from "../console/env.ts";
import { RefusalError } from "../ports/errors.ts";
import type { LocalHome } from "./open.ts";

export type Listening = Readonly<{ server: Server; origin: string }>;

/** Listens before anything else is opened, because mail and signed addresses need to know the port. */
export async function listen(host: string, port: number): Promise<Listening> {
  const server = createServer((_, response) =>
    response.writeHead(503, { "Retry-After": "1" }).end("linkdrift is starting."),
  );
  server.listen(port, host);
  try {
    await once(server, "listening");
  } catch (cause) {
    const { code, message } = cause as NodeJS.ErrnoException;
    const why = code === "EADDRINUSE" ? "Something else is using it. Choose another with --port." : message;
    throw new RefusalError("conflict", `Cannot listen on port ${port} of ${host}. ${why}`, { cause });
  }
  const name = host === "0.0.0.0" || host === "::" ? "localhost" : host.replace(/^.*:.*$/, "[$&]");
  return { server, origin: `http://${name}:${(server.address() as AddressInfo).port}` };
}

/** The adapter hands over a stand-in for a `Request`, which Node refuses to copy, as Hono must for a body of unstated length. */
const standardRequest = ({ url, method, headers, body, signal }: Request): Request =>
  new Request(url, { method, headers, body, signal, duplex: "half" });

export function answerRequests({ server }: Listening, deps: Omit<ConsoleDeps, "clientOf"> & { home: LocalHome }): void {
  const app = createApi(deps);
  app.all("/blobs/*", (c) => deps.home.serveBlob(c.req.raw));
  app.route("/", servePublished(deps.home.blobs));
  app.route("/", createConsole({ ...deps, clientOf: (c) => getConnInfo(c).remote.address ?? "unknown" }));
  const listener = getRequestListener((request, env) => app.fetch(standardRequest(request), env), {
    overrideGlobalObjects: false,
  });
  server.removeAllListeners("request").on("request", listener);
}

export function stopListening({ server }: Listening): void {
  server.close();
  server.closeAllConnections();
}
