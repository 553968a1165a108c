// How links are searched. Each entry is stored with one line of text, so a search reads those lines and parses nothing.
import type { Problem } from "../../judge/terms.ts";
import { hostOf } from "../../page/address.ts";
import { masked } from "../../page/credentials.ts";
import { ownerKeyOf, ownerKeysOf } from "../citations/owners.ts";
import { type Entry, inboxItemOf } from "./entry.ts";

export type Search = Readonly<{ q?: string; host?: string; owner?: string; tag?: string; problem?: Problem }>;

/** A search in the form in which it is compared with lines. */
export type Terms = Readonly<{ words: readonly string[]; fields: readonly string[] }>;

/** Without case or accents. */
const folded = (text: string): string =>
  (/^[ -~]*$/.test(text) ? text : text.normalize("NFKD").replace(/\p{M}/gu, "")).toLowerCase();

/** The values that must match exactly. JSON keeps tabs and line breaks out of them. */
function fieldsOf(
  { host, problem }: Search,
  owners: readonly string[],
  tags: readonly (string | undefined)[],
): string[] {
  const named = [
    ["h", host?.toLowerCase()],
    ...owners.map((owner) => ["o", owner]),
    ["p", problem],
    ...tags.map((tag) => ["t", tag]),
  ];
  return named.flatMap(([name, value]) => (value ? name + JSON.stringify(value) : []));
}

/** The text that words are sought in, and then the exact fields, with a tab after each. */
export function searchLineOf(entry: Entry): string {
  const { url, title, pageTitle, tags = [] } = entry;
  const owners = ownerKeysOf(entry);
  // Only what is shown is searched, or a credential could be guessed a letter at a time.
  const text = folded(masked([url, title, pageTitle, ...owners, String(tags)]).join(" ")).replace(/\s+/g, " ");
  const fields = fieldsOf({ host: hostOf(url), problem: inboxItemOf(entry)?.problem }, owners, tags);
  return `${text}\t${fields.join("\t")}\t`;
}

/** Undefined if the search asks for nothing, and so matches every link. */
export function termsOf(search: Search): Terms | undefined {
  const words = folded(search.q ?? "")
    .split(/\s+/)
    .filter(Boolean);
  const fields = fieldsOf(search, [ownerKeyOf(search.owner ?? "")], [search.tag]).map((field) => `\t${field}\t`);
  return words.length + fields.length > 0 ? { words, fields } : undefined;
}

export function matches(terms: Terms | undefined, line: string): boolean {
  if (!terms) return true;
  const isInText = (at: number): boolean => at >= 0 && at < line.indexOf("\t");
  return (
    terms.words.every((word) => isInText(line.indexOf(word))) && terms.fields.every((field) => line.includes(field))
  );
}

/** The lines of a text that match. It leaps from one term's next occurrence to another's, so most are never looked at. */
export function linesMatching(terms: Terms, text: string): string[] {
  const [sought, found] = [[...terms.words, ...terms.fields], [] as string[]];
  for (let start = 0; start < text.length; ) {
    for (const term of sought) {
      const at = text.indexOf(term, start);
      if (at < 0) return found;
      start = text.lastIndexOf("\n", at) + 1;
    }
    const end = text.indexOf("\n", start);
    const line = end < 0 ? text.slice(start) : text.slice(start, end);
    if (matches(terms, line)) found.push(line);
    start += line.length + 1;
  }
  return found;
}
