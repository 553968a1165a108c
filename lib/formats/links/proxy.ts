// Libraries wrap links so that readers sign in first. We check the page itself, and wrap its new address the same way.
import { parse } from "tldts";
import { forwardedTo } from "./forwarders.ts";

export type Unwrapped = Readonly<{ address: string; wrap(address: string): string }>;

const MOST_WRAPPERS = 10;
const PROXY_LABEL = /proxy|^ezp|ezp\d*$|^ezaccess/;
const GENERIC_SUFFIX = /\.(com|org|net|edu|gov|info)$/;

/** Takes off EZproxy, OpenAthens and forwarders. An address with none of them comes back as it is. */
export function unwrap(address: string, wrappersLeft: number = MOST_WRAPPERS): Unwrapped {
  const url = wrappersLeft > 0 ? URL.parse(address) : null;
  const outer = url && (byForwarder(url) ?? byPrefix(address, url) ?? byHost(url));
  if (!outer) return { address, wrap: (same) => same };
  const inner = unwrap(outer.address, wrappersLeft - 1);
  return { address: inner.address, wrap: (next) => outer.wrap(inner.wrap(next)) };
}

/** Nobody meant to cite a forwarder, so it is not put back. */
function byForwarder(url: URL): Unwrapped | undefined {
  const address = forwardedTo(url);
  return address === undefined ? undefined : { address, wrap: (same) => same };
}

function byPrefix(address: string, url: URL): Unwrapped | undefined {
  const isAthens = url.hostname.endsWith(".openathens.net");
  if (!isAthens && !/\/login\/?$/i.test(url.pathname) && !(url.pathname === "/" && PROXY_LABEL.test(url.hostname)))
    return;
  const found = (isAthens ? /[?&](?:q?url|t)=(?=https?(:|%3a))/i : /[?&]q?url=(?=https?(:|%3a))/i).exec(address);
  if (!found) return undefined;
  const prefix = address.slice(0, found.index + found[0].length);
  const rest = address.slice(prefix.length);
  const isEncoded = found[1] !== ":";
  // A target that is not encoded runs to the end, with any ampersands of its own.
  const [, encoded = "", after = "", fragment = ""] = /^([^&#]*)([^#]*)(.*)$/s.exec(rest) ?? [];
  const target = isEncoded ? `${new URLSearchParams(`u=${encoded.replaceAll("+", "%2B")}`).get("u")}${fragment}` : rest;
  // A site's own sign-in page, which sends the reader back to it.
  if (URL.parse(target)?.hostname === url.hostname) return undefined;
  return { address: target, wrap: (next) => prefix + (isEncoded ? encodeURIComponent(next) + after : next) };
}

function isRegistered(host: string): boolean {
  const { isIcann, domain } = parse(host);
  return Boolean(isIcann && domain);
}

/** How many of a host's labels come before the proxy's own name, if it has one that we can tell. */
function labelsBeforeProxy(labels: readonly string[]): number {
  if (labels.slice(-3).join(".") === "idm.oclc.org") return labels.length - 4;
  return labels.slice(0, -1).findIndex((label, at) => at > 0 && PROXY_LABEL.test(label));
}

/** `www-jstor-org.ezproxy.example.edu` for HTTPS, where a real hyphen is doubled, or `www.jstor.org.ezproxy.example.edu`. */
function byHost(url: URL): Unwrapped | undefined {
  const labels = url.hostname.split(".");
  const before = labelsBeforeProxy(labels);
  const dotted = (labels[0] ?? "").replace(/--?/g, (hyphens) => (hyphens === "-" ? "." : "-"));
  const isGeneric = GENERIC_SUFFIX.test(dotted);
  const isAtUniversity = dotted.startsWith("www.") && isGeneric && /\.(edu|(edu|ac)\.\w\w)$/.test(url.hostname);
  if ((before > 0 && (isGeneric || dotted.split(".").length > 2)) || isAtUniversity) {
    const hyphenated = (host: string): string => host.replaceAll("-", "--").replaceAll(".", "-");
    if (isRegistered(dotted)) return rehosted(url, dotted, labels.slice(1), hyphenated);
  }
  for (let count = before; count >= 2 && count >= before - 1; count--) {
    const host = labels.slice(0, count).join(".");
    const isLikely = count > 2 || GENERIC_SUFFIX.test(host);
    if (isLikely && isRegistered(host)) return rehosted(url, host, labels.slice(count), (same) => same);
  }
  return undefined;
}

function rehosted(url: URL, host: string, proxy: readonly string[], rename: (host: string) => string): Unwrapped {
  const port = url.port && `:${url.port}`;
  const tail = ({ pathname, search, hash }: URL): string => pathname + search + hash;
  function wrap(next: string): string {
    const target = new URL(next);
    return `${url.protocol}//${rename(target.hostname)}.${proxy.join(".")}${port}${tail(target)}`;
  }
  return { address: `${url.protocol}//${host}${tail(url)}`, wrap };
}
