// A working page that is not the one cited: the last four kinds of decay in Meneses (2016). Curators' titles are often
// loose, so each rule asks for a telling title and a page that has next to nothing of it.
import { hostOf } from "../../page/address.ts";
import type { Exchange } from "../../page/exchange.ts";
import { languageName, languageOf, scriptOf } from "../../page/language.ts";
import type { Page } from "../../page/page.ts";
import { excerptOf, shorten } from "../../page/text.ts";
import type { Assessment, Expectation } from "../terms.ts";
import { bareHost, isHome } from "./answer.ts";
import { coverage, keysOf, wordingOf } from "./cited-words.ts";
import { conditionBecause } from "./content.ts";
import { otherEditionAmong } from "./edition.ts";
import { fold } from "./phrases/notation.ts";
import { assessSection } from "./section.ts";

const LEAST_KEYS = { institution: 2, language: 3, topic: 4 };
/** One word in four may turn up by chance. */
const CHANCE_COVERAGE = 0.25;
const LEAST_PROSE_CHARS = 300;
const INSTITUTION =
  /univers|uniwers|univerz|yliopisto|egyetem|hochschule|college|institu[ut]|istituto|instytut|politec|polytech|faculty|fakult|faculte|facultad|department of|school of|academy of|association for|society (?:of|for)|университет|институт|大学|大學|대학교/;
/** Nobody can buy these when they lapse, and their pages are often cited by a translated title. */
const OFFICIAL_HOST = /\.(?:edu|gov|mil|int)$|\.(?:ac|edu|go|gov|gob|gouv|gv)\.[a-z]{2}$/;
const TRANSLATION_LINK = /^(?:en|eng|english|english (?:version|site|page)|in english)$/i;

type Case = Readonly<{ exchange: Exchange; page: Page; cited: string; keys: readonly string[]; covered: number }>;

const quoted = (text: string): string => `"${shorten(text, 100)}"`;
const contrast = ({ cited, page }: Case): string =>
  `It was cited as ${quoted(cited)}${page.title ? `, but its title is ${quoted(page.title)}` : ""}.`;

function institutionPage(found: Case): Assessment | undefined {
  const { exchange, page, cited, keys, covered } = found;
  const title = fold(page.title);
  if (!isHome(exchange.finalUrl) || !INSTITUTION.test(title) || coverage(keys, title) > CHANCE_COVERAGE)
    return undefined;
  const sentThere = !isHome(exchange.url) || bareHost(exchange.url) !== bareHost(exchange.finalUrl);
  // An institution may be cited by a former or a translated name, or by its initials.
  const citesInstitution =
    isHome(exchange.url) && (INSTITUTION.test(fold(cited)) || keys.length < LEAST_KEYS.institution);
  const absent = sentThere ? covered <= 0.75 : covered <= CHANCE_COVERAGE && keys.length >= LEAST_KEYS.language;
  if (citesInstitution || !absent) return undefined;
  return conditionBecause("institution-page", "The link now leads to an institution's home page.", contrast(found));
}

function unrelated(found: Case): Assessment | undefined {
  const { exchange, page, cited, keys, covered } = found;
  const prose = excerptOf(page, 3000);
  if (keys.length < LEAST_KEYS.language || covered > CHANCE_COVERAGE || prose.length < LEAST_PROSE_CHARS)
    return undefined;
  const [citedIn, writtenIn] = [languageOf(cited), languageOf(prose)];
  const foreign = scriptOf(cited) !== scriptOf(prose) || (citedIn !== undefined && citedIn !== writtenIn);
  if (!foreign) {
    // A title with no telling grammar is taken for English, and can be compared only with a page in English.
    const comparable = writtenIn === (citedIn ?? "en") && keys.length >= LEAST_KEYS.topic;
    return comparable
      ? conditionBecause("off-topic", "The page has almost none of the words of its cited title.", contrast(found))
      : undefined;
  }
  // Curators everywhere describe English pages in their own language.
  const mayBeTranslated =
    writtenIn === "en" ||
    OFFICIAL_HOST.test(hostOf(exchange.finalUrl)) ||
    page.links.some(({ text }) => TRANSLATION_LINK.test(text));
  if (!writtenIn || mayBeTranslated) return undefined;
  return conditionBecause(
    "other-language",
    `The page is in ${languageName(writtenIn)}, unlike its cited title.`,
    contrast(found),
  );
}

/** The share of the cited title that is on the page. Undefined when the title says too little, or the page is not all there. */
function citedShare(page: Page, cited: string): number | undefined {
  const keys = keysOf(cited);
  if (keys.length === 0 || page.kind !== "html" || page.cutShort || page.focus === "applied") return undefined;
  // Nearly every page still has its title, and need not be searched.
  const inTitle = coverage(keys, fold(page.title));
  return inTitle > 0.75 ? inTitle : coverage(keys, wordingOf(page));
}

function assessTitle(exchange: Exchange, page: Page, { title: cited = "" }: Expectation): Assessment | undefined {
  const covered = citedShare(page, cited);
  if (covered === undefined) return undefined;
  const headings = page.blocks.filter(({ tag, hidden }) => tag === "h1" && !hidden).slice(0, 2);
  const edition = covered >= 0.5 && otherEditionAmong(cited, [page.title, ...headings.map(({ text }) => text)]);
  if (edition)
    return conditionBecause("other-edition", `It was cited as ${quoted(cited)}, but is now ${quoted(edition)}.`);

  const found = { exchange, page, cited, keys: keysOf(cited), covered };
  return institutionPage(found) ?? unrelated(found);
}

export function assessCitation(exchange: Exchange, page: Page, expectation: Expectation): Assessment | undefined {
  const byTitle = assessTitle(exchange, page, expectation);
  if (byTitle?.condition === "institution-page") return byTitle;
  return assessSection(exchange, page, expectation.title ?? "") ?? byTitle;
}
