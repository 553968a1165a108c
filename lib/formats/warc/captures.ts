// Choosing among the captures in an archivist's files.

import { normalizeUrl } from "../../page/address.ts";
import type { Capture } from "./read.ts";

/** Equal for addresses that differ only in scheme, `www`, letter case or a closing slash, as an archive's index has it. */
export function archiveKeyOf(url: string): string {
  const { host, pathname, search } = new URL(url);
  return `${host.replace(/^www\d*\./, "")}${pathname.replace(/\/$/, "")}${search}`.toLowerCase();
}

/** A redirect from http to https, or the like. The crawler captured the page itself at the other address. */
export function isHopToItself({ url, status, headers }: Capture): boolean {
  const target = status >= 300 && status < 400 && normalizeUrl(headers.location ?? "", url);
  return Boolean(target && archiveKeyOf(target) === archiveKeyOf(url));
}

const PAGE_TYPE = /^(text\/html|application\/(xhtml\+xml|pdf))\b/i;
/** A missing picture is answered with a page of HTML, and a revisit record may name no type. */
const PART_OF_A_PAGE =
  /(\.(css|js|mjs|map|json|jpe?g|png|gif|webp|avif|svg|ico|woff2?|[ot]tf|eot|mp[34]|webm)|^\/robots\.txt)$/i;

/** Whether a capture is of something that a person would read, rather than a picture, script or style sheet. */
export function isOfAPage({ url, headers, status }: Capture): boolean {
  const type = headers["content-type"];
  return !PART_OF_A_PAGE.test(new URL(url).pathname) && (!type || status >= 300 || PAGE_TYPE.test(type));
}
