// Links that an intruder or a link seller has put on a page. Each link to a new site weighs for or against that, by
// what it is, and the heaviest stretch of them decides. An author's ordinary links in between break the stretch.
import { domainOf } from "../../page/address.ts";
import type { Link, Page } from "../../page/page.ts";
import { isStopWord } from "../../page/stems.ts";
import { fold } from "../condition/phrases/notation.ts";
import { SPAM } from "../condition/phrases/spam.ts";
import { CREDITS, SELLING, WARES } from "./commerce-phrases.ts";
import { chanceOf, type GraveSign, quoted, type SignContext } from "./sign.ts";

export type LinkMemory = Readonly<{
  /** The most sites that an accepted version had hidden links to, and links in the words of trade. */
  hiddenSites?: number;
  tradeSites?: number;
}>;

/** The evidence that one link gives, in log-odds. */
const WEIGHTS = { any: -0.35, spam: 2.6, selling: 0.9, wares: 0.7, hidden: 1.1, keywords: 0.55, vouched: -1 };
/** The weight at which planting is as likely as not. */
const EVEN_WEIGHT = 4;
/** Longer texts are headlines and titles, which may be about any trade. */
const MOST_ANCHOR_WORDS = 7;
/** Planted links are mostly at one end of a page, so a long page's middle is passed over. */
const LINKS_AT_EACH_END = 150;
const PUBLIC_BODY = /\.(?:edu|gov|int|mil|org)$|\.(?:ac|edu|go|gov|gouv|org)\.[a-z]{2}$|^github\.|\.github\.io$/;

type Outward = Readonly<{ link: Link; site: string }>;

/** A link's address is normalized, so this is its host, found much sooner than by parsing it again. */
const hostIn = (url: string): string => url.split("/", 3)[2] ?? "";

function withSites(links: readonly Link[]): Outward[] {
  const sites = new Map<string, string>();
  return links.map((link) => {
    const host = hostIn(link.url);
    const site = sites.get(host) ?? domainOf(host);
    sites.set(host, site);
    return { link, site };
  });
}

const atEnds = <T>(items: readonly T[]): readonly T[] =>
  items.length > 2 * LINKS_AT_EACH_END
    ? [...items.slice(0, LINKS_AT_EACH_END), ...items.slice(-LINKS_AT_EACH_END)]
    : items;

const has = (text: string, pattern: RegExp): boolean => text.search(pattern) >= 0;

function tradeWeight(text: string): number {
  if (text.split(" ").length > MOST_ANCHOR_WORDS) return 0;
  const folded = fold(text);
  if (has(folded, SPAM)) return WEIGHTS.spam;
  return (has(folded, SELLING) ? WEIGHTS.selling : 0) + (has(folded, WARES) ? WEIGHTS.wares : 0);
}

/** What someone would type into a search engine: a few plain words in lower case, with no grammar. */
function isKeywords(text: string): boolean {
  const words = text.split(" ");
  return /^[\p{Ll}\d -]+$/u.test(text) && words.length >= 2 && words.length <= 5 && !isStopWord(words[0] ?? "", "en");
}

export function rememberLinks({ links }: Page, previous: LinkMemory): LinkMemory {
  const countHosts = (some: readonly Link[]): number => new Set(some.map(({ url }) => hostIn(url))).size;
  // One link for each host is enough to tell a page that lists shops, and keeps long pages cheap.
  const oneEach = atEnds([...new Map(links.map((link) => [hostIn(link.url), link])).values()]);
  const hiddenSites = Math.max(previous.hiddenSites ?? 0, countHosts(links.filter(({ hidden }) => hidden)));
  const tradeSites = Math.max(previous.tradeSites ?? 0, oneEach.filter(({ text }) => tradeWeight(text) > 1).length);
  return { ...(hiddenSites > 0 && { hiddenSites }), ...(tradeSites > 0 && { tradeSites }) };
}

/** Whether the nearest heading above a link, or its own line, presents it as a sponsor, a friend or a source. */
function isCredited({ blocks }: Page, { block, text: own }: Link): boolean {
  if (block === undefined) return false;
  const above = blocks.slice(Math.max(0, block - 30), block + 1);
  const heading = above.findLast(({ tag, text }) => /^(?:h\d|dt|summary)$/.test(tag) || text.endsWith(":"));
  return has(fold(`${heading?.text.slice(0, 100)} ${above.at(-1)?.text.split(own)[0]?.slice(0, 60)}`), CREDITS);
}

function weightOf({ link, site }: Outward, page: Page, memory: LinkMemory, { isNew }: SignContext): number {
  const named = tradeWeight(site.replace(/[-.\d]+/g, " "));
  const trade = Math.max(tradeWeight(link.text), named) + Math.min(named, 0.3);
  const keywords = isKeywords(link.text) ? WEIGHTS.keywords : 0;
  const hidden = link.hidden && link.text ? WEIGHTS.hidden / (1 + (memory.hiddenSites ?? 0) / 10) : 0;
  if (trade + keywords + hidden === 0) return WEIGHTS.any;
  // Words that the page used already are its own subject, and a page that lists shops may list more.
  const unrelated = 0.3 + 0.7 * Math.min(1, 1.5 * isNew(link.text));
  const wording = (trade / (1 + (memory.tradeSites ?? 0) / 5) + keywords) * unrelated;
  const isVouched = trade < WEIGHTS.spam && (PUBLIC_BODY.test(site) || isCredited(page, link));
  return WEIGHTS.any + wording + hidden + (isVouched ? WEIGHTS.vouched : 0) + (hidden > 0 ? wording / 2 : 0);
}

function reasonFor(planted: readonly Outward[]): string {
  const [sites, texts] = [planted.map(({ site }) => site), planted.map(({ link }) => link.text)].map((all) => [
    ...new Set(all.filter(Boolean)),
  ]) as [string[], string[]];
  const hidden = planted.every(({ link }) => link.hidden) ? " hidden" : "";
  const count = planted.length === 1 ? `A new${hidden} link leads` : `${planted.length} new${hidden} links lead`;
  const where = sites.length === 1 ? sites[0] : `${sites.length} unrelated sites, such as ${sites[0]}`;
  const words = texts.slice(0, 3).map((text) => quoted(text, 50));
  return `${count} to ${where}${words.length > 0 ? `, with the words ${words.join(", ")}` : ""}. The site may have been broken into.`;
}

export function plantedLinksSign(memory: LinkMemory, page: Page, context: SignContext): GraveSign | undefined {
  const own = domainOf(hostIn(context.url ?? ""));
  const strange = withSites(page.links).filter(({ site }) => site !== own && !context.knowsDomain(site));
  // A link that is repeated word for word, as in a menu for each size of screen, counts once.
  const distinct = new Map(atEnds(strange).map((one) => [`${one.link.url} ${one.link.text}`, one]));
  const links = [...distinct.values()];
  let heaviest = { weight: 0, from: 0, to: 0 };
  let [weight, from] = [0, 0];
  for (const [i, link] of links.entries()) {
    if (weight <= 0) [weight, from] = [0, i];
    weight += weightOf(link, page, memory, context);
    if (weight > heaviest.weight) heaviest = { weight, from, to: i + 1 };
  }
  if (heaviest.weight === 0) return undefined;
  const reason = reasonFor(links.slice(heaviest.from, heaviest.to));
  return { kind: "planted-links", strength: chanceOf(heaviest.weight - EVEN_WEIGHT), reason };
}
