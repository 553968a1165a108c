import { expect, onTestFinished } from "vitest";
import { createWeb } from "../../lib/web/web.ts";
import { testPorts } from "../support/ports.ts";
import { html } from "../support/server.ts";

const SENTENCES = [
  "The herbarium holds pressed plants from every parish between the estuary and the moor.",
  "Each sheet names its collector, the day of gathering and the ground where the plant grew.",
  "Ferns and mosses are kept apart in the north room, where the air is cooler and drier.",
  "Students may borrow a lens at the desk, and should turn the sheets with both hands.",
];

export const article = (title = "The herbarium", head = "") =>
  html(title, `<main><h1>${title}</h1>${SENTENCES.map((text) => `<p>${text}</p>`).join("")}</main>`, head);

/** Names resolve to loopback or to nothing, so no test can reach another machine. */
export const resolverOf = (names) => async (name) => {
  if (names[name]) return names[name];
  throw Object.assign(new Error("no such name"), { code: "ENOTFOUND" });
};

export function openWeb({ ports = testPorts(), settings = {}, create = createWeb, ...options } = {}) {
  const all = { allowPrivate: ["loopback"], hostDelayMs: 0, services: {}, ...settings };
  const web = create(ports, all, { resolve: resolverOf({}), ...options });
  onTestFinished(() => web.release());
  const ask = (url, request = {}) => web.visit({ url, patienceMs: 60_000, ...request });
  async function visit(url, request = {}) {
    const result = await ask(url, request);
    expect(result.outcome).toBe("visited");
    return result;
  }
  return { web, ports, ask, visit };
}

/** A network without sockets, on the ports' clock. `answer(url)` may give `{ status, headers, body, cut, tookMs }`. */
export function simulatedNetwork(clock, answer = () => undefined) {
  const requests = [];
  async function transport({ url, signal, ...rest }) {
    const request = { ...rest, url, startMs: clock.nowMs(), endMs: Number.POSITIVE_INFINITY };
    requests.push(request);
    const ordinary = /robots\.txt$|[a-z]{25}$/.test(url) ? { status: 404 } : {};
    const { status = 200, headers = {}, body = article(), cut, tookMs = 50 } = answer(url) ?? ordinary;
    await clock.sleep(tookMs, signal);
    request.endMs = clock.nowMs();
    signal?.throwIfAborted();
    return { status, headers, body: Buffer.from(body), cut };
  }
  /** The times between the end of one request to a host and the start of the next. */
  function gapsMs(host) {
    const made = requests.filter(({ url }) => new URL(url).hostname === host);
    return made.slice(1).map(({ startMs }, index) => startMs - made[index].endMs);
  }
  return { transport, requests, gapsMs };
}
