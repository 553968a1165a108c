import type { ReadPage } from "../page/read.ts";
import { SECOND_MS } from "../ports/clock.ts";
import type { Ports } from "../ports/ports.ts";
import type { WebSettings } from "./contract.ts";
import type { Lines } from "./pacing/lines.ts";
import type { TurnQueue } from "./pacing/queue.ts";
import type { Transport } from "./wire/transport.ts";

export type Limits = Readonly<{
  /** For the headers of each answer. */
  answerMs: number;
  /** For a page with all its redirects. Waiting for a turn does not count. */
  totalMs: number;
  /** Of a body, after decompression. */
  bodyBytes: number;
  /** For a page in the browser, with the waits between its parts. */
  renderMs: number;
}>;

export const LIMITS: Limits = {
  answerMs: 10 * SECOND_MS,
  totalMs: 30 * SECOND_MS,
  bodyBytes: 10 * 1024 * 1024,
  renderMs: 60 * SECOND_MS,
};

/** What visits and calls share within one process. */
export type Core = Pick<Ports, "table" | "clock" | "log"> &
  Readonly<{
    settings: WebSettings;
    limits: Limits;
    userAgent: string;
    send: Transport;
    lines: Lines;
    /** Limits how many visits read or store a large body at the same time, to bound the memory in use. */
    largeBodies: TurnQueue;
    readPage: ReadPage;
  }>;
