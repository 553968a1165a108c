// What came of asking for an address, apart from the body. Visits store this, so it stays small.

export type FailureKind =
  | "invalid"
  | "dns"
  | "connection"
  | "timeout"
  | "certificate"
  | "redirects"
  | "unreadable"
  | "robots"
  | "private-address";

export type Exchange = Readonly<{
  url: string;
  /** Where the redirects ended. */
  finalUrl: string;
  /** Absent when nothing answered. */
  status?: number;
  /** Why there is no page. `reason` is a sentence for a librarian. */
  failure?: Readonly<{ kind: FailureKind; reason: string }>;
  redirects?: number;
  /** Where the leading run of permanent redirects (301, 308) ended, as it should be cited. */
  movedTo?: string;
  contentType?: string;
  etag?: string;
  lastModified?: string;
  /** The server answered 304, and sent no body. The status is that of the answer which still stands. */
  notModified?: true;
  /** The vendor of a bot challenge that the headers gave away. */
  challenge?: string;
  /** How the answer for a made-up address beside this one compared, when that shows a soft 404. */
  probe?: "same-address" | "same-page";
  /** What came of asking for the frame that fills the page. */
  frame?: Pick<Exchange, "url" | "status" | "failure" | "challenge">;
  /** A short digest of the title. A page whose title changes is probed afresh. */
  titleDigest?: string;
  /** What a registry (Handle, oEmbed) says of the thing that the address names. */
  registry?: Readonly<{ name: string; says: "exists" | "gone" | "private" | "unsure"; title?: string }>;
  /** Sentences about what is amiss but does not stop a reader. */
  warnings?: readonly string[];
}>;

type HeaderMap = Readonly<Record<string, string | undefined>>;

/** These headers come only with a challenge, not with the pages that the same vendors let through. */
const CHALLENGE_HEADERS: readonly (readonly [vendor: string, header: string, value: RegExp])[] = [
  ["Cloudflare", "cf-mitigated", /challenge/i],
  ["AWS WAF", "x-amzn-waf-action", /challenge|captcha/i],
  ["Vercel", "x-vercel-mitigated", /challenge/i],
  ["SiteGround", "sg-captcha", /challenge/i],
  ["DataDome", "x-dd-b", /./],
];

const MOST_HEADER_CHARS = 160;

/** A validator is sent back as it came, so one that is too long or not printable is left out rather than cut. */
const validator = (value = ""): string | undefined =>
  value.length <= MOST_HEADER_CHARS && /^[ -~]+$/.test(value) ? value : undefined;

/** What is kept of an answer's headers, whose names are in lower case. */
export function headerFacts(headers: HeaderMap): Pick<Exchange, "contentType" | "etag" | "lastModified" | "challenge"> {
  return {
    contentType: headers["content-type"]?.slice(0, MOST_HEADER_CHARS),
    etag: validator(headers.etag),
    // A page stamped with the second of the answer may change again within that second (RFC 9110, 8.8.2.2).
    lastModified: headers["last-modified"] === headers.date ? undefined : validator(headers["last-modified"]),
    challenge: CHALLENGE_HEADERS.find(([, header, value]) => value.test(headers[header] ?? ""))?.[0],
  };
}
