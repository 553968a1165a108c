// The twenty link and content features of Meneses (2016, section 6.3), over a page and a sample of the pages it links to.
import { hostOf } from "../../page/address.ts";
import type { Page, PageLink } from "../../page/page.ts";
import { terms } from "../../page/stems.ts";
import { excerptOf } from "../../page/text.ts";
import { sum } from "../../stats/descriptive.ts";
import { klDivergence, topicMixtures } from "../../stats/lda.ts";
import { type Condition, groupOf } from "../terms.ts";
import { fold } from "./phrases/notation.ts";
import { SPAM } from "./phrases/spam.ts";

export type Child = Readonly<{ url: string; condition: Condition; page?: Page }>;

const SAMPLED = { sameHost: 2, otherHosts: 4 };
const MOST_LINKS_RANKED = 500;
const TOPICS = 6;
const TEXT_CHARS = { base: 4000, child: 1000 };
const MEDIA = /\.(?:jpe?g|png|gif|svg|webp|mp[34]|wav|ogg|avi|mov|webm)(?:\?|$)/i;
const IMPORT = /\.(?:css|txt|rtf|rtx)(?:\?|$)/i;
const NOT_A_PAGE =
  /\.(?:pdf|zip|gz|exe|dmg|iso|docx?|xlsx?|pptx?)(?:\?|$)|log-?(?:in|out)|sign-?(?:in|out|up)|share|unsubscribe|delete/i;

const spread = <T>(items: readonly T[], count: number): T[] =>
  items.length <= count
    ? [...items]
    : Array.from({ length: count }, (_, i) => items[Math.floor((i * items.length) / count)] as T);

/** Which links to follow: a few of the site's own, and one each to a few other hosts, the shadiest first. */
export function sampleLinks(url: string, page: Page): string[] {
  const host = hostOf(url);
  const links = page.links
    .slice(-MOST_LINKS_RANKED)
    .filter((link) => link.url !== url && ![MEDIA, IMPORT, NOT_A_PAGE].some((kind) => kind.test(link.url)));
  const own = new Set(links.filter((link) => hostOf(link.url) === host).map((link) => link.url));
  const byHost = new Map(links.map((link) => [hostOf(link.url), link]));
  byHost.delete(host);
  const isShady = (link: PageLink): boolean => link.hidden === true || fold(link.text).search(SPAM) >= 0;
  const others = [...byHost.values()];
  const ranked = [
    ...others.filter(isShady),
    ...spread(
      others.filter((link) => !isShady(link)),
      SAMPLED.otherHosts,
    ),
  ];
  return [...spread([...own], SAMPLED.sameHost), ...ranked.slice(0, SAMPLED.otherHosts).map((link) => link.url)];
}

const addressesOf = ({ links, markup }: Page): string[] => [...links.map((link) => link.url), ...markup.embeds];
const countOf = (kind: RegExp, page: Page): number => addressesOf(page).filter((address) => kind.test(address)).length;
const imagesOf = (page: Page): number => page.markup.tags.img ?? 0;
const headerOf = ({ title, markup: { meta } }: Page): string[] =>
  terms(`${title} ${meta.description ?? ""} ${meta.keywords ?? ""}`);

/** Features 15 to 20: how far apart in topic each pair of the four texts is. */
function divergences(page: Page, children: readonly Page[]): number[] {
  const texts = [
    terms(excerptOf(page, TEXT_CHARS.base)),
    headerOf(page),
    children.flatMap((child) => terms(excerptOf(child, TEXT_CHARS.child))),
    children.flatMap(headerOf),
  ];
  const mixtures = topicMixtures(texts, { topics: TOPICS, sweeps: 30 });
  return mixtures.flatMap((p, i) => mixtures.slice(i + 1).map((q) => (klDivergence(p, q) + klDivergence(q, p)) / 2));
}

/** In the dissertation's order. What it counts over every child is here scaled up from the sample. */
export function neighbourhoodFeatures(url: string, page: Page, children: readonly Child[]): number[] {
  const outDegree = page.links.length;
  const scale = outDegree / Math.max(children.length, 1);
  const pages = children.flatMap((child) => child.page ?? []);
  const overChildren = (count: (child: Page) => number): number => scale * sum(pages.map(count));
  const reciprocal = overChildren((child) => Number(child.links.some((link) => link.url === url)));
  const sameHost = page.links.filter((link) => hostOf(link.url) === hostOf(url)).length;
  const broken = scale * children.filter(({ condition }) => groupOf(condition) === "failed").length;
  const media = page.links.filter((link) => MEDIA.test(link.url)).length;
  return [
    outDegree,
    reciprocal,
    reciprocal / Math.max(outDegree, 1),
    sameHost,
    outDegree - sameHost,
    broken,
    media,
    countOf(IMPORT, page),
    Math.max(0, outDegree - broken - media),
    page.links.filter((link) => link.text === "").length,
    overChildren((child) => child.links.length),
    overChildren((child) => countOf(IMPORT, child)),
    imagesOf(page),
    overChildren(imagesOf),
    ...divergences(page, pages),
  ];
}
