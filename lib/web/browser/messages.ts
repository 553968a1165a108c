// What passes between this process and the browser's driver.
import type { HeaderMap } from "../wire/transport.ts";

/** Left, top, width and height, in pixels. */
export type Place = readonly [x: number, y: number, width: number, height: number];
/** A passage with its text, or an image with its address. */
export type Box = Readonly<{ kind: "text" | "image"; content: string; place: Place }>;
export type Photograph = Readonly<{
  jpeg: Uint8Array;
  width: number;
  height: number;
  /** The page goes on below the picture. */
  isCropped: boolean;
  boxes: readonly Box[];
}>;

/** A picture needs the page's styles, images and fonts too, and gives a photograph in place of the HTML. */
export type Drawing = Readonly<{ url: string; userAgent: string; mostBytes: number; isPicture?: boolean }>;
export type Drawn = Readonly<{
  html: string;
  url: string;
  photograph?: Photograph;
  /** The page was denied a request that the relay never heard of. */
  wasHindered?: boolean;
}>;

/** A request of the page's. */
export type Asked = Readonly<{
  url: string;
  method: string;
  headers: HeaderMap;
  body?: Uint8Array | "too large";
  purpose: "page" | "frame" | "script" | "data" | "appearance";
}>;

/** An `ignored` request is dropped without an error page. A `held` one waits for ever, and the page is given up. */
export type Answer = Readonly<{ status: number; headers: HeaderMap; body: Uint8Array }> | "failed" | "ignored" | "held";

/** `open` takes a program's path or an endpoint. One order is carried out at a time, and one request is asked at a time. */
export type Order = Readonly<{ open: string; inLambda: boolean } | { draw: Drawing } | { id: number; answer: Answer }>;
export type Report = Readonly<{ done: Drawn | "opened" } | { failed: string } | { id: number; asked: Asked }>;
