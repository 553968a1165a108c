// Addresses as people write them.
import { parse } from "tldts";
import { normalizeUrl } from "../../page/address.ts";
import type { LinkEntry } from "./entry.ts";
import { unwrap } from "./proxy.ts";
import { hasEscapes, plainAddress } from "./tex.ts";

export type Address = Pick<LinkEntry, "cited" | "url" | "problem">;

/** Few servers take a longer one. */
export const MOST_ADDRESS_CHARS = 8192;

/** Joiners are part of Persian and Indic words, and so of Wikipedia's addresses, but mean nothing beside ASCII. */
const INVISIBLE =
  /[\u00ad\u061c\u200b\u200e\u200f\u202a-\u202e\u2060-\u2069\ufeff]|(?<!\P{ASCII})[\u200c\u200d]|(?:%E2%80%8[BEF]|%EF%BB%BF){1,9}$/gu;
const ENCLOSED = /^(?:<(?:URL:)?(.*)>|"(.*)"|'(.*)'|“(.*)”|‘(.*)’|\((.*)\)|\[(.*)\])[.,;]?$/is;
const DOI = /^(?:(?:urn:|info:)?doi[:/]?\s*)?(10\.\d{4,9}(?:\.\d+)*\/\S+?)[.,;]?$/i;
/** A resolver's address, with the prefixes that people and reference managers pile up before the DOI itself. */
const DOI_AT_RESOLVER =
  /^(?:doi:?\s*)?(https?:\/\/(?:dx\.|www\.)?doi\.org\/)\s*(?:doi:\s*|(?:https?:\/\/)?(?:dx\.)?doi\.org\/)*(10\.\S+?)[.,;]?$/i;
const ENTITIES: Readonly<Record<string, string>> = { amp: "&", "#38": "&", "#038": "&", lt: "<", gt: ">" };
const SCHEME = /^([a-z][a-z\d+-]*):(?!\d+(?:[/?#]|$))/i;

const escapePath = (name: string): string => name.replace(/[#?\\]|%(?![\da-f]{2})/gi, encodeURIComponent);

/** Undoes what pasting from a web page, a PDF or a TeX source does to an address. */
const asTyped = (text: string): string =>
  (hasEscapes(text) ? plainAddress(text) : text)
    .replace(INVISIBLE, "")
    .replace(/&(?:amp;)*(amp|#0?38|lt|gt);/g, (_, name) => ENTITIES[name] ?? "")
    .replace(/^[\uff01-\uff5e]{4}.*|[\ufb00-\ufb06]/g, (wideOrJoined) => wideOrJoined.normalize("NFKC"))
    .replace(/(?<=\/)[\u02dc\u223c\uff5e]/g, "~")
    .replace(/[\u2010\u2011]/g, "-")
    .trim();

/** What the writer meant, as an absolute address with its proxy and fragment. It may still be no web address. */
export function spellOut(cited: string): string {
  const visible = asTyped(cited);
  const text = (ENCLOSED.exec(visible)?.slice(1).find(Boolean) ?? visible)
    .trim()
    .replace(/^URL:\s*/i, "")
    .replace(/^(?:https?:\/\/)?(https?)(?: ?: ?\/\/|;?\/\/)\s*/i, "$1://");
  const doi = DOI.exec(text)?.[1];
  if (doi) return `https://doi.org/${escapePath(doi)}`;
  const [, resolver, resolved] = DOI_AT_RESOLVER.exec(text) ?? [];
  // The check character that ends some DOIs is a hash sign.
  if (resolved) return resolver + resolved.replace(/(?<=;2-)#$/, "%23");
  if (/^hdl:\s*\d/i.test(text)) return `https://hdl.handle.net/${escapePath(text.slice(4).trim())}`;
  if (/^arxiv:\s*\S+$/i.test(text)) return `https://arxiv.org/abs/${text.slice(6).trim()}`;
  return SCHEME.test(text) ? text : withScheme(text.replace(/^\/\//, ""));
}

/** Only what could be nothing else gets a scheme: "notes.txt" and "3.5" do not. */
function withScheme(text: string): string {
  const host = /^([^\s/?#@:]+)(?::\d+)?(?:[/?#]|$)/.exec(text)?.[1];
  if (!host) return text;
  if (/^(localhost|\d{1,3}(\.\d{1,3}){3})$/i.test(host)) return `http://${text}`;
  if (!host.includes(".")) return text;
  const { isIcann, domain, publicSuffix } = parse(URL.parse(`https://${host}`)?.hostname ?? "");
  const isReserved = publicSuffix === "example" || publicSuffix === "test";
  return (isIcann || isReserved) && domain ? `https://${text}` : text;
}

function problemWith(address: string): string {
  if (address === "") return "There is no address here.";
  if (/^https?:/i.test(address)) return "The host name or port is not valid. Look for a typing mistake.";
  if (/^(mailto:|[^\s@/]+@[^\s@/]+$)/i.test(address)) return "This is a mail address, not a web address.";
  const scheme = SCHEME.exec(address)?.[1];
  if (scheme && !/\s/.test(address))
    return `Only http and https addresses can be watched, not ${scheme.toLowerCase()}.`;
  return "This is not a web address. Write it in full, as in https://example.org/page.";
}

/** One address, however it was typed: with no scheme, in brackets, as a DOI, or behind a proxy or forwarder. */
export function readAddress(text: string): Address {
  const cited = text.trim();
  if (cited.length > MOST_ADDRESS_CHARS) {
    return {
      cited: `${cited.slice(0, 200)}…`,
      problem: `The address is longer than ${MOST_ADDRESS_CHARS} characters.`,
    };
  }
  const { address } = unwrap(spellOut(cited));
  const url = normalizeUrl(address);
  const isHostValid = url && /^(\[.*\]|[\w-]+(\.[\w-]+)*\.?)$/.test(new URL(url).hostname);
  return isHostValid ? { cited, url } : { cited, problem: problemWith(address) };
}

/** An address in markup, where one without a scheme is relative to the document. */
export function readReference(text: string, baseUrl: string | undefined): Address {
  const cited = text.trim();
  if (SCHEME.test(cited) || cited.length > MOST_ADDRESS_CHARS) return readAddress(cited);
  const resolved = baseUrl && URL.parse(cited, baseUrl)?.href;
  if (resolved) return { ...readAddress(resolved), cited };
  // ".md", ".py" and ".zip" are top-level domains too.
  const address = /^[^/]*\.(md|py|sh|rs|pl|zip)(#.*)?$/i.test(cited) ? undefined : readAddress(cited);
  if (address?.url) return address;
  return { cited, problem: "This address is relative. Import the page by its URL, so that it can be completed." };
}

/** Whether a text with spaces is one address all the same, because they fall inside the name of a file. */
export const isSpacedAddress = (text: string): boolean =>
  text.length <= MOST_ADDRESS_CHARS &&
  /^https?:\/\/[^\s/]+\/\S*[^\s/] [^\t]*\.(pdf|(doc|xls|ppt)x?|html?|xml|csv|txt|json|zip|jpe?g|png|mp[34]|aspx?|php)$/i.test(
    text,
  ) &&
  !/^\S+\.[a-z]{3,4} |\shttps?:/i.test(text);
