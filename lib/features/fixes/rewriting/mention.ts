// What the syntaxes have in common. Each finds the addresses in a text, and knows how to write another in their place.
import { placedAddressesIn } from "../../../formats/links/prose.ts";

/** A part of a text, less the character at `end`. */
export type Span = Readonly<{ start: number; end: number }>;

export type Mention = Span &
  Readonly<{
    /** What stands there, with the syntax's escapes undone. */
    address: string;
    /** For an address among a link's words: where that link leads. */
    leadsTo?: string;
    /** An address of printable ASCII as it must be written there. Undefined if it cannot stand there. */
    spell(address: string): string | undefined;
  }>;

export const spanOf = ({ index, 0: whole }: RegExpExecArray): Span => ({ start: index, end: index + whole.length });

export const spansOf = (text: string, pattern: RegExp): Span[] => Array.from(text.matchAll(pattern), spanOf);

/** The text with each span, of which none may overlap another, replaced. */
export function replaced<S extends Span>(text: string, spans: readonly S[], by: (span: S) => string): string {
  let [result, at] = ["", 0];
  for (const span of spans.toSorted((a, b) => a.start - b.start)) {
    result += text.slice(at, span.start) + by(span);
    at = span.end;
  }
  return result + text.slice(at);
}

/** Spaces in place of all but line ends, so that what is left of a text keeps its positions. */
export const blank = (text: string): string => text.replace(/[^\r\n]/g, " ");

export const blanked = (text: string, spans: readonly Span[]): string =>
  replaced(text, spans, ({ start, end }) => blank(text.slice(start, end)));

/** Unlike `encodeURIComponent`, this leaves no character as it is. */
export const percentEncoded = (chars: string): string =>
  Buffer.from(chars).toString("hex").toUpperCase().replace(/../g, "%$&");

export const numericEntity = (char: string): string => `&#${char.codePointAt(0)};`;

/** Whether a reader of running text would take all of `address`, and none of the `following` characters. */
export const standsAlone = (address: string, following: string): boolean =>
  placedAddressesIn(address + following).next().value?.[0] === address;

/** Percent-encodes what would cut an address short in running text, where there is no other escape. */
export function forProse(address: string, following: string): string {
  if (standsAlone(address, following)) return address;
  return address.replace(/(?<!\/\/\[[^/]*)[()[\]{}]|[,;|](?='?https?:)|[.,;:!?'*|]$/g, percentEncoded);
}

/** The addresses in running text. `following` is the punctuation, if any, that the sentence puts after one. */
export const bareMentionsIn = (
  prose: string,
  describe: (written: string, following: string) => Pick<Mention, "address" | "spell">,
): Mention[] =>
  Array.from(placedAddressesIn(prose), ([written, start]) => {
    const end = start + written.length;
    return { start, end, ...describe(written, prose.slice(end, end + 4)) };
  });

const CODE_SPAN = /\\.|(?<!`)(`+)(?!`).*?(?<!`)\1(?!`)/gs;

export const withoutCodeSpans = (paragraph: string): string =>
  paragraph.replace(CODE_SPAN, (whole, backticks) => (backticks ? blank(whole) : whole));
