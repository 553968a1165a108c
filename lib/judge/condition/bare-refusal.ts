// A page of a sentence or two that refuses what was asked for, in words that no phrase list has. It is known by its
// grammar: it points at the thing or at the reader, and denies something. On a fuller page that would prove nothing.
import type { Page } from "../../page/page.ts";
import { apologyIn } from "./apology.ts";
import { isDated, type Outline } from "./outline.ts";
import { phrases } from "./phrases/notation.ts";
import type { Kind } from "./wordings.ts";

const MOST_CHARS = 400;
const PLAYERS = ["frame", "iframe", "embed", "object", "video", "audio", "canvas"];

const THING =
  "(?:(?:web ?)?(?:page|site)|blog|content|title|item|record|resource|text|article|story|paper|book|chapter|document|file|folder|download|link|data ?set|video|program(?:me)?|topic|thread|board|forum|workspace|recording|post|note|guide|course|exhibition|space|section|area)s?";
const ASKED = `(?:(?:this|that|these|the (?:requested|full|online)) (?:[a-z-]+ )?${THING}|${THING} (?:that )?you(?:'ve| have| are|'re)? (?:requested|asked for|selected|trying to [a-z]+))`;
/** At the start of a sentence, "this" points at what the page was to show, whatever the noun. */
const THIS = "(?:^|[.!] )(?:sorry, )?this [a-z-]+(?: [a-z-]+)?";
const READERS = "(?:subscribers|members|guests|staff|users|students|faculty|patrons|customers)";
const NOT = "(?:not|cannot|unable to|[a-z]{2,5}n't)";
const SHOW = "(?:see|view|read|open|access|watch|play|show|display|load|serve|download|finish)";

/** The first that matches gives the kind. Walls come first, since to call one of them dead is the worse mistake. */
const REFUSALS: readonly (readonly [Kind, RegExp])[] = [
  [
    "blocked",
    phrases(
      `${NOT} ~(?:in|from|outside) your (?:country|region|territory|location|network)`,
      "(?:(?:checking|verifying|confirming|reviewing)|we ~(?:check|verify|confirm|review)) ~your (?:connection|browser|request)|(?:(?:too|so) many|lot of|high volume of) requests",
      "(?:complet|solv|pass)(?:e|ing)? ~(?:puzzle|captcha|security check)|press and hold",
      "only ~(?:works|operates?|does business|available|offered|reached|accessed|viewed|played) ~(?:in|from|within|on) (?:the )?(?:[a-z]+ )?(?:uk|us|usa|united [a-z]+|campus|(?:university|library)(?:'s)? network)",
      `${NOT} ~(?:available|offered) where you (?:are|live)|${NOT} (?:grant|give|offer) you access|enable (?:js|javascript) and`,
    ),
  ],
  [
    "restricted",
    phrases(
      `your? ~(?:${NOT}|lack|need) ~(?:entitled|subscribe|have access|licen[sc]e|permissions?|rights|privileges|allowed|authori[sz]ed) ~${ASKED}`,
      `(?:${NOT} (?:included in|covered by|part of)|outside) your ~(?:subscription|plan|licen[sc]e|membership)`,
      `${ASKED} ~(?:(?:available|open|visible|accessible|limited|reserved|licensed) (?:only )?(?:to|for) (?:[a-z-]+ ){0,2}${READERS}|(?:is|are|been made) (?:private|protected(?! by)|locked|restricted))`,
      `(?:log ?in|sign ?in|register|account|subscribe|member|subscription) ~to ${SHOW} ~(?:${ASKED}|its ${THING}|this(?=[.!]|$))|made private`,
      `only ~${READERS} (?:may|can) ${SHOW} ~${ASKED}`,
    ),
  ],
  [
    "withdrawn",
    phrases(
      `${ASKED} ~(?:no longer (?:be )?(?:offered|provided|hosted|held|kept|shown|open|here|with us)|was (?:only )?available until|(?:has|have) (?:now )?(?:ended|lapsed|been (?:taken (?:out|off|away)|pulled|closed)))`,
      `${THIS} (?:(?:has been|was|is)(?: currently| temporarily| permanently| now)? (?:banned|frozen|disabled|deleted|terminated|suspended|deactivated|filled|unavailable)|(?:is not|isn't)(?: currently)? (?:available|active)|(?:does not|doesn't) exist)(?! (?:on|at|in|until|from|between|with|by (?:day|night)) )`,
      `(?:${ASKED}|your (?:account|${THING})) ~violation of`,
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
  return apologyIn(lead);
}
