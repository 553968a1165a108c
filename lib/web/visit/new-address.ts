// The address to cite in place of one that has moved for good. It must work for every reader, and go on working.
import { unescape as percentDecode } from "node:querystring";
import type { Exchange } from "../../page/exchange.ts";
import { withoutSession } from "../../page/link-noise.ts";
import { editableUrl } from "../../page/url.ts";

/** A redirect. `fragment` is the one in its Location, with the hash sign, if it has one. */
export type Hop = Readonly<{ url: string; isPermanent: boolean; fragment?: string }>;

/** These query parameters identify the visitor or the referrer, and the page is the same without them. */
const VISITOR =
  /^(?:\w{0,20}sess(?:ion)?(?:[_-]?(?:id|key|token))?|[\w-]{0,20}(?:visitor|tracking)[_-]?id|aspsessionid\w*|aspxautodetectcookiesupport|cookie_?(?:set|check|test)|[a-z]{1,4}clid|[gw]braid|srsltid|mkt_tok|_hs\w+|__hs\w+|__cf_\w+|guccounter|guce_\w+|_ga_\w+|_gac|gi|_afr\w+|_adf\.ctrl-state|casa_token)=/i;
/** These parameters are taken for a session's id only if their value looks random. */
const VISITOR_IF_RANDOM = /^(?:s|[a-z]{0,3}s?sid|[uv]id|visit(?:or)?)=(?=.*\d)(?=.*[a-z])[\w.%-]{16,}$/i;
/**
 * These parameters sign an address for a short time. It does not work without them, and soon stops working with them.
 */
const SIGNED =
  /^(?:[\w-]{0,20}(?:token|signature|hmac|expires?|expiry|expiration)_*|sig|exp|jwt|ticket|auth(?:_?key)?|tempauth|policy|key-pair-id|awsaccesskeyid|googleaccessid|x-(?:amz|goog|oss)-[\w-]+|hdn(?:ts|ea)|__gda__|verify|saml(?:request|art)|redirect_uri)=./i;
const COOKIES_REFUSED = /^error=cookies_not_supported$/;
/** Facebook's sign-in and sharing buttons leave these fragments, which name no place on the page. */
const NO_PLACE = /^#(?:_=_|\.[\w-]+)?$/;

const parametersOf = (url: string): string[] => new URL(url).search.slice(1).split("&").filter(Boolean);

/** Parameters that the old address had too are the cited one's own. Undefined if the address will soon stop working. */
function forAnyReader(address: string, cited: readonly string[]): string | undefined {
  const url = editableUrl(address);
  const all = parametersOf(address);
  const refusesCookies = all.some((parameter) => COOKIES_REFUSED.test(parameter));
  const isVisitors = (parameter: string): boolean =>
    withoutSession(`?${parameter}`) === "" ||
    VISITOR.test(parameter) ||
    VISITOR_IF_RANDOM.test(parameter) ||
    (refusesCookies && /^(error|code)=/.test(parameter));
  const kept = all.filter((parameter) => cited.includes(parameter) || !isVisitors(parameter));
  if (kept.some((parameter) => SIGNED.test(parameter) && !cited.includes(parameter))) return undefined;
  if (kept.length < all.length) url.search = kept.join("&");
  url.pathname = withoutSession(url.pathname);
  return url.href;
}

/** A sign-in or a check for cookies holds, in its query, the address to which it sends the reader afterwards. */
function isOnTheWayTo(url: string, end: string): boolean {
  const { pathname } = new URL(end);
  return url !== end && pathname !== "/" && percentDecode(percentDecode(new URL(url).search)).includes(pathname);
}

/** Where the leading run of permanent redirects ends. Undefined if that leaves the address as it was. */
export function newAddress(start: string, hops: readonly Hop[]): string | undefined {
  const cited = parametersOf(start);
  const lasting = hops.map(({ url }) => forAnyReader(url, cited));
  const end = lasting.at(-1) ?? hops.at(-1)?.url ?? start;
  if (end === start) return undefined;
  let [moved, fragment]: [string?, string?] = [];
  for (const [at, hop] of hops.entries()) {
    const url = lasting[at];
    if (!hop.isPermanent || url === undefined || isOnTheWayTo(url, end)) break;
    // As in a browser, a fragment lasts until a later Location has its own.
    [moved, fragment] = [url, hop.fragment ?? fragment];
    if (url === end) break;
  }
  if (moved === undefined || moved === start) return undefined;
  return moved.includes("#") || fragment === undefined || NO_PLACE.test(fragment) ? moved : moved + fragment;
}

/** A token of a name that we do not know shows itself by differing at each visit. An address with one is not offered. */
export function withSteadyMove(now: Exchange, before: Exchange | undefined): Exchange {
  if (!now.movedTo || !before?.redirects || before.url !== now.url) return now;
  const [was, is] = [before, now].map(({ finalUrl }) => forAnyReader(finalUrl, parametersOf(now.url)));
  if (!was || !is || was === is || now.movedTo.split("#")[0] !== is) return now;
  const hasToken = was.split("?")[0] === is.split("?")[0] || (was.length === is.length && /\w{16}/.test(is));
  return hasToken ? { ...now, movedTo: undefined } : now;
}
