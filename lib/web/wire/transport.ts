// One request and its answer. Everything above this knows nothing of sockets, so a simulation can replace it.
import type { Cut } from "../../page/decompress.ts";
import type { FailureKind } from "../../page/exchange.ts";

export type HeaderMap = Readonly<Record<string, string>>;

export type WireRequest = Readonly<{
  /** Without credentials. */
  url: string;
  method: string;
  headers: HeaderMap;
  body?: string | Uint8Array;
  /** Of the body, after decompression. */
  maxBytes: number;
  /** Until the headers have come. */
  answerMs: number;
  totalMs: number;
  /** Leaves out the address guard. */
  trusted?: boolean;
  /** Reads a malformed answer as a browser would. */
  lenient?: boolean;
  /** Is waited for before a large body is brought into memory. The download has ended by then. */
  beforeLargeBody?(): Promise<void>;
  signal?: AbortSignal;
}>;

export type WireResponse = Readonly<{
  status: number;
  /** Names are in lower case. */
  headers: HeaderMap;
  cookies?: readonly string[];
  /** Decompressed. */
  body: Uint8Array;
  cut?: Cut;
  incompleteChain?: boolean;
}>;

/** Follows no redirect. Throws `FetchFailure` when no answer comes, and the signal's reason when that aborts. */
export type Transport = (request: WireRequest) => Promise<WireResponse>;

/** A link gave no page. The message is a sentence for a librarian. */
export class FetchFailure extends Error {
  override readonly name = "FetchFailure";
  readonly kind: FailureKind;

  constructor(kind: FailureKind, reason: string, options?: ErrorOptions) {
    super(reason, options);
    this.kind = kind;
  }
}
