import { setTimeout as delay } from "node:timers/promises";
import manifest from "../../package.json" with { type: "json" };
import { ReaderThread, readHere } from "../page/reader-thread.ts";
import type { Clock } from "../ports/clock.ts";
import { newId } from "../ports/ids.ts";
import type { Ports } from "../ports/ports.ts";
import { Renderer } from "./browser/renderer.ts";
import type { RenderFunction } from "./browser/rounds.ts";
import { createCaller } from "./call.ts";
import type { Web, WebSettings } from "./contract.ts";
import { type Core, LIMITS, type Limits } from "./core.ts";
import { Lines } from "./pacing/lines.ts";
import { TurnQueue } from "./pacing/queue.ts";
import { download } from "./visit/download.ts";
import { visit } from "./visit/visit.ts";
import type { Client } from "./wire/client.ts";
import { LARGE_BODY_BYTES } from "./wire/download.ts";
import { createGuard } from "./wire/guard.ts";
import { userAgent } from "./wire/headers.ts";
import { type Resolve, resolveBySystem } from "./wire/resolve.ts";
import type { Transport } from "./wire/transport.ts";

export type WebOptions = Readonly<{
  /** Uses Chromium from PATH when the settings name no browser. For the embedded home. */
  findBrowser?: boolean;
  /** Runs pages' scripts when the settings name no browser. For AWS. */
  renderFunction?: RenderFunction;
  /** Reads pages in a second thread while many are coming. For the embedded home. */
  secondCore?: boolean;
  resolve?: Resolve;
  limits?: Partial<Limits>;
  /** Certificate authorities in PEM, in place of the system's. */
  ca?: string;
  /** Replaces the network and its guard. Every wait then keeps the time of the clock port. */
  transport?: Transport;
}>;

/** More than there are threads for PDFs, so that slow ones leave a place for a page. */
const LARGE_BODIES_AT_ONCE = 4;
const LONGEST_TIMER_MS = 2 ** 31 - 1;

const sleepInRealTime: Clock["sleep"] = (ms, signal) =>
  delay(Math.min(ms, LONGEST_TIMER_MS), undefined, { signal }).catch(() => {});

/** Loads the HTTP client at the first request, since many commands make none. */
function networkClient(settings: WebSettings, { resolve = resolveBySystem, ca }: WebOptions, limits: Limits): Client {
  const guard = createGuard(settings.allowPrivate);
  const proxy = settings.proxyUrl ? new URL(settings.proxyUrl) : undefined;
  let client: Promise<Client> | undefined;
  return {
    async send(request) {
      client ??= import("./wire/client.ts").then(({ createClient }) =>
        createClient({ guard, resolve, proxy, ca }, limits.answerMs),
      );
      return (await client).send(request);
    },
    close: async () => (await client)?.close(),
  };
}

/** Throws a `RefusalError` for a range in `allowPrivate` that it cannot read. */
export function createWeb(
  { table, clock, log }: Pick<Ports, "table" | "clock" | "log">,
  settings: WebSettings,
  options: WebOptions = {},
): Web {
  const limits = { ...LIMITS, ...options.limits };
  const network = networkClient(settings, options, limits);
  const lines = new Lines({
    table,
    clock,
    log,
    hostDelayMs: settings.hostDelayMs,
    processId: newId(),
    sleepAlongside: options.transport ? (ms, signal) => clock.sleep(ms, signal) : sleepInRealTime,
  });
  const send = options.transport ?? network.send;
  const room = options.secondCore ? new ReaderThread() : undefined;
  const core: Core = {
    table,
    clock,
    log,
    settings,
    limits,
    lines,
    largeBodies: new TurnQueue(sleepInRealTime, LARGE_BODIES_AT_ONCE),
    send,
    readPage: room?.read ?? readHere,
    userAgent: userAgent(settings.contact, manifest.version),
  };
  const call = createCaller(core);
  const renderer = new Renderer(core, options);
  return {
    settings,
    call,
    resolve: options.resolve ?? resolveBySystem,
    visit: (request) => visit(core, call, request),
    download: (request) => download(core, request),
    render: (url, request) => renderer.render(url, request),
    picture: (url, request) => renderer.picture(url, request),
    whileStoring: (body, store) => ((body?.length ?? 0) > LARGE_BODY_BYTES ? core.largeBodies.crowdIn(store) : store()),
    noteBlocked: (host, blocked) => lines.noteBlocked(host, blocked),
    async release() {
      await Promise.all([lines.close(), network.close(), renderer.close(), room?.close()]);
    },
  };
}
