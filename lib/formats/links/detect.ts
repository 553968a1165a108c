// What kind of list a text is. Names and extensions are too often wrong to decide it.

import { rootOf } from "../../page/files/xml.ts";
import { RefusalError } from "../../ports/errors.ts";
import type { LinkFormat } from "./entry.ts";
import { systemExportIn } from "./system-exports.ts";
import { delimiterByHeader, delimiterByShape } from "./table.ts";

export type Detected = Readonly<{ format: Exclude<LinkFormat, "xlsx" | "pdf">; delimiter?: string }>;

const HEAD_CHARS = 256 * 1024;

/** An object's first key, or an array's first string. A Markdown link's text may be in quotes too. */
const JSON_START =
  /^[\s[]*(?:\{\s*"(?:[^"\\]|\\.)*"\s*:|\[\s*"(?:[^"\\]|\\.)*"\s*(?:,|\](?![([:])))|^\s*(?:\[\s*\]|\{\s*\})\s*$/;

const FORMAT_BY_ROOT = new Map<string, Detected["format"]>([
  ["urlset", "sitemap"],
  ["sitemapindex", "sitemap"],
  ["rss", "feed"],
  ["feed", "feed"],
  ["rdf", "feed"],
  ["opml", "opml"],
  ["oai-pmh", "oai-pmh"],
  ["dc", "oai-pmh"],
  ["mods", "oai-pmh"],
  ["modscollection", "oai-pmh"],
  ["html", "html"],
]);

export function detect(text: string, name: string): Detected {
  const head = text.slice(0, HEAD_CHARS);
  const declared = declaredFormat(head);
  if (declared) return { format: declared };
  // A table's cells may hold Markdown or HTML, so a header settles it first.
  const isMarkdownTable = /^ ?\|? ?:?-{3,}:? ?\|/m.test(head);
  const headed = isMarkdownTable ? undefined : delimiterByHeader(head);
  if (headed) return { format: "csv", delimiter: headed };
  if (/\]\([^\s()]{1,2000}[\s()]|^ {0,3}\[[^\]\r\n]{1,200}\]: +<?https?:|^```/m.test(head))
    return { format: "markdown" };
  if (/<a\s[^<>]{0,2000}href\s*=/i.test(head)) return { format: "html" };
  const delimiter = delimiterByShape(head, name);
  return { format: delimiter ? "csv" : "text", delimiter };
}

function declaredFormat(head: string): Detected["format"] | undefined {
  const opening = head.slice(0, 2000);
  const [root, system] = [rootOf(head), systemExportIn(head)];
  if (system) {
    const remedy = 'To watch the links that its pages cite, scan it: use "linkdrift scan", or Sources in the console.';
    throw new RefusalError("invalid", `This is an export from ${system}, not a list of links. ${remedy}`);
  }
  if (/^\s*(<!--.*?-->\s*)?<!DOCTYPE\s+NETSCAPE-Bookmark/is.test(opening) || (root && /<DT><A HREF=/.test(head)))
    return "bookmarks";
  const byRoot = FORMAT_BY_ROOT.get(root ?? "");
  if (byRoot) return byRoot;
  if (root && /<(\w+:)?(datafield|leader)[\s>]/.test(head)) return "marcxml";
  if (/^\s*<!DOCTYPE\s+html/i.test(opening)) return "html";
  if (/^\s*<\?xml/.test(opening)) {
    const kind = root ? `XML of a kind (<${root.slice(0, 40)}>) that linkdrift does not read` : "XML that is damaged";
    throw new RefusalError("invalid", `This is ${kind}. Export it as CSV, RIS, BibTeX, MARCXML, OPML or a sitemap.`);
  }
  if (JSON_START.test(opening.replace(/^[ \t]*(\/\/|#).*/gm, ""))) return "json";
  if (/^=(LDR|000) {2}/m.test(opening)) return "marc";
  if (/^ ?TY[ \t]{1,3}- /m.test(opening)) return "ris";
  const isFenced = /^```/m.test(head);
  if (!isFenced && /^[ \t]{0,40}@[a-z]{2,40} ?[{(]\s{0,40}[^\s,=]{0,200}\s{0,40}[,=]/im.test(head)) return "bibtex";
  return !isFenced && isJobList(head) ? "urlwatch" : undefined;
}

/** Markdown's front matter may have a `url` too, but prose follows it. */
function isJobList(head: string): boolean {
  if (!/^(- | {2})?["']?(url|navigate|command)["']? ?:\s/m.test(head)) return false;
  const lines = head.split(/[\r\n]+/, 300).slice(0, 299);
  return lines.every((line) => /^(\s|#|%|---|\.\.\.|$|[\]}]|(- )?["']?[\w<-]+["']? ?:(\s|$)|- [^[])/.test(line));
}
