// How the rest of linkdrift talks to other people's servers. Every request keeps the address guard and the pacing.
import type { Cut } from "../page/decompress.ts";
import type { Exchange } from "../page/exchange.ts";
import type { Focus, Page } from "../page/page.ts";
import type { Answer } from "../page/served.ts";
import type { Photograph, Place } from "./browser/messages.ts";
import type { ServiceName } from "./services.ts";

export type WebSettings = Readonly<{
  /** The operator's mail address or web page, sent in the User-Agent. */
  contact?: string;
  /** Every private address, or only these ranges (CIDR, or a name such as `loopback`). */
  allowPrivate: boolean | readonly string[];
  hostDelayMs: number;
  proxyUrl?: string;
  /** The path of Chromium, the DevTools endpoint of a remote one, or `off`. */
  browser?: string;
  /** An absent address switches its service off. */
  services: Readonly<Partial<Record<ServiceName, string>>>;
}>;

export type VisitRequest = Readonly<{
  url: string;
  ignoreRobots?: boolean;
  focus?: Focus;
  /** The last visit that had a body: its validators are sent, and the same bytes are not read a second time. */
  previous?: Readonly<{ exchange: Exchange; bodyHash: string }>;
  /** False leaves out the soft-404 probe and the registries, for a page that is only being sampled. */
  thorough?: boolean;
  /** How long to wait for the host's turn before giving up with `deferred`. */
  patienceMs: number;
  /** Asked once the turn has come. False gives `deferred` with the cause `unwanted`. */
  stillWanted?: () => Promise<boolean>;
  /** Asked when the host has stopped answering altogether. True gives a time-out without a request for this address. */
  mayInferTimeout?: () => Promise<boolean>;
  signal?: AbortSignal;
}>;

export type RenderRequest = Pick<VisitRequest, "ignoreRobots" | "focus" | "patienceMs" | "signal">;

export type PictureRequest = Omit<RenderRequest, "focus"> &
  Readonly<{
    /** The page as a visit has just fetched it from this address, so that the picture is of that very version. */
    fetched?: Readonly<{ status: number; headers: Readonly<Record<string, string>>; body: Uint8Array }>;
  }>;

export type Pictured = Omit<Photograph, "boxes"> &
  Readonly<{
    outcome: "pictured";
    /** Where each passage and image stands. Those with one digest have the same content. */
    boxes: readonly Readonly<{ digest: string; place: Place }>[];
    /** How many of the styles, images, fonts and scripts that the page asked for it did not get. */
    partsMissing: number;
  }>;

export type Unpictured = Readonly<{ outcome: "no-browser" | "failed" }>;

export type Visited = Readonly<{
  outcome: "visited";
  /** After a 304 this has the status, type and validators of `previous`. */
  exchange: Exchange;
  /** Absent when there was no body, or when the host's rule is "status only". */
  bodyHash?: string;
  /** The same bytes at the same address with the same status as `previous`, so `body` and `page` are absent. */
  unchanged: boolean;
  body?: Uint8Array;
  page?: Page;
  /** Each answer on the way, with all its headers. The last is the page's own, unless the visit failed before that. */
  answers?: readonly Answer[];
  /** False when the host's rule is "keep no copies". */
  mayKeepCopy: boolean;
}>;

/** Nothing was learnt about the page. Ask again at `untilMs`. */
export type Deferred = Readonly<{
  outcome: "deferred";
  cause: "busy" | "slowed" | "budget" | "left-alone" | "unwanted";
  untilMs: number;
}>;

export type DownloadRequest = Pick<VisitRequest, "url" | "patienceMs" | "signal"> &
  Pick<Exchange, "etag" | "lastModified"> &
  Readonly<{
    /** Zero asks for the status only. */
    maxBytes: number;
    totalMs?: number;
    /** Asked before each request. An address that it refuses is not fetched, and becomes the final one. */
    mayFollow?: (url: string) => boolean;
  }>;

export type Downloaded = Readonly<{
  outcome: "downloaded";
  /** Its status is 304 if the validators still hold. */
  exchange: Exchange;
  headers: Readonly<Record<string, string>>;
  body: Uint8Array;
  cut?: Cut;
  /** `mayFollow` refused the final address. */
  isStopped: boolean;
  /** The first redirect was a permanent one. */
  isPermanent?: boolean;
}>;

export type ServiceRequest = Readonly<{
  url: string;
  method?: "GET" | "POST" | "PUT";
  headers?: Readonly<Record<string, string>>;
  body?: string | Uint8Array;
  /** One allowance for every worker, kept in the table. A 429 pauses them all. Without it, the host's own pacing applies. */
  limit?: Readonly<{ name: string; perMinute: number }>;
  /** The administrator set this address, so it may be private. Never set this for an address that a user or a page gave. */
  trusted?: boolean;
  redirect?: "follow" | "manual";
  maxBytes?: number;
  timeoutMs?: number;
  /** How long to wait for a turn, 429s included, before throwing `ServiceBusyError`. */
  patienceMs?: number;
  signal?: AbortSignal;
}>;

/** How long a caller will wait for a service, and its way to give up. */
export type WaitOptions = Pick<ServiceRequest, "patienceMs" | "signal">;

export type ServiceReply = Readonly<{
  status: number;
  finalUrl: string;
  /** Names are in lower case. */
  headers: Readonly<Record<string, string>>;
  /** Each Set-Cookie line. */
  cookies?: readonly string[];
  body: Uint8Array;
  cutShort: boolean;
}>;

export interface Web {
  readonly settings: WebSettings;
  /** Looks at a page as a polite robot. A dead link is an observation, not an exception. */
  visit(request: VisitRequest): Promise<Visited | Deferred>;
  /** Fetches as politely as a visit does, but leaves the reading of the body to the caller. */
  download(request: DownloadRequest): Promise<Downloaded | Deferred>;
  /**
   * Runs a page's scripts in a browser, and reads what they made of it. Undefined when there is no browser, or the
   * page could not be given what it asked for. It takes seconds, so keep it for pages that need it.
   */
  render(url: string, request: RenderRequest): Promise<Visited | Deferred | undefined>;
  /** Takes a picture of a page in a browser, with its styles, images and fonts. It takes seconds. */
  picture(url: string, request: PictureRequest): Promise<Pictured | Unpictured | Deferred>;
  /**
   * Records whether the judge found that a host refused a visit. After enough refusals in a row, the host is left alone
   * for a while.
   */
  noteBlocked(host: string, blocked: boolean): Promise<void>;
  /** Keeps further large bodies out of memory while this one is stored, since a disk may be slower than the network. */
  whileStoring(body: Uint8Array | undefined, store: () => Promise<void>): Promise<void>;
  /** Calls an API, a webhook or an archive, without robots.txt. Any status is a reply; no answer throws `ServiceError`. */
  call(request: ServiceRequest): Promise<ServiceReply>;
  /** The IP addresses of a host's name. Throws if it has none. */
  resolve(name: string): Promise<readonly string[]>;
  /** Gives back the hosts that this process still holds, and closes its connections. It can be used again afterwards. */
  release(): Promise<void>;
}

/** An outside service gave no usable answer. The message names the service and the cause. */
export class ServiceError extends Error {
  override readonly name: string = "ServiceError";
}

export class ServiceBusyError extends ServiceError {
  override readonly name = "ServiceBusyError";
  readonly untilMs: number;

  constructor(message: string, untilMs: number) {
    super(message);
    this.untilMs = untilMs;
  }
}
