// A list with an address on each line, or any text with addresses in it.

import { isSpacedAddress, MOST_ADDRESS_CHARS, readAddress } from "./address.ts";
import { roleOf } from "./columns.ts";
import { type Gatherer, linesOf } from "./gatherer.ts";
import { unbrokenLines } from "./line-breaks.ts";
import { addressesIn, withoutPunctuation } from "./prose.ts";

const COMMENT = /^(#|\/\/\s|;)/;
const BULLET = /^(?:[-*+•–·]|\d{1,6}[.)]|\[\d{1,6}\])\s+/;

export function readText(text: string, found: Gatherer): void {
  for (const [written, number] of unbrokenLines(linesOf(text))) {
    const line = written.trim().replace(BULLET, "");
    const isHeading = found.recordsBefore + found.entries.length === 0 && roleOf(line) === "link";
    if (/[\p{L}\p{N}]/u.test(line) && !COMMENT.test(line) && !isHeading)
      readLine(line, `line ${found.recordsBefore + number}`, found);
  }
}

/** A line may hold nothing but the last word of a wrapped sentence. Other marks there are more likely the address's own. */
const withoutSentenceEnd = (line: string): string =>
  /^\w.*[.)\]]$/.test(line) && line.length < MOST_ADDRESS_CHARS
    ? withoutPunctuation(line)
    : line.replace(/[,;|]{1,50}$/, "");

function readLine(line: string, where: string, found: Gatherer): void {
  const isOneWord = !/\s|[,;|]'?https?:\/\//i.test(line.replace(/^https?:\/\/\s+/i, ""));
  const whole = isOneWord || isSpacedAddress(line) ? readAddress(withoutSentenceEnd(line)) : undefined;
  if (whole?.url) {
    found.add(where, whole);
    return;
  }
  const before = found.entries.length;
  const within = addressesIn(line);
  const first = within.next().value ?? line.split(/\s/, 1).find((word) => readAddress(word).url);
  const second = within.next().value;
  const title = first && !second && line.length < MOST_ADDRESS_CHARS ? titleBeside(first, line) : undefined;
  for (const cited of [first, second]) if (cited) found.add(where, readAddress(cited), { title });
  for (const cited of within) found.add(where, readAddress(cited));
  if (found.entries.length === before) found.add(where, whole ?? readAddress(line));
}

function titleBeside(address: string, line: string): string {
  const rest = line.replace(address, "").replace(/<>|\(\)|\[\]|""/g, "");
  return rest.replace(/^[\s\-–—:|,;#]{1,20}|[\s\-–—:|,;.]{1,20}$/g, "");
}
