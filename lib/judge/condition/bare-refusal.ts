// A page of a sentence or two that refuses what was asked for, in words that no phrase list has. It is known by its
// grammar: it points at the thing or at the reader, and denies something. On a fuller page that would prove nothing.
import type { Page } from "../../page/page.ts";
import { isDated, type Outline } from "./outline.ts";
import { phrases } from "./phrases/notation.ts";
import type { Kind } from "./wordings.ts";

const MOST_CHARS = 300;
const PLAYERS = ["frame", "iframe", "embed", "object", "video", "audio"];

const THING =
  "(?:(?:web ?)?(?:page|site)|blog|content|title|item|record|resource|text|article|story|paper|book|chapter|document|file|folder|download|link|data ?set|video|program(?:me)?|topic|thread|post|note|guide|course|exhibition|space|section|area)s?";
const ASKED = `(?:(?:this|that|these|the (?:requested|full|online)) (?:[a-z-]+ )?${THING}|${THING} (?:that )?you(?:'ve| have| are|'re)? (?:requested|asked for|selected|trying to [a-z]+))`;
const NOT = "(?:not|cannot|unable to|[a-z]{2,5}n't)";
const SHOW = "(?:see|view|read|open|access|watch|play|show|display|load|serve|download|finish)";

/** The first that matches gives the kind. Walls come first, since to call one of them dead is the worse mistake. */
const REFUSALS: readonly (readonly [Kind, RegExp])[] = [
  [
    "blocked",
    phrases(
      `${NOT} ~(?:in|from|outside) your (?:country|region|territory|location|network)`,
      "(?:check|verify|confirm|review)(?:ing)? ~your (?:connection|browser|request)|(?:many|lot of|high volume of) requests",
      "(?:complet|solv|pass)(?:e|ing)? ~(?:puzzle|captcha|security check)",
    ),
  ],
  [
    "restricted",
    phrases(
      `your? ~(?:${NOT}|lack|need) ~(?:entitled|subscribe|licen[sc]e|permissions?|rights|privileges|allowed|authori[sz]ed) ~${ASKED}`,
      `(?:${NOT} (?:included in|covered by|part of)|outside) your ~(?:subscription|plan|licen[sc]e|membership)`,
      `${ASKED} ~(?:(?:available|open|visible|accessible|limited|reserved) (?:only )?(?:to|for) (?:[a-z-]+ ){0,2}(?:subscribers|members|guests|staff|users)|(?:is|are|been made) (?:private|protected|locked|restricted))`,
      `(?:log ?in|sign ?in|account|subscribe|member|subscription) ~to ${SHOW} ~(?:${ASKED}|its ${THING})|made private`,
    ),
  ],
  [
    "withdrawn",
    phrases(
      `${ASKED} ~(?:no longer (?:be )?(?:offered|provided|hosted|held|kept|shown|open|here|with us)|was (?:only )?available until|(?:has|have) (?:now )?(?:ended|lapsed|been (?:taken (?:out|off|away)|pulled|closed)))`,
    ),
  ],
  [
    "broken",
    phrases(`(?:we|server) ~${NOT} ${SHOW} (?:you )?${ASKED}|${ASKED} ~${NOT} be (?:displayed|shown|loaded|served)`),
  ],
];

export function bareRefusalIn(page: Page, { lead, ownChars }: Outline): { kind: Kind; text: string } | undefined {
  if (ownChars > MOST_CHARS || page.cutShort || isDated(page)) return undefined;
  // Links and players are something to come for, though they are not the page's own words.
  const shown = page.blocks.filter(({ region, hidden }) => region === "main" && !hidden);
  if (shown.reduce((chars, { text }) => chars + text.length, 0) > MOST_CHARS) return undefined;
  if (PLAYERS.some((tag) => page.markup.tags[tag])) return undefined;
  for (const [kind, pattern] of REFUSALS) {
    const line = lead.find(({ folded }) => folded.search(pattern) >= 0);
    if (line) return { kind, text: line.text };
  }
  return undefined;
}
