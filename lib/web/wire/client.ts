// The transport that uses the network.
import type { Dispatcher } from "undici";
// The package's index also loads fetch, WebSocket and caches, which takes five times as long.
import Agent from "undici/lib/dispatcher/agent.js";
import { type Body, decompress } from "../../page/decompress.ts";
import { type Connection, connect, type Network, proxyHeaders } from "./connect.ts";
import { Download, LARGE_BODY_BYTES } from "./download.ts";
import { failureOf, timedOut } from "./failures.ts";
import { type Message, MOST_HEADER_BYTES, sendLeniently } from "./lenient.ts";
import { type Received, receive, type Sink } from "./receive.ts";
import { FetchFailure, type Transport, type WireRequest, type WireResponse } from "./transport.ts";

const MOST_REMEMBERED_CHAINS = 10_000;

export type Client = Readonly<{ send: Transport; close(): Promise<void> }>;

type Route = Readonly<{ trusted: boolean; forgiveChain: boolean }>;

function messageFor({ method, headers, body }: WireRequest, url: URL, proxy: URL | undefined): Message {
  // `search` is empty for a bare question mark too, which a server may tell from none.
  const path = url.href.slice(url.origin.length).replace(/#.*/, "");
  if (!proxy || url.protocol === "https:") return { method, path, headers, body };
  return { method, path: url.origin + path, headers: { ...headers, ...proxyHeaders(proxy) }, body };
}

function sendStrictly(agent: Agent, origin: string, message: Message, sink: Sink): void {
  const handler: Dispatcher.DispatchHandler = {
    onRequestStart: (controller) => sink.started(() => controller.abort(new Error("No more is wanted."))),
    onResponseStart: (_, status, headers) => sink.head(status, headers),
    onResponseData: (_, chunk) => sink.data(chunk),
    onResponseEnd: sink.end,
    onResponseError: (_, error) => sink.error(error),
  };
  agent.dispatch({ origin, ...message }, handler);
}

async function bodyOf({ headers, cut }: Received, download: Download, request: WireRequest): Promise<Body> {
  const { maxBytes, beforeLargeBody } = request;
  const upTo = (bytes: number): Promise<Body> =>
    decompress({ body: download.read(), cut }, headers["content-encoding"], headers["content-type"], bytes);
  if (!beforeLargeBody || maxBytes <= LARGE_BODY_BYTES) return upTo(maxBytes);
  // A small body may swell. What it swelled to is not kept during the wait.
  const small =
    download.sizeBytes <= LARGE_BODY_BYTES && (await upTo(LARGE_BODY_BYTES).then((tried) => !tried.swollen && tried));
  if (small) return small;
  await beforeLargeBody();
  return upTo(maxBytes);
}

export function createClient(network: Network, connectMs: number): Client {
  // A connection that was let through on easier terms must never serve a stricter request.
  const agents = new Map<string, Agent>();
  const incompleteChains = new Set<string>();
  const opening = new Set<AbortController>();
  let underWay = 0;

  async function open(url: URL, { trusted, forgiveChain }: Route): Promise<Connection> {
    const attempt = new AbortController();
    const timer = setTimeout(() => attempt.abort(), connectMs).unref();
    opening.add(attempt);
    try {
      const guard = trusted ? undefined : network.guard;
      const connection = await connect(url, { ...network, guard }, { forgiveChain, signal: attempt.signal });
      if (incompleteChains.size >= MOST_REMEMBERED_CHAINS) incompleteChains.clear();
      if (connection.wholeChain) incompleteChains.delete(url.origin);
      else incompleteChains.add(url.origin);
      return connection;
    } catch (error) {
      throw attempt.signal.aborted ? timedOut(url.hostname, connectMs) : failureOf(error, url.hostname);
    } finally {
      clearTimeout(timer);
      opening.delete(attempt);
    }
  }

  function agentFor(route: Route): Agent {
    const key = `${route.trusted} ${route.forgiveChain}`;
    const agent =
      agents.get(key) ??
      new Agent({
        maxHeaderSize: MOST_HEADER_BYTES,
        // `receive` keeps the time.
        headersTimeout: 0,
        bodyTimeout: 0,
        keepAliveMaxTimeout: 5000,
        connect: ({ protocol, host }, done) =>
          void open(new URL(`${protocol}//${host}`), route).then(
            ({ socket }) => done(null, socket),
            (error) => done(error, null),
          ),
      });
    agents.set(key, agent);
    return agent;
  }

  function exchange(request: WireRequest, url: URL, download: Download): Promise<Received> {
    const route = { trusted: request.trusted === true, forgiveChain: request.forgiveChain === true };
    const message = messageFor(request, url, network.proxy);
    return receive(request, url.hostname, download, (sink) => {
      if (!request.lenient) return sendStrictly(agentFor(route), url.origin, message, sink);
      open(url, route)
        .then(({ socket }) => sendLeniently(socket, url.host, message, sink))
        .catch(sink.error);
    });
  }

  return {
    async send(request): Promise<WireResponse> {
      const url = new URL(request.url);
      const download = new Download();
      try {
        const receiving = exchange(request, url, download);
        underWay++;
        const received = await receiving.finally(() => underWay--);
        if (network.proxy && received.status === 407) {
          throw new FetchFailure("connection", "Our proxy asks for a user name and password (HTTP 407).");
        }
        const { body, cut } = await bodyOf(received, download, request);
        return { ...received, body, cut, incompleteChain: incompleteChains.has(url.origin) };
      } finally {
        download.discard();
      }
    },
    async close() {
      // Another task's request would be taken for a dead link. Idle connections close by themselves.
      if (underWay > 0) return;
      const closing = [...agents.values()];
      agents.clear();
      for (const attempt of opening) attempt.abort();
      await Promise.all(closing.map((agent) => agent.destroy()));
    },
  };
}
