// Text from other people's pages, made safe to put before a reader.
import { isIPv4 } from "node:net";
import { parse } from "tldts";
import { shorten, squeeze } from "../../page/text.ts";

/** Controls could end a header, and the bidirectional ones could disguise an address. */
const UNPRINTABLE = /[\p{Cc}\p{Cs}\u202a-\u202e\u2066-\u2069]/gu;
/** Browsers read the East Asian full stops as dots too, but unless Latin letters follow, they only end a sentence. */
const DOTTED_NAME = /[\p{L}\p{M}\p{N}]+(?:[-_]*(?:\.|[。．](?=[a-zA-Z]))[-_]*[\p{L}\p{M}\p{N}]+)+/gu;
const DOTS = /[.。．]/g;

/** On one line, and at most `mostChars` UTF-16 units long. */
export const oneLine = (text: string, mostChars: number): string =>
  shorten(squeeze(text).replace(UNPRINTABLE, ""), mostChars);

function couldBeLinked(name: string): boolean {
  const labels = name.toLowerCase().split(DOTS);
  const isSuffix = (label: string): boolean => label === "xn" || parse(`example.${label}`).isIcann === true;
  return labels[0] === "www" || isIPv4(name) || labels.slice(1).some(isSuffix);
}

/** Mail and chat programs turn whatever looks like an address into a link, even in plain text. Brackets stop them. */
export function inert(text: string, mostChars: number): string {
  return oneLine(text, mostChars)
    .replaceAll("://", "[:]//")
    .replace(DOTTED_NAME, (name) => (couldBeLinked(name) ? name.replace(DOTS, "[.]") : name));
}
