// Reads owners' names and addresses as people have them: a staff list, cells from a spreadsheet, or a mail's "To" line.
import { oneLine } from "../../alerts/wording/inert.ts";
import { decode } from "../../page/charset.ts";
import { readTable, type TableRow } from "../../page/files/csv.ts";
import { shorten, squeeze } from "../../page/text.ts";
import { RefusalError } from "../../ports/errors.ts";
import { groupBy } from "../../ports/many.ts";
import { LINK_LIMITS } from "../../store/links.ts";
import { asAddress } from "./directory.ts";

export const MOST_FILE_BYTES = 1_000_000;

export function textOfFile(bytes: Uint8Array): string {
  if (bytes.length > MOST_FILE_BYTES)
    throw new RefusalError("too-large", "That file is over 1 MB. Keep only the columns with names and addresses.");
  const { text } = decode(bytes);
  if (text.includes("\0"))
    throw new RefusalError("invalid", "That file is not text. Save it as CSV, or copy its cells and paste them.");
  return text;
}

/** The same for "Ann Müller" and "MULLER, Ann". */
const wordsOf = (name: string): string =>
  (
    name
      .normalize("NFKD")
      .replace(/\p{M}/gu, "")
      .toLowerCase()
      .match(/[\p{L}\p{N}]+/gu) ?? []
  )
    .sort()
    .join(" ");

const IN_BRACKETS = /([^<>;\t]*)<([^<>]*)>/g;
const ADDRESS_AT_END = /^([^@]*?)[\s:=(]+([^\s:=()]+@[^\s()]+)\)?$/;
const NAME_HEADING = /name|owner|librarian|^(first|last|given|family)$/i;
const OTHER_NAME_HEADING = /user|login|department|guide|team|unit/i;

/** A row for each "Name <address>", of which a line may have many, or else the rows of a table. */
function rowsOf(text: string): TableRow[] {
  const lines = text.split(/\r\n?|\n/);
  const isMailStyle = lines.every((line) => !line.includes("@") || /^[^\t]*<[^<>]*>[\s,;]*$/.test(line));
  if (!isMailStyle) return readTable(text);
  return lines.flatMap((line, at) => {
    const pairs = [...line.matchAll(IN_BRACKETS)].map(([, name = "", address = ""]) => [
      name.replace(/^[\s,"']+|[\s,"']+$/g, ""),
      address,
    ]);
    return (pairs.length > 0 || !line.trim() ? pairs : [[line.trim()]]).map((cells) => ({ number: at + 1, cells }));
  });
}

const splitAddress = (cell: string): string[] =>
  (ADDRESS_AT_END.exec(cell)?.slice(1) ?? [cell]).map((part) => part.replace(/^<(.*)>$|^mailto$/i, "$1"));

/** A line that cannot be used has a `reason`. `isNamed` says that a source names this owner. */
export type ListedAddress = Readonly<{
  line: number;
  name: string;
  email?: string;
  isNamed?: boolean;
  reason?: string;
}>;

/** A name that differs from one of `owners` only in order, case, accents or punctuation is given as the source has it. */
export function readAddressList(text: string, owners: readonly string[]): ListedAddress[] {
  if (!text.includes("@"))
    throw new RefusalError("invalid", "There is no mail address in it. Give a name and an address on each line.");
  const byWords = groupBy(owners, wordsOf);
  function ownerCalled(name: string): string | undefined {
    const alike = byWords.get(wordsOf(name)) ?? [];
    return alike.length === 1 ? alike[0] : alike.find((owner) => owner.toLowerCase() === name.toLowerCase());
  }
  const rows = rowsOf(text);
  const first = rows.findIndex(({ cells }) => cells.some((cell) => cell.includes("@")));
  const headingsAt = rows
    .slice(0, first)
    .findLastIndex(({ cells }) => cells.some((cell) => /mail|address/i.test(cell)));
  const nameColumns = (rows[headingsAt]?.cells ?? []).flatMap((heading, at) =>
    NAME_HEADING.test(heading) && !OTHER_NAME_HEADING.test(heading) ? at : [],
  );

  return rows.slice(headingsAt + 1).map(({ number: line, cells }) => {
    const partsOf = (some: readonly string[]): string[] => some.flatMap(splitAddress).map(squeeze).filter(Boolean);
    const namesIn = (some: readonly string[]): string[] => partsOf(some).filter((part) => !part.includes("@"));
    const words = namesIn(nameColumns.length > 0 ? nameColumns.map((at) => cells[at] ?? "") : cells);
    const known = [words.join(" "), words.slice(0, 2).join(" "), ...words].map(ownerCalled).find(Boolean);
    const name = known ?? oneLine(words.join(" "), LINK_LIMITS.ownerChars);
    const typed = partsOf(cells).find((part) => part.includes("@"));
    const email = asAddress(typed);
    if (email && name) return { line, name, email, isNamed: known !== undefined };
    const fault = typed ? `“${shorten(typed, 100)}” is not a mail address.` : "It has no mail address.";
    return { line, name, reason: email ? "It has no name." : fault };
  });
}
