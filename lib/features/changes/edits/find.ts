// All the edits between two versions of a page.
import { compareData, notesOf } from "../../../page/files/compare.ts";
import type { Page } from "../../../page/page.ts";
import { counted } from "../../../stats/figures.ts";
import { dataEdits } from "./data.ts";
import { type FoundEdit, keyOf } from "./edit.ts";
import { linkEdits } from "./links.ts";
import { withLostColumns } from "./table-columns.ts";
import { textEdits } from "./text.ts";

/** A link and the passage that it stands in share a key, so that they are always in one row. A file's key prevails. */
function joined(texts: readonly FoundEdit[], links: readonly FoundEdit[]): FoundEdit[] {
  const blockOf = ({ before, blockBefore, blockAfter }: FoundEdit): string =>
    before === undefined ? `+${blockAfter}` : `-${blockBefore}`;
  const files = new Map(links.filter(({ file, after }) => file && !after).map((link) => [blockOf(link), link.key]));
  const keyed = texts.map((text) => ({ ...text, key: files.get(blockOf(text)) ?? text.key }));
  const keys = new Map<string, number>();
  for (const { before, after, blockBefore, blockAfter, key } of keyed) {
    if (before) keys.set(`-${blockBefore}`, key);
    if (after) keys.set(`+${blockAfter}`, key);
  }
  const follows = (link: FoundEdit): boolean => !link.file || link.before === undefined;
  return [
    ...keyed,
    ...links.map((link) => (follows(link) ? { ...link, key: keys.get(blockOf(link)) ?? link.key } : link)),
  ];
}

const positionOf = ({ blockBefore, blockAfter }: FoundEdit): number => blockAfter ?? blockBefore ?? 1e9;

function replacement(before: Page, after: Page): FoundEdit {
  const [old, now] = [before, after].map(({ bodyBytes }) => counted(bodyBytes, "byte"));
  const key = keyOf(before.fingerprint, after.fingerprint);
  return { kind: "file", key, before: old, after: now, wordsRemoved: 0, wordsAdded: 0 };
}

/** In the page's order. There are none if only clocks, counters or tokens differ. */
export function editsBetween(before: Page, after: Page, url: string): FoundEdit[] {
  if (before.kind === "other" || after.kind === "other") return [replacement(before, after)];
  const { origin, hostname } = new URL(url);
  const edits =
    before.data && after.data
      ? [
          ...dataEdits(compareData(before, after), before.fingerprint + after.fingerprint),
          ...textEdits(notesOf(before), notesOf(after), hostname),
        ]
      : joined(withLostColumns(textEdits(before, after, hostname), before, after), linkEdits(before, after, origin));
  // The change lies in the part of a file that was not read.
  if (edits.length === 0 && (before.unread || after.unread)) return [replacement(before, after)];
  return edits.sort((a, b) => positionOf(a) - positionOf(b));
}
