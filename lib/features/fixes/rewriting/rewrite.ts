// Puts new addresses in the place of old ones in a text, and changes nothing else.
import { MOST_ADDRESS_CHARS, spellOut } from "../../../formats/links/address.ts";
import { mentionsInBibtex } from "./bibtex.ts";
import { mentionsInHtml } from "./html.ts";
import { mentionsInMarkdown } from "./markdown.ts";
import { type Mention, percentEncoded, replaced, type Span } from "./mention.ts";
import { mentionsInMarcXml, mentionsInText } from "./plain.ts";
import { mentionsInWikitext } from "./wikitext.ts";

const SYNTAXES = {
  html: mentionsInHtml,
  markdown: mentionsInMarkdown,
  wikitext: mentionsInWikitext,
  bibtex: mentionsInBibtex,
  text: mentionsInText,
  marcxml: mentionsInMarcXml,
} satisfies Record<string, (text: string) => Mention[] | Promise<Mention[]>>;

export type Syntax = keyof typeof SYNTAXES;

/** `oldUrl` is as it is cited. `newUrl` already has the proxy and fragment that are to be kept. */
export type Change = Readonly<{ oldUrl: string; newUrl: string }>;

export type Edit = Span & Readonly<{ text: string }>;

export type Rewritten = Readonly<{
  text: string;
  /** For each change: its edits, at their places in the original, and whether the original has the new address. */
  changes: readonly Readonly<{ edits: readonly Edit[]; hasNewUrl: boolean }>[];
}>;

/** No syntax can hold these as they are, and a browser asks for the same page when they are encoded. */
const UNPRINTABLE = /[^!-~]+|["<>\\`]/g;
const WRITTEN_FRAGMENT = /\\?(?<!&)#[^>]*/;

function decoded(address: string): string {
  try {
    return decodeURI(address);
  } catch {
    return address;
  }
}

const fragmentOf = (address: string): string => decoded(/#.*/s.exec(address)?.[0] ?? "");

/** The same for every spelling of one address. A system's API often spells it otherwise than the page's author did. */
function identityOf(address: string, baseUrl: string | undefined): string {
  if (address.length > MOST_ADDRESS_CHARS) return address;
  const whole = /^(?:[./?]|$)/.test(address) ? address : spellOut(address);
  return decoded((URL.parse(whole) ?? URL.parse(whole, baseUrl))?.href ?? whole);
}

function editOf(text: string, { start, end, address, spell }: Mention, newUrl: string): Edit[] {
  const spelled = spell(newUrl.replace(UNPRINTABLE, percentEncoded));
  if (spelled === undefined) return [];
  const [written] = WRITTEN_FRAGMENT.exec(text.slice(start, end)) ?? [];
  const keepsFragment = written && fragmentOf(address) === fragmentOf(newUrl);
  return [{ start, end, text: keepsFragment ? spelled.replace(WRITTEN_FRAGMENT, () => written) : spelled }];
}

/** All changes are made at once, so that one's new address is never taken for another's old one. */
export async function rewrite(
  text: string,
  syntax: Syntax,
  changes: readonly Change[],
  baseUrl?: string,
): Promise<Rewritten> {
  const identify = (address: string): string => identityOf(address, baseUrl);
  const wanted = new Map(changes.map(({ oldUrl, newUrl }) => [identify(oldUrl), { newUrl, edits: [] as Edit[] }]));
  const present = new Set<string>();
  for (const mention of await SYNTAXES[syntax](text)) {
    const identity = identify(mention.address);
    if (mention.leadsTo !== undefined && identify(mention.leadsTo) !== identity) continue;
    present.add(identity);
    const change = wanted.get(identity);
    change?.edits.push(...editOf(text, mention, change.newUrl));
  }
  const edits = [...wanted.values()].flatMap((change) => change.edits);
  return {
    text: replaced(text, edits, (edit) => edit.text),
    changes: changes.map(({ oldUrl, newUrl }) => ({
      edits: wanted.get(identify(oldUrl))?.edits ?? [],
      hasNewUrl: present.has(identify(newUrl)) && !present.has(identify(oldUrl)),
    })),
  };
}
