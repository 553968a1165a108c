// The transport that uses the network.
import type { X509Certificate } from "node:crypto";
import type { Socket } from "node:net";
import type { Dispatcher } from "undici";
// This path is not public, so undici is pinned. Its index also loads fetch, WebSocket and caches, which more than
// doubles the time to load it. docs/programmers/speed.md has the figures.
import Agent from "undici/lib/dispatcher/agent.js";
import { type Body, decompress } from "../../page/decompress.ts";
import { ChainGap } from "./certificate.ts";
import { connect, type Network, proxyHeaders } from "./connect.ts";
import { Download, LARGE_BODY_BYTES } from "./download.ts";
import { failureOf, timedOut } from "./failures.ts";
import { Intermediates } from "./intermediates.ts";
import { type Message, MOST_HEADER_BYTES, sendLeniently } from "./lenient.ts";
import { type Received, receive, type Sink } from "./receive.ts";
import { FetchFailure, type Transport, type WireRequest, type WireResponse } from "./transport.ts";

const MOST_REMEMBERED_CHAINS = 10_000;
const MOST_MISSING_CERTIFICATES = 3;

export type Client = Readonly<{ send: Transport; close(): Promise<void> }>;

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
  // A small compressed body may turn out large. Its decompressed bytes are then dropped while it waits for a place, and
  // made again afterwards.
  const small =
    download.sizeBytes <= LARGE_BODY_BYTES && (await upTo(LARGE_BODY_BYTES).then((tried) => !tried.swollen && tried));
  if (small) return small;
  await beforeLargeBody();
  return upTo(maxBytes);
}

export function createClient(network: Network, connectMs: number): Client {
  // Trusted and guarded requests have separate pools, so that a connection which skipped the address guard never serves
  // a guarded request.
  const agents = new Map<boolean, Agent>();
  const incompleteChains = new Set<string>();
  const opening = new Set<AbortController>();
  const intermediates = new Intermediates((request) => client.send(request), network.ca);
  let underWay = 0;

  /** Connects again with each intermediate certificate that the server left out, until the chain is trusted. */
  async function connectSecurely(url: URL, guard: Network["guard"], signal: AbortSignal): Promise<Socket> {
    for (const missing: X509Certificate[] = []; ; ) {
      try {
        const socket = await connect(
          url,
          { ...network, guard },
          { secureContext: intermediates.contextWith(missing), signal },
        );
        if (incompleteChains.size >= MOST_REMEMBERED_CHAINS) incompleteChains.clear();
        if (missing.length === 0) incompleteChains.delete(url.origin);
        else incompleteChains.add(url.origin);
        return socket;
      } catch (error) {
        const mayMend = error instanceof ChainGap && missing.length < MOST_MISSING_CERTIFICATES;
        const issuer = mayMend && (await intermediates.issuerOf(error.last, signal));
        if (!issuer) throw error;
        missing.push(issuer);
      }
    }
  }

  async function open(url: URL, trusted: boolean): Promise<Socket> {
    const attempt = new AbortController();
    const timer = setTimeout(() => attempt.abort(), connectMs).unref();
    opening.add(attempt);
    try {
      return await connectSecurely(url, trusted ? undefined : network.guard, attempt.signal);
    } catch (error) {
      throw attempt.signal.aborted ? timedOut(url.hostname, connectMs) : failureOf(error, url.hostname);
    } finally {
      clearTimeout(timer);
      opening.delete(attempt);
    }
  }

  function agentFor(trusted: boolean): Agent {
    const agent =
      agents.get(trusted) ??
      new Agent({
        maxHeaderSize: MOST_HEADER_BYTES,
        // undici's own time limits are off, because `receive` enforces ours.
        headersTimeout: 0,
        bodyTimeout: 0,
        keepAliveMaxTimeout: 5000,
        connect: ({ protocol, host }, done) =>
          void open(new URL(`${protocol}//${host}`), trusted).then(
            (socket) => done(null, socket),
            (error) => done(error, null),
          ),
      });
    agents.set(trusted, agent);
    return agent;
  }

  function exchange(request: WireRequest, url: URL, download: Download): Promise<Received> {
    const trusted = request.trusted === true;
    const message = messageFor(request, url, network.proxy);
    return receive(request, url.hostname, download, (sink) => {
      if (!request.lenient) return sendStrictly(agentFor(trusted), url.origin, message, sink);
      open(url, trusted)
        .then((socket) => sendLeniently(socket, url.host, message, sink))
        .catch(sink.error);
    });
  }

  const client: Client = {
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
      // Closing the pools would fail another task's request, and its link would look dead. Idle connections close by
      // themselves.
      if (underWay > 0) return;
      const closing = [...agents.values()];
      agents.clear();
      for (const attempt of opening) attempt.abort();
      await Promise.all(closing.map((agent) => agent.destroy()));
    },
  };
  return client;
}
