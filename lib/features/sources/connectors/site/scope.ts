// Which addresses belong to the site, or the part of it, that is being scanned.
import { normalizeUrl } from "../../../../page/address.ts";
import { withoutSession } from "../../../../page/link-noise.ts";

/** A site is the same with or without "www", and by http or https. */
export const siteOf = ({ host }: URL): string => host.replace(/^www\./, "");

/** "/guides" and "/guides/index.html" both stand for all under "/guides/". */
export const folderOf = ({ pathname }: URL): string => pathname.replace(/[^/]*\.\w{2,5}$/, "").replace(/\/?$/, "/");

export class Scope {
  readonly #start: URL;
  readonly #folder: string;

  constructor(startUrl: string, isWholeSite: boolean) {
    this.#start = new URL(startUrl);
    this.#folder = isWholeSite ? "/" : folderOf(this.#start);
  }

  /** The one address by which a page of the site is known. Undefined for an address outside it. */
  keyOf(address: string): string | undefined {
    const url = URL.parse(address);
    if (!url || siteOf(url) !== siteOf(this.#start) || !`${url.pathname}/`.startsWith(this.#folder)) return undefined;
    return normalizeUrl(withoutSession(this.#start.origin + url.pathname + url.search));
  }
}
