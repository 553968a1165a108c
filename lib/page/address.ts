import { getDomain } from "tldts";
import { parseUrl } from "./url.ts";

/** A host's name that the standard leaves as it is: in lower case, not a number, and not Punycode, which it would check. */
const PLAIN_ORIGIN = String.raw`https?://(?:(?!xn--)[a-z\d-]+\.)+(?!xn--)[a-z][a-z\d-]*`;
/** A path and a query with nothing to escape, no `.` or `..` to resolve, and no fragment. */
const PLAIN_PATH = String.raw`(?:/(?!\.|%2[eE])[\w!$%&()*+,.:;=@~-]*)+(?:\?[\w!$%&()*+,./:;=?@~-]*)?`;
const NORMAL_ADDRESS = new RegExp(`^${PLAIN_ORIGIN}${PLAIN_PATH}$`);
const NORMAL_PATH = new RegExp(`^(?!//)${PLAIN_PATH}$`);

/** The WHATWG-normalized address, less its fragment unless that is a route. Undefined unless it is http or https. */
export function normalizeUrl(address: string, base?: string): string | undefined {
  const url = parseUrl(address, base);
  if (!url || (url.protocol !== "http:" && url.protocol !== "https:")) return undefined;
  const { href } = url;
  const fragmentAt = href.indexOf("#");
  return fragmentAt < 0 || /^#[/!]/.test(url.hash) ? href : href.slice(0, fragmentAt);
}

/** `normalizeUrl` for the many addresses of one page. Most are normal already, and need not be parsed. */
export function resolverFor(base: string): (address: string) => string | undefined {
  const root = normalizeUrl("/", base)?.slice(0, -1);
  return (address) => {
    if (root && NORMAL_ADDRESS.test(address)) return address;
    return root && NORMAL_PATH.test(address) ? root + address : normalizeUrl(address, base);
  };
}

/** The name by which requests are paced and alerts are grouped. Ports share it. */
export const hostOf = (url: string): string => new URL(url).hostname.replace(/\.$/, "");

/** The part of a host that someone registered, or the host itself where there is none. */
export const domainOf = (host: string): string => getDomain(host, { allowPrivateDomains: true }) ?? host;
