// Addresses in MediaWiki's markup, cut where its parser cuts them.
import { decodeHTMLStrict } from "entities";
import { blank, type Mention, numericEntity, percentEncoded } from "./mention.ts";

const UNPARSED =
  /<!--.*?(?:-->|$)|<(nowiki|pre|code|syntaxhighlight|source|tt|kbd|samp|math)(?:\s[^<>]*)?(?<!\/)>.*?(?:<\/\1\s*>|$)/gis;
/** A line that starts with a space is shown as code, unless it belongs to a table. */
const PARTS = /\{\{|\}\}|^ (?! *(?:[|!]|\{\|)).*|(?<![\p{L}\d_])(?:https?:|(?<=\[))\/\//gimu;
const addressUpTo = (end: string): RegExp =>
  new RegExp(String.raw`(?:(?!${end}|''|&[lg]t;|&nbsp;)[^\s[\]<>"\uFFFD]){0,9000}`, "y");
/** One bar ends a template's value, and two end a table's cell. */
const [IN_TEMPLATE, ELSEWHERE] = [addressUpTo(String.raw`\||\}\}`), addressUpTo(String.raw`\|\|`)];

/** In square brackets, as a template's value, or in running text, which keeps its punctuation to itself. */
type Setting = "bracketed" | "value" | "free";

function withoutTrail(address: string): string {
  const trail = address.includes("(") ? /[,;.:!?]{1,50}$/ : /[,;.:!?)]{1,50}$/;
  const cut = address.replace(trail, "");
  return /&#?\w+$/.test(cut) && address[cut.length] === ";" ? `${cut};` : cut;
}

function mentionAt(text: string, start: number, isInTemplate: boolean): Mention {
  const pattern = isInTemplate ? IN_TEMPLATE : ELSEWHERE;
  pattern.lastIndex = start;
  const [found = ""] = pattern.exec(text) ?? [];
  const before = text.slice(Math.max(0, start - 80), start);
  const isValue =
    isInTemplate &&
    /[=|]\s*$/.test(before) &&
    /^\s*(?:\||\}\})/.test(text.slice(start + found.length, start + found.length + 80));
  const setting: Setting = before.endsWith("[") ? "bracketed" : isValue ? "value" : "free";
  const written = setting === "free" ? withoutTrail(found) : found;
  const trail = found.slice(written.length);

  function spell(address: string): string {
    let escaped = address
      .replace(written.includes("&amp;") ? /&/g : /&(?=#?\w+;)/g, "&amp;")
      // MediaWiki encodes these itself in the links that it makes.
      .replace(/[[\]|]/g, percentEncoded)
      // These would start a template, italics or a signature.
      .replace(/[{}]|'(?='|$)|~(?=~~)/g, numericEntity);
    // An equals sign would make a name of what comes before it.
    if (isInTemplate && !/\|[^|{}=]*=[^|{}]*$/.test(before) && !written.includes("="))
      escaped = escaped.replaceAll("=", numericEntity);
    const isWhole = setting !== "free" || withoutTrail(escaped + trail) === escaped;
    return isWhole ? escaped : escaped.replace(/[()]|[,.:!?]$|(?<!&#?\w+);$/g, numericEntity);
  }
  return { start, end: start + written.length, address: decodeHTMLStrict(written), spell };
}

export function mentionsInWikitext(whole: string): Mention[] {
  // Spaces would make the rest of the line look like code.
  const text = whole.replace(UNPARSED, (unparsed) => blank(unparsed).replace(/^ /gm, "<"));
  const mentions: Mention[] = [];
  const parts = new RegExp(PARTS);
  let depth = 0;
  for (let part = parts.exec(text); part; part = parts.exec(text)) {
    if (part[0] === "{{") depth++;
    else if (part[0] === "}}") depth = Math.max(0, depth - 1);
    // Within a template a line is only indented, so it is read after all.
    else if (part[0].startsWith(" ")) parts.lastIndex = depth > 0 ? part.index + 1 : parts.lastIndex;
    else {
      const mention = mentionAt(text, part.index, depth > 0);
      mentions.push(mention);
      const opened = mention.address.split("{{").length - 1;
      depth = Math.max(0, depth + opened - (mention.address.split("}}").length - 1));
      parts.lastIndex = mention.end;
    }
  }
  return mentions;
}
