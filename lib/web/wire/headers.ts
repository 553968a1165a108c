// Reading and writing the few headers that steer a request.
import { unescape as percentDecode } from "node:querystring";
import { hostOf, normalizeUrl } from "../../page/address.ts";
import { editableUrl } from "../../page/url.ts";
import { DAY_MS, SECOND_MS } from "../../ports/clock.ts";
import { MOST_HOST_CHARS } from "../host-rules.ts";
import type { HeaderMap, WireResponse } from "./transport.ts";

export const ROBOT_NAME = "linkdrift";
export const MOST_REDIRECTS = 10;
const MOST_URL_CHARS = 16_384;
const LONGEST_RETRY_AFTER_MS = DAY_MS;

export type RawHeaders = Readonly<Record<string, string | string[] | undefined>>;

/** Servers repeat headers that may stand only once. For these the first counts. */
const SINGLE = new Set(["location", "content-length", "content-type", "etag", "last-modified", "retry-after", "date"]);

export function readHeaders(raw: RawHeaders): Pick<WireResponse, "headers" | "cookies"> {
  const { "set-cookie": cookies, ...others } = raw;
  const entries = Object.entries(others).map(([name, value = ""]) => {
    if (typeof value === "string") return [name, value.trim()];
    return [name, SINGLE.has(name) ? (value[0] ?? "").trim() : value.join(", ")];
  });
  return { headers: Object.fromEntries(entries), cookies: cookies === undefined ? undefined : [cookies].flat() };
}

export function userAgent(contact: string | undefined, version: string): string {
  const printable = contact?.replace(/[^ -~]+|[()\\]/g, (text) =>
    Buffer.from(text).toString("hex").toUpperCase().replace(/../g, "%$&"),
  );
  return `${ROBOT_NAME}/${version} (link monitor${printable ? `; ${printable}` : ""})`;
}

export function basicAuthorization({ username, password }: URL): string | undefined {
  if (!username && !password) return undefined;
  return `Basic ${Buffer.from(`${percentDecode(username)}:${percentDecode(password)}`).toString("base64")}`;
}

export function withoutCredentials(address: string): string {
  if (!address.includes("@")) return address;
  return Object.assign(editableUrl(address), { username: "", password: "" }).href;
}

export const isFetchable = (url: string): boolean =>
  url.length <= MOST_URL_CHARS && hostOf(url).length <= MOST_HOST_CHARS;

export const headersWhere = (headers: HeaderMap, keep: (name: string) => boolean): HeaderMap =>
  Object.fromEntries(Object.entries(headers).filter(([name]) => keep(name)));

export const isSuccess = (status = 0): boolean => status >= 200 && status <= 299;

export const isRedirect = ({ status, headers }: Pick<WireResponse, "status" | "headers">): boolean =>
  [301, 302, 303, 307, 308].includes(status) && Boolean(headers.location);

const UTF8 = new TextDecoder("utf-8", { fatal: true });

/** A header arrives as Latin-1. Its bytes are most often UTF-8; any others go back to the server as they came. */
export function addressInHeader(value: string, base: string): string | undefined {
  try {
    return normalizeUrl(UTF8.decode(Buffer.from(value, "latin1")), base);
  } catch {
    const escaped = value.replace(/[\x80-\xff]/g, (byte) => `%${byte.charCodeAt(0).toString(16).toUpperCase()}`);
    return normalizeUrl(escaped, base);
  }
}

/** A date is measured from the server's own clock, which may be far from ours. */
export function retryAfterMs(headers: HeaderMap, nowMs: number): number | undefined {
  const value = headers["retry-after"] ?? "";
  const waitMs = /^-?\d+(\.\d+)?$/.test(value)
    ? Number(value) * SECOND_MS
    : Date.parse(value) - (Date.parse(headers.date ?? "") || nowMs);
  return Number.isNaN(waitMs) ? undefined : Math.min(Math.max(Math.ceil(waitMs), 0), LONGEST_RETRY_AFTER_MS);
}
