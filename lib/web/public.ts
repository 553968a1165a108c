// Which links may be named to a service, such as an archive, a search engine or a social network.

import { parse } from "tldts";
import { hostOf } from "../page/address.ts";
import { hasCredential } from "../page/credentials.ts";
import type { Web, WebSettings } from "./contract.ts";
import type { ServiceName } from "./services.ts";
import { classOfAddress } from "./wire/guard.ts";

/** RFC 2606 keeps these for examples. The reserved endings, such as `.test`, are not on the public list at all. */
const FOR_EXAMPLES = /^example\.(com|net|org)$/;

function isOnPublicDomain(url: string): boolean {
  const { domain, isIcann, publicSuffix } = parse(url);
  return Boolean(domain && isIcann && !FOR_EXAMPLES.test(domain) && !/(^|\.)(onion|arpa)$/.test(publicSuffix ?? ""));
}

const isOutside = (serviceUrl: string): boolean =>
  isOnPublicDomain(serviceUrl) || classOfAddress(parse(serviceUrl).hostname ?? "") === "public";

/**
 * No service is told of a link that holds a credential. An intranet's link is named only to a service that is on a
 * private address itself. This goes by the addresses alone, so it is quick enough for a whole collection.
 */
export const mayName = (url: string, serviceUrl: string | undefined): boolean =>
  serviceUrl !== undefined && !hasCredential(url) && (isOnPublicDomain(url) || !isOutside(serviceUrl));

export const mayAskAbout = ({ services }: WebSettings, service: ServiceName, url: string): boolean =>
  mayName(url, services[service]);

/** Call this just before naming a link. It also finds a private host under a public domain, such as `intranet.uni.edu`. */
export async function isClearedFor(web: Web, url: string, serviceUrl: string | undefined): Promise<boolean> {
  if (serviceUrl === undefined || !mayName(url, serviceUrl)) return false;
  return !isOutside(serviceUrl) || hasOnlyPublicAddresses(web, url);
}

/** Whether people outside the institution could reach an address, as far as its host shows. */
export const isOnPublicHost = async (web: Web, url: string): Promise<boolean> =>
  isOutside(url) && hasOnlyPublicAddresses(web, url);

async function hasOnlyPublicAddresses(web: Web, url: string): Promise<boolean> {
  // A name that has no address is most often a dead site's, which is what an archive is for.
  const addresses = await web.resolve(hostOf(url)).catch(() => []);
  return addresses.every((address) => classOfAddress(address) === "public");
}
