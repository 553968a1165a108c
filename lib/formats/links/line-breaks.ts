// Addresses that a typesetter, an editor or a mail program broke over lines.
import { readAddress } from "./address.ts";

const ADDRESS_AT_END = /(?:https?:|www\.|doi:|\b10\.\d{4,9}\/)\S{0,2000}$/i;
const LINE_BREAK = /((?:https?:|www\.|doi:|\b10\.\d{4,9}\/)\S{0,2000}) ?\n(?=(\S{1,200}))/gi;
const BEGINS_ANEW = /^(https?:|www\.|doi:|\[\d|\d{1,3}[.)]?$)/i;
const CANNOT_END = /([-_=&?%#~]|:\/{0,2}|www\.|doi\.org\/|10\.\d+\/)$/i;
/** It is raised on the page, but in the text it runs into the address that the note gives. */
const FOOTNOTE_NUMBER = /(?<!\S)\d{1,3}(?=https?:|www\.)/g;
const MOST_BREAKS = 4;
/** Programs wrap lines at 72 to 80 characters, or a word sooner. */
const WRAPPED_CHARS = 60;

/**
 * Typesetters break an address after punctuation. It goes on if it cannot end there, or if the next line begins as
 * no word or sentence would.
 */
function goesOn(start: string, next: string): boolean {
  if (BEGINS_ANEW.test(next)) return false;
  if (CANNOT_END.test(start) || /^[./_?&#%-]\w/.test(next)) return true;
  return (
    /[/.]$/.test(start) &&
    (/\w[/_=?]|[a-z\d]\.[a-z\d]/.test(next) || (start.endsWith("/") && /^[a-z\d]+[-\d]/.test(next)))
  );
}

/** The text of a typeset page, with its addresses whole. */
export function unbrokenPage(text: string): string {
  let joined = text.replace(FOOTNOTE_NUMBER, "$& ");
  for (let lines = 0; lines < MOST_BREAKS; lines++) {
    joined = joined.replace(LINE_BREAK, (whole, start, next) => (goesOn(start, next) ? start : whole));
  }
  return joined;
}

/** In a text file the next line is most often the next entry, so it takes more to join them than on a typeset page. */
function wasWrapped(line: string, nextLine: string): boolean {
  const start = ADDRESS_AT_END.exec(line.slice(-2000))?.[0];
  const next = /^\S{1,2000}/.exec(nextLine)?.[0];
  if (!start || !next || /:\/\/|^(mailto:|doi:|\[\d)/i.test(next)) return false;
  if (/(^\w+:\/{0,2}|www\.|doi\.org\/|\b10\.\d{4,9}\/)$/i.test(start)) return true;
  // RFC 3986, appendix C: between angle brackets, white space is no part of an address.
  if (/<(URL:)?$/.test(line.slice(0, -start.length)) && !start.includes(">")) return /^[^\s<]+(>|$)/.test(nextLine);
  if (BEGINS_ANEW.test(next)) return false;
  if (/^(n\/a|and\/or|[ei]\.[ge]\.|\d\d?[/.]\d\d?[/.]\d+)\W*$|^[#;]|^\/\/|^[-*+]+$|\w@\w/i.test(next)) return false;
  if (readAddress(next).url || /\S+[,;\t]https?:/.test(line)) return false;
  const isWord = /^\p{Lu}\p{L}*\W*$/u.test(next);
  if (CANNOT_END.test(start)) return !isWord && /^[\w%]/.test(next) && !/https?:/.test(nextLine.slice(0, 40));
  const isPath = /\w[/=]|^[/?&]\w|\.(pdf|html?|php|aspx?)\W*$/.test(next);
  if (line.length >= WRAPPED_CHARS && isPath && !/[,;)]$/.test(start)) return true;
  return (isPath || line.length > start.length) && goesOn(start, next);
}

type Line = readonly [line: string, number: number];

/** The lines of a text, where one that goes on with the address above has been joined to it. */
export function* unbrokenLines(lines: Iterable<Line>): Generator<Line> {
  let held: Line | undefined;
  let breaks = 0;
  for (const [written, number] of lines) {
    const next = written.replace(/^[\s>]+/, "");
    const follows = held !== undefined && number === held[1] + breaks + 1 && breaks < MOST_BREAKS;
    if (held && follows && wasWrapped(held[0], next)) {
      held = [held[0] + next.trimEnd(), held[1]];
      breaks++;
      continue;
    }
    if (held) yield held;
    [held, breaks] = [[written.trimEnd(), number], 0];
  }
  if (held) yield held;
}

/** A field or cell that is meant for one address. There a line of one word, which is no address itself, must be more of it. */
export const unbrokenField = (field: string): string =>
  field.replace(/(?<=\S) ?\n\s*(?=(\S+)[ \t]*(?:\n|$))/g, (lineEnd, next: string, at: number) =>
    ADDRESS_AT_END.test(field.slice(0, at).replace(/\n\s*/g, "")) &&
    !BEGINS_ANEW.test(next) &&
    !readAddress(next).url &&
    (CANNOT_END.test(field.slice(0, at)) || !/^\(?\p{Lu}\p{L}*\)?$|^\(.*\)$/u.test(next))
      ? ""
      : lineEnd,
  );
