// From the address that a record cites to the one that should stand there instead.
import { hostOf, normalizeUrl } from "../../page/address.ts";
import { spellOut } from "./address.ts";
import { unwrap } from "./proxy.ts";

const RESOLVER_NAME =
  /^(?:www\.|dx\.)?(?:doi|hdl|handle|purl|ark|arks|n2t|urn|nbn|nbn-resolving|resolver|permalink|persistent)\.(?!gov$)/;
const RESOLVERS =
  /(?:^|\.)(?:w3id\.org|perma\.cc|identifiers\.org|orcid\.org|ror\.org|viaf\.org|lccn\.loc\.gov|permanent\.(?:access\.gpo|fdlp)\.gov|shortdoi\.org)$/;
const PERSISTENT_PATH = /\/ark:|[/=]urn:|\/(?:permalink|purl|eli)\/|^\/stable\/\d|^\/oclc\/\d|^\/handle\/\d/i;

/** Whether an address is meant to outlive the place that it redirects to: a DOI, Handle, ARK, PURL, URN or the like. */
export function isPermalink(url: string): boolean {
  const host = hostOf(url);
  const { pathname, search } = new URL(url);
  return RESOLVER_NAME.test(host) || RESOLVERS.test(host) || PERSISTENT_PATH.test(pathname + search);
}

/** An address's fragment, with its "#". A route is part of the address itself, and is not one. */
export function anchorOf(cited: string): string | undefined {
  const { address } = unwrap(spellOut(cited));
  return normalizeUrl(address)?.includes("#") ? undefined : /#.+/s.exec(address)?.[0];
}

/**
 * `url` as it should be cited in place of `cited`: behind the same proxy, and with the same fragment unless `url` has
 * its own. A fragment that is a route was part of the old address, and is not carried over.
 */
export function readdress(cited: string, url: string): string {
  return unwrap(spellOut(cited)).wrap(withAnchor(url, anchorOf(cited)));
}

/** An address that has a fragment of its own keeps that one. */
export const withAnchor = (url: string, anchor = ""): string => (url.includes("#") ? url : url + anchor);

/** Stands for any page behind a proxy. Its host is one that proxies which rewrite the host's name are known by. */
const ANY_PAGE = "https://www.example.org/";

/** Names the proxy that an address is cited behind, by how it would cite one fixed page. */
export const proxyOf = (cited: string): string => unwrap(spellOut(cited)).wrap(ANY_PAGE);

export const hasProxy = (cited: string): boolean => proxyOf(cited) !== ANY_PAGE;

/** The cited page, behind a proxy that `proxyOf` has named. */
export const behindProxy = (cited: string, proxy: string): string =>
  unwrap(proxy).wrap(unwrap(spellOut(cited)).address);
