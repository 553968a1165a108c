// The lines of a WACZ's index, which is CDXJ, and of its list of pages.
import { iso } from "../../../ports/clock.ts";
import { idFrom } from "../../../ports/ids.ts";

export type Indexed = Readonly<{ url: string; timeMs: number; mime: string; status?: number; digest?: string }>;
export type ListedPage = Readonly<{ url: string; timeMs: number; title: string }>;

/** The key by which web archives sort addresses: `https://www.example.org/a?c&b` is `org,example)/a?b&c`. */
export function surtOf(address: string): string {
  if (!/^https?:/.test(address)) return address;
  const { hostname, port, pathname, search } = new URL(address.toLowerCase());
  const host = hostname
    .replace(/^www\d*\./, "")
    .split(".")
    .reverse()
    .join(",");
  return `${host}${port && `:${port}`})${pathname}${search && `?${search.slice(1).split("&").sort().join("&")}`}`;
}

/** The time has its milliseconds, without which a replay may take another capture for the one that a revisit names. */
export function indexLine({ timeMs, ...facts }: Indexed, filename: string, offset: number, length: number): string {
  return `${surtOf(facts.url)} ${iso(timeMs).replace(/\D/g, "")} ${JSON.stringify({ ...facts, offset, length, filename })}`;
}

export const PAGES_HEADING = JSON.stringify({ format: "json-pages-1.0", id: "pages", title: "All Pages" });

export const pageLine = ({ url, timeMs, title }: ListedPage): string =>
  JSON.stringify({ id: idFrom(url, String(timeMs)), url, ts: iso(timeMs), title });
