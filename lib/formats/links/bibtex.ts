// BibTeX and BibLaTeX. An entry with a stray brace spoils only itself.

import { readAddress } from "./address.ts";
import { dateIn, type Gatherer } from "./gatherer.ts";
import { unbrokenField } from "./line-breaks.ts";
import { addressesIn } from "./prose.ts";
import { plainAddress, plainText } from "./tex.ts";

const ENTRY_START = /(?:^|(?<=[})]))[ \t]{0,40}@[ \t]{0,9}([a-z]{2,40})\s{0,9}[{(]/gim;
const MOST_VALUE_CHARS = 20_000;

export function readBibtex(text: string, found: Gatherer): void {
  const macros = new Map<string, string>();
  const starts = text.matchAll(ENTRY_START);
  for (let start = starts.next().value; start; ) {
    const next = starts.next().value;
    const body = text.slice(start.index + start[0].length, next?.index);
    const type = start[1]?.toLowerCase();
    if (type === "string") for (const [name, value] of fieldsOf(body, macros)) macros.set(name, value);
    else if (type !== "comment" && type !== "preamble") addEntry(body, macros, found);
    start = next;
  }
}

function addEntry(body: string, macros: ReadonlyMap<string, string>, found: Gatherer): void {
  const fields = fieldsOf(body, macros);
  const key = /^[^,={}]{0,200}/.exec(body)?.[0].trim() ?? "";
  const addressIn = (name: string): string => unbrokenField(plainAddress(fields.get(name)));
  const url = addressIn("url");
  const asides = ["howpublished", "note", "ee", "bdsk-url-1"].map(addressIn);
  const within = [...addressesIn(url || asides.join(" "))];
  const cited = url && (within.length === 0 || !/\s/.test(url)) ? [url] : within;
  const title = plainText(fields.get("title"));
  found.addRecord(`entry ${key}`, [...cited, addressIn("doi")].filter(Boolean).map(readAddress), {
    title,
    tags: plainText(fields.get("keywords")).split(/[,;]/, 50),
    citedBy: { recordId: key, title },
    citedAt: dateIn(fields.get("urldate") ?? fields.get("lastchecked")),
  });
}

function fieldsOf(body: string, macros: ReadonlyMap<string, string>): Map<string, string> {
  const fields = new Map<string, string>();
  const fieldName = /^[ \t]{0,40}%.*|(?<![\w:.-])([a-z][\w:.-]{0,60})\s{0,60}=\s*/gim;
  const joiner = /\s*#\s*/y;
  for (let name = fieldName.exec(body); name; name = fieldName.exec(body)) {
    if (!name[1]) continue;
    let value = "";
    do {
      const [part, end] = partAt(body, fieldName.lastIndex, macros);
      if (value.length < MOST_VALUE_CHARS) value += part.slice(0, MOST_VALUE_CHARS - value.length);
      joiner.lastIndex = end;
      fieldName.lastIndex = joiner.test(body) ? joiner.lastIndex : end;
    } while (fieldName.lastIndex === joiner.lastIndex);
    fields.set(name[1].toLowerCase(), value);
  }
  return fields;
}

/** A braced or quoted string, a number or a macro, and where it ends. */
function partAt(body: string, start: number, macros: ReadonlyMap<string, string>): [part: string, end: number] {
  const opener = body[start];
  if (opener !== "{" && opener !== '"') {
    const word = /^[^\s,#})]*/.exec(body.slice(start, start + 2000))?.[0] ?? "";
    return [macros.get(word.toLowerCase()) ?? word, start + word.length];
  }
  for (let at = start + 1, depth = 0; at < body.length; at++) {
    const char = body[at];
    if (char === "\\" && body[at + 1] === '"') at++;
    else if (depth === 0 && char === (opener === "{" ? "}" : '"')) return [body.slice(start + 1, at), at + 1];
    else if (char === "{") depth++;
    else if (char === "}") depth--;
  }
  return [body.slice(start + 1), body.length];
}
