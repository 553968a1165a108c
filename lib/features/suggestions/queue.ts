// The queue of links that are offered to a collection's curators. Nothing joins a collection until one accepts it.

import { isDeepStrictEqual } from "node:util";
import type { LinkEntry } from "../../formats/links/entry.ts";
import { normalizeUrl } from "../../page/address.ts";
import { isMasked, masked } from "../../page/credentials.ts";
import { shorten } from "../../page/text.ts";
import { removeByCurator } from "../../pipeline/curation/removing.ts";
import { iso } from "../../ports/clock.ts";
import { RefusalError, untilUncontested } from "../../ports/errors.ts";
import { bisect, groupBy, mapLimited } from "../../ports/many.ts";
import type { Ports } from "../../ports/ports.ts";
import { fieldIs, type Paged, type Query, type Table } from "../../ports/table.ts";
import { linksOf } from "../../store/catalogue/read.ts";
import { addLinks, LINK_LIMITS } from "../../store/links.ts";
import {
  linkKeyOf,
  type Mention,
  queueOf,
  type Suggestion,
  type SuggestionState,
  suggestions,
  UNSCORED,
} from "./record.ts";

export const MOST_MENTIONS = 10;
const TEXT_CHARS = 300;

export type Candidate = Pick<Suggestion, "url" | "title" | "pageTitle" | "excerpt" | "score"> &
  Readonly<{ mention?: Mention }>;

/** `merged` was waiting already, `member` is in the collection, and `accepted` was in it until a curator removed it. */
export type Offered = "offered" | "merged" | "member" | "accepted" | "rejected" | "invalid";

const clip = (text: string | undefined): string | undefined =>
  text ? shorten(text, TEXT_CHARS).toWellFormed() : undefined;

function usableUrl(address: string | undefined): string | undefined {
  const url = address && normalizeUrl(address);
  return url && url.length <= LINK_LIMITS.urlChars ? url : undefined;
}

function withMention(known: readonly Mention[], given: Mention | undefined): readonly Mention[] {
  if (!given || known.length >= MOST_MENTIONS) return known;
  const mention = { ...given, url: usableUrl(given.url), title: clip(given.title) };
  const isKnown = known.some(({ source, url }) => source === mention.source && url === mention.url);
  return isKnown ? known : [...known, mention];
}

const merged = (known: Suggestion, candidate: Candidate): Suggestion => ({
  ...known,
  title: known.title ?? clip(candidate.title),
  pageTitle: clip(candidate.pageTitle) ?? known.pageTitle,
  excerpt: clip(candidate.excerpt) ?? known.excerpt,
  score: candidate.score ?? known.score,
  mentions: withMention(known.mentions, candidate.mention),
});

async function save(table: Table, suggestion: Suggestion): Promise<Suggestion> {
  const saved = { ...suggestion, revision: suggestion.revision + 1 };
  await table.put(suggestions.toRow(saved), fieldIs("revision", suggestion.revision || undefined));
  return saved;
}

/** Tells whether a `linkKeyOf` is that of a link in the collection. */
export type MemberKeys = Pick<ReadonlySet<string>, "has">;

/** Only 52 bits of each key are kept, in a sorted array, so a million links take 8 MB. */
export async function memberKeysOf(ports: Ports, collectionId: string): Promise<MemberKeys> {
  const numberOf = (key: string): number => Number.parseInt(key.slice(0, 13), 16);
  const sorted: number[] = [];
  for await (const { url } of linksOf(ports, collectionId)) sorted.push(numberOf(linkKeyOf(url)));
  sorted.sort((a, b) => a - b);
  return {
    has(key) {
      const wanted = numberOf(key);
      return sorted[bisect(sorted, (other) => other < wanted)] === wanted;
    },
  };
}

/** One answer for each candidate, in order. Offering a link again adds what is new about it, and nothing else. */
export async function offerLinks(
  ports: Ports,
  collectionId: string,
  candidates: readonly Candidate[],
  members?: MemberKeys,
): Promise<Offered[]> {
  const { table, clock } = ports;
  const memberKeys = members ?? (await memberKeysOf(ports, collectionId));
  const usable = candidates.flatMap((candidate, index) => {
    const url = usableUrl(candidate.url);
    return url === undefined ? [] : { ...candidate, url, index };
  });

  async function offer(same: typeof usable, url: string): Promise<Offered> {
    const known = await suggestions.get(table, { collectionId, url });
    if (known && known.state !== "waiting") return known.state;
    const offeredAt = iso(clock.nowMs());
    const before = known ?? { collectionId, url, mentions: [], state: "waiting", offeredAt, revision: 0 };
    const after = same.reduce(merged, before);
    if (!known || !isDeepStrictEqual(JSON.parse(JSON.stringify(after)), known)) await save(table, after);
    return known ? "merged" : "offered";
  }

  const outcomes = candidates.map((): Offered => "invalid");
  await mapLimited([...groupBy(usable, ({ url }) => linkKeyOf(url))], 32, async ([key, same]) => {
    const outcome = memberKeys.has(key) ? "member" : await untilUncontested(() => offer(same, same[0]?.url ?? ""));
    for (const [nth, { index }] of same.entries())
      outcomes[index] = nth > 0 && outcome === "offered" ? "merged" : outcome;
  });
  return outcomes;
}

/** The best first among those that wait, and the latest first among those decided. */
export async function listQueue(
  table: Table,
  collectionId: string,
  state: SuggestionState,
  page: Pick<Query, "limit" | "cursor" | "prefix"> = {},
): Promise<Paged<Suggestion>> {
  const { items, cursor } = await table.queryIndex("i2", { pk: queueOf(collectionId, state), reverse: true, ...page });
  const rows = await table.getMany(items.map(({ pk, sk }) => ({ pk, sk })));
  // The index lags, so it may still list one that has been decided.
  return { items: rows.flatMap((row) => (row?.state === state ? suggestions.fromRow(row) : [])), cursor };
}

/** The waiting suggestions that have no score, some at a time. */
export async function* unscoredSuggestions(table: Table, collectionId: string): AsyncGenerator<Suggestion[]> {
  let cursor: string | undefined;
  do {
    const page = await listQueue(table, collectionId, "waiting", { prefix: UNSCORED, limit: 500, cursor });
    yield page.items;
    cursor = page.cursor;
  } while (cursor !== undefined);
}

/** Answers with the link's id, if this is what added it. */
async function join(ports: Ports, { collectionId, url, title, mentions }: Suggestion): Promise<string | undefined> {
  const entry: LinkEntry = { where: "suggestion", cited: url, url, title };
  let resourceId: string | undefined;
  for (const mention of mentions.length > 0 ? mentions : [undefined]) {
    const cited = { ...entry, citedBy: { url: mention?.url, title: mention?.title }, citedAt: mention?.date };
    const [added] = await addLinks(ports, collectionId, [cited], { source: mention?.source });
    if (added?.outcome === "added") resourceId = added.id;
  }
  return resourceId;
}

/** A masked address may have another key than the whole one, so it has to be searched for. */
async function shownAs(table: Table, collectionId: string, url: string): Promise<Suggestion | undefined> {
  const { pk } = suggestions.key({ collectionId, url });
  for await (const suggestion of suggestions.all(table, { pk })) if (masked(suggestion.url) === url) return suggestion;
  return undefined;
}

export async function requireSuggestion(table: Table, collectionId: string, url: string): Promise<Suggestion> {
  const suggestion = await (isMasked(url)
    ? shownAs(table, collectionId, url)
    : suggestions.get(table, { collectionId, url }));
  if (!suggestion) throw new RefusalError("not-found", `${url} has not been suggested for this collection.`);
  return suggestion;
}

/** `from` is the state in which the curator saw it. */
type Move = Readonly<{ state: SuggestionState; from?: SuggestionState }>;

/** Putting back an accepted one removes the link that it added, so rejecting it is refused. The same decision again changes nothing. */
export function decideOn(ports: Ports, given: Suggestion, { state, from }: Move, by: string): Promise<Suggestion> {
  const { table, clock } = ports;
  let joinedId: string | undefined;
  return untilUncontested(async () => {
    const before = await requireSuggestion(table, given.collectionId, given.url);
    if (before.state === state) return before;
    if ((from ?? before.state) !== before.state || (before.state === "accepted" && state === "rejected")) {
      const since = before.decidedBy ? `${before.state} by ${before.decidedBy}` : "put back in the queue";
      throw new RefusalError("conflict", `${before.url} has been ${since}, and stays so until that is undone.`);
    }
    if (before.resourceId) await removeByCurator(ports, before.resourceId, { by });
    if (state === "accepted") joinedId ??= await join(ports, before);
    const [decidedAt, decidedBy] = state === "waiting" ? [] : [iso(clock.nowMs()), by];
    return save(table, { ...before, state, decidedAt, decidedBy, resourceId: joinedId });
  });
}
