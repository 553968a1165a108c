// What passes between this process and the browser's driver.
import type { HeaderMap } from "../wire/transport.ts";

export type Drawing = Readonly<{ url: string; userAgent: string; mostBytes: number }>;
export type Drawn = Readonly<{
  html: string;
  url: string;
  /** The page was denied a request that the relay never heard of. */
  wasHindered?: boolean;
}>;

/** A request of the page's. */
export type Asked = Readonly<{
  url: string;
  method: string;
  headers: HeaderMap;
  body?: Uint8Array | "too large";
  purpose: "page" | "frame" | "script" | "data";
}>;

/** An `ignored` request is dropped without an error page. A `held` one waits for ever, and the page is given up. */
export type Answer = Readonly<{ status: number; headers: HeaderMap; body: Uint8Array }> | "failed" | "ignored" | "held";

/** `open` takes a program's path or an endpoint. One order is carried out at a time, and one request is asked at a time. */
export type Order = Readonly<{ open: string; inLambda: boolean } | { draw: Drawing } | { id: number; answer: Answer }>;
export type Report = Readonly<{ done: Drawn | "opened" } | { failed: string } | { id: number; asked: Asked }>;
