// The registered domains that a page's links lead to.
import { domainOf } from "../page/address.ts";
import type { Page } from "../page/page.ts";

/** A link's address is normalized, so this is its host, found much sooner than by parsing it again. */
export function hostIn(url: string): string {
  const start = url.indexOf("//") + 2;
  const end = url.indexOf("/", start);
  return start < 2 ? "" : url.slice(start, end < 0 ? undefined : end);
}

/** Both the memory and the search for planted links ask about each changed page. */
const known = new WeakMap<Page, readonly string[]>();

function findDomains({ links }: Page): string[] {
  const byHost = new Map<string, string>();
  return links.map(({ url }) => {
    const host = hostIn(url);
    const domain = byHost.get(host) ?? domainOf(host);
    byHost.set(host, domain);
    return domain;
  });
}

/** One for each link, in their order. */
export function linkDomainsOf(page: Page): readonly string[] {
  const domains = known.get(page) ?? findDomains(page);
  known.set(page, domains);
  return domains;
}
