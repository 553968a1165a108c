// From an address as it was posted to the page that was meant.
import { readAddress } from "../../formats/links/address.ts";
import { originalOf } from "../../formats/stories/story.ts";
import { domainOf, hostOf } from "../../page/address.ts";
import { withoutSession } from "../../page/link-noise.ts";
import { editableUrl } from "../../page/url.ts";
import { SECOND_MS } from "../../ports/clock.ts";
import { ServiceBusyError, ServiceError, type Web } from "../../web/contract.ts";
import { addressInHeader, isRedirect, withoutCredentials } from "../../web/wire/headers.ts";

const MOST_SHORTENERS = 5;
const PATIENCE_MS = 20 * SECOND_MS;
const TIMEOUT_MS = 10 * SECOND_MS;

/** What sharing adds to an address, beyond the trackers that `withoutSession` knows. */
const SHARING_TRACKER =
  /^(?:(?:d|y|tw|tt)clid|[gw]braid|igsh(?:id)?|mibextid|mkt_tok|_hs(?:enc|mi)|ref_(?:src|url)|sm(?:id|typ)|(?:cmp|[ino]c|s_c)id|xtor|at_(?:medium|campaign|custom\d)|ns_(?:mchannel|source|campaign|linkname|fee)|(?:pk|mtm)_(?:campaign|source|medium)|wt\.mc_id|__twitter_impression|fb_(?:action_\w+|source|ref))=/i;

/** Names that track on one site, and may choose the page on another. */
const SITE_TRACKERS = new Map([
  ["youtube.com", /^(?:si|feature|pp)=/],
  ["spotify.com", /^si=/],
  ["twitter.com", /^[st]=/],
  ["x.com", /^[st]=/],
  ["theguardian.com", /^cmp=/i],
]);

/** These also give out names that are plain words, as in bit.ly/report. */
const SHORTENERS = new Set(
  `t.co bit.ly bitly.com j.mp goo.gl tinyurl.com ow.ly buff.ly is.gd v.gd dlvr.it ift.tt trib.al lnkd.in fb.me wp.me
   amzn.to tiny.cc cutt.ly rb.gy t.ly rebrand.ly shorturl.at flip.it`.split(/\s+/),
);

/** Any other is told by its look, as in nyti.ms/2kQx7Ab: a short name, and one token with a digit or a capital. */
const SHORT_LOOK = /^https?:\/\/(?:[a-z]{1,4}\.)?[a-z\d-]{1,7}\.[a-z]{2,3}\/(?=[a-z]*[A-Z\d])[A-Za-z\d]{4,12}$/;

export const isShortened = (url: string): boolean =>
  SHORT_LOOK.test(url) || (SHORTENERS.has(hostOf(url).replace(/^www\./, "")) && new URL(url).pathname !== "/");

function unwrapped(url: string): string {
  const { hostname, pathname, search } = new URL(url);
  if (hostname === "youtu.be" && pathname !== "/")
    return `https://www.youtube.com/watch?v=${pathname.slice(1)}${search.replace("?", "&")}`;
  return readAddress(originalOf(url)).url ?? url;
}

/** Without wrappers, trackers or a password. Undefined unless it is a web address. */
export function tidyAddress(posted: string): string | undefined {
  const given = readAddress(posted).url;
  if (!given) return undefined;
  const url = editableUrl(withoutCredentials(unwrapped(unwrapped(given))));
  const ofSite = SITE_TRACKERS.get(domainOf(url.hostname));
  const kept = url.search
    .slice(1)
    .split("&")
    .filter((parameter) => !SHARING_TRACKER.test(parameter) && !ofSite?.test(parameter));
  // A route may have a query of its own, which is the page's business.
  const route = url.hash;
  [url.search, url.hash] = [kept.join("&"), ""];
  return withoutSession(url.href) + route;
}

export type Expanded = Readonly<{
  url: string;
  /** Why it is still short. */
  problem?: string;
  /** The shortener asked us to wait. */
  busyUntilMs?: number;
}>;

/** Asks shorteners only, never the page at the end: that may be dead, or lead on to a sign-in or a consent page. */
export async function expand(web: Web, tidied: string): Promise<Expanded> {
  let url = tidied;
  try {
    for (let hops = 0; isShortened(url); hops++) {
      if (hops === MOST_SHORTENERS) return { url: tidied, problem: "It leads from one shortener to another." };
      const manner = { patienceMs: PATIENCE_MS, timeoutMs: TIMEOUT_MS, maxBytes: 1024 };
      const reply = await web.call({ url, redirect: "manual", ...manner });
      const target = isRedirect(reply) ? addressInHeader(reply.headers.location ?? "", url) : undefined;
      const next = target && tidyAddress(target);
      if (next && (isShortened(next) || domainOf(hostOf(next)) !== domainOf(hostOf(url)))) url = next;
      else
        return { url, problem: SHORTENERS.has(hostOf(url)) ? `${hostOf(url)} did not say where it leads.` : undefined };
    }
    return { url };
  } catch (error) {
    if (!(error instanceof ServiceError)) throw error;
    return { url, problem: error.message, busyUntilMs: error instanceof ServiceBusyError ? error.untilMs : undefined };
  }
}
