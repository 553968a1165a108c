// Fetches a file as a polite robot, for a caller that reads the bytes itself.
import { headerFacts } from "../../page/exchange.ts";
import type { Deferred, Downloaded, DownloadRequest } from "../contract.ts";
import type { Core } from "../core.ts";
import { Deferral } from "../pacing/deferral.ts";
import { FetchFailure } from "../wire/transport.ts";
import { follow } from "./follow.ts";
import { obeyRobots } from "./robots.ts";
import { type Ask, VisitSession } from "./session.ts";

export async function download(core: Core, request: DownloadRequest): Promise<Downloaded | Deferred> {
  const { url: start, etag, lastModified, maxBytes, mayFollow } = request;
  const session = new VisitSession(core, request);
  let isStopped = false;

  async function ask(url: string): Promise<Ask> {
    isStopped = mayFollow?.(url) === false;
    if (isStopped) throw new FetchFailure("redirects", `It redirects to ${url}`);
    await obeyRobots(session, url);
    if ((await session.at(url)).terms.statusOnly && maxBytes > 0)
      throw new FetchFailure("robots", "The rule for this host is to ask for the status only.");
    // Validators mean something only at the address that gave them.
    const validators = {
      ...(etag && { "if-none-match": etag }),
      ...(lastModified && { "if-modified-since": lastModified }),
    };
    return { maxBytes, headers: url === start ? validators : {} };
  }

  try {
    const totalMs = request.totalMs ?? core.limits.totalMs;
    const { finalUrl, redirects, isPermanent, response, failure } = await follow(session, start, { totalMs, ask });
    const route = { url: start, finalUrl, redirects: redirects || undefined };
    const facts = response
      ? { status: response.status, ...headerFacts(response.headers) }
      : { failure: { kind: failure.kind, reason: failure.message } };
    const { headers = {}, body = new Uint8Array(), cut } = response ?? {};
    return { outcome: "downloaded", exchange: { ...route, ...facts }, headers, body, cut, isStopped, isPermanent };
  } catch (error) {
    if (error instanceof Deferral) return error.deferred;
    throw error;
  } finally {
    session.end();
  }
}
