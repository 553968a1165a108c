// Finding what could stand in for a lost page (Meneses 2016, chapter V).
import { hasCredential, masked, withoutSecrets } from "../../page/credentials.ts";
import type { Page } from "../../page/page.ts";
import { cosine } from "../../stats/sparse.ts";
import { ServiceError } from "../../web/contract.ts";
import { isClearedFor } from "../../web/public.ts";
import { openSearch } from "../../web/search/search.ts";
import { type Content, contentOf, contentOfText, type Weigher, weigherFor } from "../archives/index.ts";
import { type Explored, type Exploring, explore } from "./explore.ts";
import { type Lead, namedBy, PROMISE } from "./leads.ts";
import { looksLike, type Replacement, rankAgainstCopy, rankSubstitutes } from "./rank.ts";
import { keyPhrasesOf, signatureOf, signatureOfTheme, themeOf } from "./signature.ts";

export type Sibling = Readonly<{ url: string; content: Content }>;

export type Lost = Readonly<{
  url: string;
  /** The curator's title for it, or its anchor text. */
  title?: string;
  /** Its last good copy, and where its address led at the time. */
  copy?: Readonly<{ page: Page; finalUrl: string }>;
  /** Other pages of its collection, as last seen. */
  siblings: readonly Sibling[];
}>;

export type Findings = Readonly<{
  signature: readonly string[];
  keyPhrases: readonly string[];
  replacements: readonly Replacement[];
  /** Sentences about what could not be looked at. */
  notes: readonly string[];
}>;

type Context = Omit<Exploring, "hints" | "isTheOne">;
type Searching = Context & Readonly<{ maySearch: boolean }>;

const RESULTS_A_QUERY = 6;
const MOST_SIBLINGS_FETCHED = 5;

const quoted = (phrase: string): string => `"${phrase.replaceAll('"', " ")}"`;

/** A search service that fails leaves the other sources to do what they can. */
async function searchLeads(
  { web, signal, maySearch }: Searching,
  queries: readonly string[],
): Promise<{ leads: Lead[]; notes: string[] }> {
  const search = openSearch(web);
  if (!search) return { leads: [], notes: ["No search service is set, so other sites were not searched."] };
  if (!maySearch)
    return { leads: [], notes: ["The link is not public, so its words were not sent to the search service."] };
  const leads: Lead[] = [];
  try {
    for (const query of queries) {
      for (const url of await search.find(query, RESULTS_A_QUERY, { signal })) {
        leads.push({ url, source: "search", promise: PROMISE.searched - leads.length / 100, searchRank: leads.length });
      }
    }
    return { leads, notes: [] };
  } catch (error) {
    if (!(error instanceof ServiceError)) throw error;
    return { leads, notes: [error.message] };
  }
}

async function gather(
  context: Exploring & Searching,
  queries: readonly string[],
  leads: readonly Lead[],
): Promise<Explored> {
  const searched = await searchLeads(context, queries);
  const { found, notes } = await explore(context, [...leads, ...searched.leads]);
  return { found, notes: [...searched.notes, ...notes] };
}

function nearestSiblings(lost: Content, siblings: readonly Sibling[], weigh: Weigher): Lead[] {
  const weights = weigh(lost.counts);
  return siblings
    .map(
      ({ url, content }): Lead => ({ url, source: "collection", promise: 2 * cosine(weights, weigh(content.counts)) }),
    )
    .sort((a, b) => b.promise - a.promise)
    .slice(0, MOST_SIBLINGS_FETCHED);
}

async function findTheSame(
  context: Searching,
  lost: Lost,
  { page, finalUrl }: NonNullable<Lost["copy"]>,
): Promise<Findings> {
  const [content, corpus] = [contentOf(page), lost.siblings.map((sibling) => sibling.content)];
  const weigh = weigherFor(corpus);
  const [signature, keyPhrases] = [signatureOf(content, weigh), keyPhrasesOf(content, weigh)];
  const titles = [content.title, lost.title ?? ""].filter(Boolean);
  const { found, notes } = await gather(
    { ...context, hints: { url: lost.url, titles, signature }, isTheOne: (other) => looksLike(content, other) },
    [signature.join(" "), keyPhrases.map(quoted).join(" "), ...titles.slice(0, 1).map(quoted)],
    [
      { url: finalUrl, source: "redirect", promise: PROMISE.named },
      ...namedBy(page, finalUrl),
      ...nearestSiblings(content, lost.siblings, weigh),
    ],
  );
  return { signature, keyPhrases, notes, replacements: rankAgainstCopy(content, found, corpus) };
}

async function findSubstitutes(context: Searching, { url, title = "", siblings }: Lost): Promise<Findings> {
  const [anchor, corpus] = [contentOfText(title, []), siblings.map(({ content }) => content)];
  const weigh = weigherFor(corpus);
  const theme = themeOf(anchor, corpus, weigh);
  const signature = signatureOfTheme(theme, [anchor, ...corpus]);
  const { found, notes } = await gather(
    { ...context, hints: { url, titles: [title], signature }, isTheOne: () => false },
    [signature.join(" "), title],
    [],
  );
  // A page that the collection has already would restore nothing.
  const fresh = found.filter((one) => !siblings.some((sibling) => sibling.url === one.url));
  return { signature, keyPhrases: [], notes, replacements: rankSubstitutes(anchor, theme, fresh, weigh) };
}

/** Only pages that we fetched ourselves and found healthy are offered. */
export async function findReplacements(context: Context, { url, title, copy, siblings }: Lost): Promise<Findings> {
  const { searxngUrl, braveUrl } = context.web.settings.services;
  const searching = { ...context, maySearch: await isClearedFor(context.web, url, searxngUrl ?? braveUrl) };
  // The old address is tried on other hosts, which must not be sent its credentials.
  const lost = {
    url: withoutSecrets(url),
    title: masked(title),
    siblings: siblings.filter((sibling) => !hasCredential(sibling.url)),
  };
  return copy
    ? findTheSame(searching, lost, { ...copy, finalUrl: withoutSecrets(copy.finalUrl) })
    : findSubstitutes(searching, lost);
}
