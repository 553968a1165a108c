// Servers often mislabel what they send, so the leading bytes decide and the label only breaks ties.
import { getBOMEncoding } from "@exodus/bytes/encoding.js";
import { bufferOf, decodeText } from "./charset.ts";
import type { Page } from "./page.ts";

/** `sniffKind` looks no further than this. */
export const SNIFF_BYTES = 2048;

const MEDIA_MAGIC = /^(?:GIF8[79]a|\x89PNG|\xff\xd8\xff|OggS|fLaC|%!PS|\{\\rtf)/;
const HTML_DOCUMENT = /<(?:!doctype\s+html|html|head|body|frameset)[\s>]/i;
const HTML_FRAGMENT = /^<(?:!--|(?:title|meta|link|script|style|iframe|h[1-6]|div|p|a|b|br|table|font|center)[\s/>])/i;
const XML_DOCUMENT = /^<(?:\?xml|rss|feed|rdf:RDF|urlset|sitemapindex)[\s>]/;
const FIRST_ELEMENT = /<([a-z][\w:-]*)/i;
const JSON_DOCUMENT = /^(?:\{\s*"|\[\s*[{"])/;

/** Text may hold a stray control character, but not one in fifty. Tab, line ends, form feed and escape don't count. */
function isBinary(bytes: Uint8Array): boolean {
  const controls = bytes.filter((byte) => byte < 9 || (byte > 13 && byte < 32 && byte !== 27));
  return controls.length > bytes.length / 50;
}

export const isXml = (text: string): boolean => XML_DOCUMENT.test(text.slice(0, SNIFF_BYTES).trimStart());

export function sniffKind(leading: Uint8Array, contentType = ""): Page["kind"] {
  const bytes = bufferOf(leading).subarray(0, SNIFF_BYTES);
  const unicode = getBOMEncoding(bytes) !== null || /utf-16/i.test(contentType);
  const start = (unicode ? decodeText(bytes, contentType) : bytes.toString("latin1")).trimStart();
  if (XML_DOCUMENT.test(start)) {
    const root = FIRST_ELEMENT.exec(start.replace(/<!--.*?(?:-->|$)/gs, ""))?.[1]?.toLowerCase();
    if (root === "svg") return "other";
    return root === "html" || HTML_DOCUMENT.test(start.split("<![CDATA[")[0] ?? "") ? "html" : "text";
  }
  if (HTML_FRAGMENT.test(start) || start.search(HTML_DOCUMENT) === 0) return "html";
  // Readers of PDF allow some junk before the header.
  if (/(?:^|[\r\n])%PDF-\d/.test(start.slice(0, 1024))) return "pdf";
  if (MEDIA_MAGIC.test(start) || (!unicode && isBinary(bytes))) return "other";
  if (JSON_DOCUMENT.test(start)) return "text";
  if (/^\s*(?:audio|video|image|font)\//i.test(contentType) && !start.startsWith("<")) return "other";
  if (/html/i.test(contentType)) return "html";
  return HTML_DOCUMENT.test(start) && !/^\s*text\//i.test(contentType) ? "html" : "text";
}
