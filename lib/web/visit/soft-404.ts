// Whether a page is just what its site shows for any address (Bar-Yossef et al. 2004). No requests are made here.
import { unescape as percentDecode } from "node:querystring";
import { hostOf } from "../../page/address.ts";
import type { Exchange } from "../../page/exchange.ts";
import type { Page } from "../../page/page.ts";
import { shinglesOf, sketchOf, sketchResemblance } from "../../page/resemblance.ts";
import { visibleBlocks } from "../../page/text.ts";
import { words } from "../../page/tokens.ts";

const SAME_PAGE_RESEMBLANCE = 0.9;
/** A page with scripts and fewer shingles than this is an application's shell, the same for every address. */
const FEWEST_SHINGLES = { withScripts: 40, without: 3 };
/** A longer text is not worth counting the shingles of, only to learn that it has enough. */
const MOST_SHELL_CHARS = 1000;
const MOST_COMPARED_CHARS = 200_000;
const MOST_PLACEHOLDER_BYTES = 64_000;

const INDEX = /\/(index|default)(\.[a-z]{2,5}){0,2}$/i;
const FRONT_PAGE = /^(\/[a-z]{2}([-_][a-z]{2})?)?(\/(home|homepage|main|start|welcome)(\.[a-z]{2,5})?)?$/i;
const GATE = /\b(log-?[io]n|sign[-_]?in|sso|saml2?|cas|idp|o?auth\w*|consent|cookies?\w*|captcha|challenge)\b/i;
const RECORD_ID = /^\d+$|\d{3}/;

const pathOf = (url: string): string => new URL(url).pathname.replace(INDEX, "/").replace(/\/$/, "");
/** Equal for addresses that differ only as a site's tidying redirects make them. */
const placeOf = (url: string): string => hostOf(url).replace(/^www\./, "") + pathOf(url).toLowerCase();
const lastSegment = (url: string): string => pathOf(url).split("/").at(-1) ?? "";

/**
 * Where a made-up address should stand, or undefined if the page may well be what its site falls back on.
 * Sites that find a page by its id ignore the words after it, so the made-up address replaces the id too.
 */
export function directoryToProbe(address: string): string | undefined {
  const url = new URL(address);
  const path = pathOf(address);
  if (url.hash || FRONT_PAGE.test(path)) return undefined;
  const directories = path.split("/").slice(0, -1);
  while (RECORD_ID.test(directories.at(-1) ?? "")) directories.pop();
  return `${url.origin}${directories.join("/")}/`;
}

/** Hosts choose their placeholder by the kind of file that was asked for, so a made-up name keeps the ending. */
export const endingOf = (address: string): string => /\.[a-z\d]{2,5}$/i.exec(lastSegment(address))?.[0] ?? "";

/** Pages are probed, and of the files those that hosts replace with a placeholder: small pictures, and what was renamed. */
export const isWorthProbing = ({ url, finalUrl, contentType = "" }: Exchange, { kind, bodyBytes }: Page): boolean =>
  kind === "html" ||
  (/^image\//i.test(contentType) && bodyBytes <= MOST_PLACEHOLDER_BYTES) ||
  lastSegment(url) !== lastSegment(finalUrl);

/** What is kept of an answer, to compare it with another. */
export type Likeness = Readonly<{
  /** Where it was redirected, if that was to another page. */
  ledTo?: string;
  /** It repeats the address that was asked for. */
  echoes: boolean;
  title: string;
  canonical?: string;
  /** The fingerprint of a picture or other file, which has no words to compare. */
  file?: string;
  /** One for each of `textsOf`, or none when there is too little text to tell pages apart. */
  sketches: readonly (readonly number[])[];
}>;

export type Landing = Readonly<{ url: string; finalUrl: string; page: Page }>;

/**
 * The main text without its links, and with them. Both must match: an unmarked menu makes any two short pages alike,
 * and without their links any two lists are.
 */
function textsOf(page: Page): [prose: string, whole: string] {
  const linkTexts = new Set(page.links.map(({ text }) => text));
  const main = visibleBlocks(page).flatMap(({ region, text }) => (region === "main" ? [text] : []));
  const joined = (texts: string[]): string => texts.join("\n").slice(0, MOST_COMPARED_CHARS);
  return [joined(main.filter((text) => !linkTexts.has(text))), joined(main)];
}

function withoutEcho(text: string, url: string): string {
  const { href, pathname, search } = new URL(url);
  const echoes = [href, pathname + search, pathname, lastSegment(url)].flatMap((echo) => [echo, percentDecode(echo)]);
  return echoes.reduce((rest, echo) => rest.replaceAll(echo, " "), text);
}

const titleWordsOf = (title: string): string => words(title).join(" ").slice(0, 100);

const hasEnoughText = ({ markup }: Page, shingles: ReadonlySet<number>): boolean =>
  shingles.size >= (markup.tags.script ? FEWEST_SHINGLES.withScripts : FEWEST_SHINGLES.without);

/** `echoes` says whether this site repeats the address on its page, which is then left out. */
export function likenessOf({ url, finalUrl, page }: Landing, echoes?: boolean): Likeness {
  const [prose, whole] = textsOf(page);
  const repeats = echoes ?? `${page.title} ${whole}`.includes(lastSegment(url));
  const plain = (said: string): string => (repeats ? withoutEcho(said, url) : said);
  const shingles = shinglesOf(plain(prose));
  const canonical = URL.parse(page.markup.canonical ?? "", finalUrl)?.href;
  return {
    ledTo: placeOf(finalUrl) === placeOf(url) ? undefined : finalUrl,
    echoes: repeats,
    title: titleWordsOf(plain(page.title)),
    canonical: page.markup.canonical && canonical && placeOf(canonical),
    file: page.kind === "html" ? undefined : page.fingerprint,
    sketches: hasEnoughText(page, shingles) ? [sketchOf(shingles), sketchOf(shinglesOf(plain(whole)))] : [],
  };
}

function hasWordsOf(url: string, titleWords: string): boolean {
  const named = words(percentDecode(lastSegment(url)).replace(/\.\w{2,5}$/, "")).filter((word) => word.length > 2);
  const title = new Set(titleWords.split(" "));
  return named.length >= 2 && named.every((word) => title.has(word));
}

/** A site that falls back on this very page names it as canonical, or has the address's words in its title. */
function isTheFallbackItself(url: string, madeUp: Likeness): boolean {
  if (madeUp.canonical === placeOf(url) || (madeUp.ledTo && placeOf(madeUp.ledTo) === placeOf(url))) return true;
  return !madeUp.ledTo && hasWordsOf(url, madeUp.title);
}

/**
 * Whether `compareWithMadeUp` would clear the page whatever a made-up address brought. A page that was not redirected
 * must have the same title and text as that answer. So it is cleared if it has too little text to compare, or if its
 * title has the address's words without merely repeating the address.
 */
export function needsNoProbe(landing: Landing): boolean {
  const { url, finalUrl, page } = landing;
  if (page.kind !== "html" || placeOf(finalUrl) !== placeOf(url)) return false;
  const titles = [page.title, withoutEcho(page.title, url)];
  if (titles.every((title) => hasWordsOf(url, titleWordsOf(title)))) return true;
  const [prose] = textsOf(page);
  return prose.length < MOST_SHELL_CHARS && !hasEnoughText(page, shinglesOf(prose));
}

/** How the page compares with the answer for a made-up address, when that shows a soft 404. */
export function compareWithMadeUp(landing: Landing, madeUp: Likeness): Exchange["probe"] {
  if (isTheFallbackItself(landing.url, madeUp)) return undefined;
  const { ledTo, title, sketches, file } = likenessOf(landing, madeUp.echoes);
  if (Boolean(ledTo) !== Boolean(madeUp.ledTo)) return undefined;
  // Behind a sign-in or consent page, every address looks the same whether or not it exists.
  if (ledTo && GATE.test(placeOf(ledTo))) return undefined;
  if (ledTo && ledTo === madeUp.ledTo) return "same-address";
  if (file) return file === madeUp.file ? "same-page" : undefined;
  const alike = (sketch: readonly number[], index: number): boolean =>
    sketchResemblance(sketch, madeUp.sketches[index] ?? []) >= SAME_PAGE_RESEMBLANCE;
  return title === madeUp.title && sketches.length > 0 && sketches.every(alike) ? "same-page" : undefined;
}
