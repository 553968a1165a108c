// Gathers an answer within its limits of time and size, whichever client delivers it.

import type { Cut } from "../../page/decompress.ts";
import { SECOND_MS } from "../../ports/clock.ts";
import type { Download } from "./download.ts";
import { failureOf, timedOut } from "./failures.ts";
import { isRedirect, type RawHeaders, readHeaders } from "./headers.ts";
import type { WireRequest, WireResponse } from "./transport.ts";

type Head = Pick<WireResponse, "status" | "headers" | "cookies">;
export type Received = Head & Pick<WireResponse, "cut">;

export type Sink = Readonly<{
  /** Hands over the means of dropping the connection. */
  started(hangUp: () => void): void;
  head(status: number, headers: RawHeaders): void;
  data(chunk: Buffer): void;
  end(): void;
  error(error: unknown): void;
}>;

/** Enough of a large file to tell what it is, and whether it is the same one. */
export const SAMPLE_BYTES = 64 * 1024;
const STREAM_SAMPLE_MS = 3 * SECOND_MS;

export const isStreamType = (contentType = ""): boolean =>
  /^(audio\/|video\/|multipart\/x-mixed-replace|text\/event-stream|application\/ogg)/i.test(contentType);

/** How much of a body to read. That of a redirect, a film or a radio stream is not worth the whole limit. */
function worthReading(head: Head, { maxBytes }: WireRequest): Readonly<{ bytes: number; ms?: number }> {
  const sampleBytes = Math.min(SAMPLE_BYTES, maxBytes);
  if (isRedirect(head)) return { bytes: sampleBytes, ms: SECOND_MS };
  if (!isStreamType(head.headers["content-type"])) return { bytes: maxBytes };
  const length = head.headers["content-length"];
  if (length === undefined) return { bytes: maxBytes, ms: STREAM_SAMPLE_MS };
  return { bytes: Number(length) > maxBytes ? sampleBytes : maxBytes };
}

/** Once the headers have come it always answers, and `body` has as much as there was. */
export function receive(
  request: WireRequest,
  host: string,
  body: Download,
  send: (sink: Sink) => void,
): Promise<Received> {
  const { signal, totalMs } = request;
  signal?.throwIfAborted();
  return new Promise((resolve, reject) => {
    const answerMs = Math.min(request.answerMs, totalMs);
    const endsAtMs = performance.now() + totalMs;
    let [limitBytes, settled] = [0, false];
    let head: Head | undefined;
    let hangUp: (() => void) | undefined;
    let timer = setTimeout(() => fail(timedOut(host, answerMs)), answerMs);
    const onAbort = (): void => fail(signal?.reason);
    signal?.addEventListener("abort", onAbort);

    function settle(early: boolean): void {
      settled = true;
      clearTimeout(timer);
      signal?.removeEventListener("abort", onAbort);
      if (early) hangUp?.();
    }
    function fail(error: unknown): void {
      if (settled) return;
      settle(true);
      reject(error);
    }
    function finish(cut?: Cut): void {
      if (settled || !head) return;
      settle(cut !== undefined);
      resolve({ ...head, cut });
    }

    const sink: Sink = {
      started(drop) {
        hangUp = drop;
        if (settled) drop();
      },
      head(status, headers) {
        if (settled || status < 200) return;
        head = { status, ...readHeaders(headers) };
        const { bytes, ms = totalMs } = worthReading(head, request);
        limitBytes = bytes;
        clearTimeout(timer);
        timer = setTimeout(finish, Math.max(0, Math.min(ms, endsAtMs - performance.now())), "time");
      },
      data(chunk) {
        if (settled) return;
        const roomBytes = limitBytes - body.sizeBytes;
        body.add(chunk.subarray(0, roomBytes));
        if (chunk.length > roomBytes) finish("size");
      },
      end: () => finish(),
      error: (error) => (head ? finish("broken") : fail(failureOf(error, host))),
    };
    try {
      send(sink);
    } catch (error) {
      sink.error(error);
    }
  });
}
