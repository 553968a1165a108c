// A refresh or a script that sends every reader to another address.
import { domainOf, hostOf } from "../../page/address.ts";
import type { Page } from "../../page/page.ts";
import { shorten } from "../../page/text.ts";
import { digestOf, type GraveSign, newestDigests, type SignContext } from "./sign.ts";

export type RedirectMemory = Readonly<{
  /** The sites to which accepted versions sent their readers. Only the site counts, since paths often hold tokens. */
  redirects?: readonly string[];
}>;

const MOST_REMEMBERED = 6;
/** A longer wait leaves time to read the page. It is how sessions end and how kiosks go back to their first screen. */
const LONGEST_WAIT_SECONDS = 60;

function redirectsOf({ markup: { refresh, scriptRedirect } }: Page): { by: string; url: string }[] {
  return [
    refresh && { ...refresh, by: "A new refresh" },
    scriptRedirect && { ...scriptRedirect, by: "A new script" },
  ].flatMap((redirect) => (redirect && redirect.afterSeconds <= LONGEST_WAIT_SECONDS ? [redirect] : []));
}

const siteOf = (url: string): string => domainOf(hostOf(url));

/** The scheme, "www", a query and the name of an index file do not make another page. */
const placeOf = (url: string): string =>
  hostOf(url).replace(/^www\./, "") + new URL(url).pathname.replace(/\/(?:index\.\w+)?$/, "");

export function rememberRedirects(page: Page, previous: RedirectMemory): RedirectMemory {
  const sites = redirectsOf(page).map(({ url }) => digestOf(siteOf(url)));
  const redirects = newestDigests(sites, previous.redirects, MOST_REMEMBERED);
  return redirects.length > 0 ? { redirects } : {};
}

export function redirectSign(memory: RedirectMemory, page: Page, { url: own }: SignContext): GraveSign | undefined {
  const redirect = redirectsOf(page).find(
    ({ url }) => !memory.redirects?.includes(digestOf(siteOf(url))) && !(own && placeOf(own) === placeOf(url)),
  );
  if (!redirect) return undefined;
  const staysOnSite = own !== undefined && siteOf(own) === siteOf(redirect.url);
  return {
    kind: "redirect",
    strength: staysOnSite ? 0.8 : 0.98,
    reason: `${redirect.by} on the page sends every reader to ${shorten(redirect.url, 160)}.`,
  };
}
