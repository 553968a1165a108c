// Mail filters, search engines and social sites wrap a link in an address of their own, which counts the click and
// passes the reader on. It answers whether or not the page is there, and may name the person who got the mail.
import { unescape as percentDecode } from "node:querystring";

type Target = (url: URL) => string | undefined;

/** The first of these parameters that is there. Unlike in a form, a plus stays a plus. */
const parameter =
  (names: string): Target =>
  ({ search }) =>
    new RegExp(`[?&](?:${names})=(https?(?::|%3a|%253a)[^&]*)`, "i").exec(search)?.slice(1).map(percentDecode)[0];

/** The group that a pattern matches in the path and query, and how to decode it. */
const part =
  (pattern: RegExp, decode: (text: string) => string = percentDecode): Target =>
  ({ pathname, search }) =>
    pattern
      .exec(pathname + search)
      ?.slice(1)
      .map(decode)[0];

const asWritten = (text: string): string => text;
const fromBase64 = (text: string): string => Buffer.from(percentDecode(text), "base64url").toString();
const fromAmpPath = (path: string): string => (path.startsWith("s/") ? `https://${path.slice(2)}` : `http://${path}`);

/** Version 3 puts a star in place of each awkward character, and lists those after the address, in base64. */
function proofpoint({ href }: URL): string | undefined {
  const [, starred, list = ""] = /\/v3\/__(.+)__;([\w-]*)/.exec(href) ?? [];
  const replaced = [...fromBase64(list)];
  return starred?.replace(/\*(?:\*([\w-]))?/g, (_, run?: string) => {
    // Two stars and a base64 digit stand for a run of bytes, whose length is the digit's value plus two.
    const lengthBytes = run ? 2 + (Buffer.from(`AAA${run}`, "base64url")[2] ?? 0) : 1;
    let text = "";
    while (replaced.length > 0 && Buffer.byteLength(text) < lengthBytes) text += replaced.shift();
    return text;
  });
}

const GOOGLE = String.raw`google\.(?:com?\.)?[a-z]{2,3}`;

/** Each pattern is for the end of the host and the start of the path. */
const FORWARDERS: readonly (readonly [RegExp, Target])[] = (
  [
    // Mail filters and web mail
    [String.raw`safelinks\.protection\.(?:outlook\.com|office365\.us|partner\.outlook\.cn)/`, parameter("url")],
    [String.raw`(?:office\.net|static\.microsoft)/evergreen-assets/safelinks/`, parameter("url")],
    [String.raw`[^/]+/owa/(?:[^/]+/)?redir\.aspx$`, parameter("url")],
    [String.raw`urldefense\.(?:proofpoint\.)?(?:com|us)/v1/`, parameter("u")],
    [
      String.raw`urldefense\.(?:proofpoint\.)?(?:com|us)/v2/`,
      part(/[?&]u=([^&]+)/, (text) => percentDecode(text.replaceAll("-", "%").replaceAll("_", "/"))),
    ],
    [String.raw`urldefense\.(?:proofpoint\.)?(?:com|us)/v3/`, proofpoint],
    [String.raw`linkprotect\.cudasvc\.com/`, parameter("a")],
    [String.raw`secure-web\.cisco\.com/`, part(/^\/[^/]+\/(http.+)/)],
    [String.raw`(?:trendmicro\.com/wis/clicktime|linklock\.titanhq\.com)/`, parameter("url")],
    [String.raw`(?:clicktime\.symantec|protect2\.fireeye|scanmail\.trustwave|link\.edgepilot)\.com/`, parameter("u")],
    [String.raw`protection\.sophos\.com/`, part(/[?&]u=([^&]+)/, fromBase64)],
    [String.raw`(?:protect\.checkpoint\.com|url\.avanan\.click)/v2/`, part(/\/___(http.+)___\./, asWritten)],
    [String.raw`deref-(?:gmx|web|mail|1und1)\.[a-z.]+/`, parameter("redirectUrl")],
    [String.raw`(?:awstrack\.me/L0|links[\w-]*\.govdelivery\.com/CL0)/`, part(/^\/\w+\/([^/]+)/)],
    // Search engines, and documents exported from them
    [`${GOOGLE}/(?:url|scholar_url)$`, parameter("q|url")],
    [`${GOOGLE}/imgres$`, parameter("imgurl")],
    [String.raw`(?:${GOOGLE}/amp|cdn\.ampproject\.org/[cv])/`, part(/^\/\w+\/(.+)/, fromAmpPath)],
    [String.raw`bing\.com/ck/a$`, part(/[?&]u=a1([^&]+)/, fromBase64)],
    [String.raw`duckduckgo\.com/l/?$`, parameter("uddg")],
    [String.raw`r\.search\.yahoo\.com/`, part(/\/RU=([^/]+)/)],
    // Social sites
    [String.raw`(?:lm?\.(?:facebook|instagram|messenger|threads)\.(?:com|net)/|facebook\.com/l\.php$)`, parameter("u")],
    [String.raw`(?:youtube\.com|go\.bsky\.app|t\.umblr\.com|getpocket\.com)/redirect$`, parameter("q|u|z|url")],
    [String.raw`linkedin\.com/(?:redir/|safety/go)`, parameter("url")],
    [String.raw`(?:out\.reddit\.com/|slack-redir\.net/|medium\.com/r/?$|exit\.sc/)`, parameter("url")],
    [String.raw`(?:steamcommunity\.com/linkfilter|go\.(?:redirectingat|skimresources)\.com/)`, parameter("u|url")],
    [String.raw`(?:vk\.(?:com|ru)/away|link\.zhihu\.com/|tiktok\.com/link/)`, parameter("to|target")],
    [String.raw`(?:href\.li/$|deviantart\.com/users/outgoing$)`, part(/\?(.+)/, asWritten)],
    [String.raw`disq\.us/`, part(/[?&]url=([^&]+)/, (text) => percentDecode(text).replace(/:[\w-]+$/, ""))],
    [String.raw`researchgate\.net/deref/`, part(/^\/deref\/([^?]+)/)],
  ] as const
).map(([pattern, target]) => [new RegExp(String.raw`^(?:[\w-]+\.)*${pattern}`, "i"), target]);

/** What a browser's address bar shows for a PDF viewer, a reading mode or a page's source. */
const VIEWER = /^(?:(?:chrome-|moz-)?extension:\/\/[\w-]+\/|view-source:|microsoft-edge:)(?=https?:)/i;
const READER = /^(?:about:reader|read:\/\/[^/?]+\/?|(?:chrome-|moz-)?extension:\/\/[^?]+)\?/i;

/** The address to which this one passes its reader, if it is a forwarder that shows its target. */
export function forwardedTo(url: URL): string | undefined {
  if (VIEWER.test(url.href)) return url.href.replace(VIEWER, "");
  const place = url.hostname + url.pathname;
  const read = READER.test(url.href) ? parameter("url|file") : FORWARDERS.find(([pattern]) => pattern.test(place))?.[1];
  const found = read?.(url);
  const target = found && /^https?%3a/i.test(found) ? percentDecode(found) : found;
  if (!target || !/^https?:/i.test(target) || !URL.canParse(target)) return undefined;
  // Facebook adds its own tracker to the address that it wraps.
  const address = target.replace(/[?&]fbclid=[\w-]+(?=#|$)/, "");
  return address.includes("#") || read === proofpoint ? address : address + url.hash;
}
