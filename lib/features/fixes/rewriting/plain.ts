// Addresses in plain text, and in field 856 of a MARCXML record.
import { decodeXML, escapeText } from "entities";
import { bareMentionsIn, blank, forProse, type Mention, withoutCodeSpans } from "./mention.ts";

const FENCED = /^ {0,3}(```|~~~).*?^ {0,3}\1/gms;

export function mentionsInText(text: string): Mention[] {
  const prose = text.replace(FENCED, blank).replace(/.+/g, withoutCodeSpans);
  return bareMentionsIn(prose, (address, following) => ({ address, spell: (next) => forProse(next, following) }));
}

const FIELD_856 = /<((?:\w+:)?datafield)\s[^<>]*\btag=["']856["'][^<>]*(?<!\/)>.*?<\/\1>/gs;
const SUBFIELD_U = /(<(?:\w+:)?subfield\s+code=["']u["']\s*>\s*)([^<]*[^\s<])/g;

export const mentionsInMarcXml = (xml: string): Mention[] =>
  Array.from(xml.matchAll(FIELD_856)).flatMap((field) =>
    Array.from(field[0].matchAll(SUBFIELD_U), ({ 1: opening = "", 2: written = "", index }) => {
      const start = field.index + index + opening.length;
      return { start, end: start + written.length, address: decodeXML(written), spell: escapeText };
    }),
  );
