// The second half of discovery: fetches leads within the budget, and offers those that are on the topic.
// What it fetches is never searched for more links, so it stays one level deep.

import { isRelevant } from "../../judge/relevance.ts";
import { hostOf } from "../../page/address.ts";
import { iso } from "../../ports/clock.ts";
import { groupBy, mapLimited } from "../../ports/many.ts";
import type { Home } from "../../settings/home.ts";
import type { Collection } from "../../store/records/collection.ts";
import type { MemberKeys } from "../suggestions/index.ts";
import { linkKeyOf, offerLinks, suggestions, unscoredSuggestions } from "../suggestions/index.ts";
import { keepTerms, nextRound, relevanceOf, sample, type Topic } from "../topics/index.ts";
import { spend } from "./budget.ts";
import { noteHarvest } from "./harvest.ts";
import { foundLinks, type Lead, leads, leadsPk, scans } from "./records.ts";

const PAGE_SIZE = 500;

export type Following = Readonly<{ home: Home; collection: Collection; topic: Topic; memberKeys: MemberKeys }>;

export type DiscoveryRow = Readonly<{
  url: string;
  /** `scored` was suggested by something else, and `known` leads on to a member or to a link that was decided on. */
  outcome: "suggested" | "scored" | "off-topic" | "known" | "unreadable";
  score?: number;
  title?: string;
  foundOn?: string;
  reason?: string;
}>;

/** Without leads, it is a suggestion that has no score yet. */
type FetchTask = Readonly<{ url: string; from: readonly Lead[] }>;

async function judge(following: Following, { url, from }: FetchTask): Promise<DiscoveryRow | "deferred"> {
  const { home, collection, topic, memberKeys } = following;
  const got = await sample(home, url);
  const foundOn = from[0]?.pageUrl;
  if (got.outcome === "deferred") return "deferred";
  if (got.outcome === "failed") return { url, foundOn, outcome: "unreadable", reason: got.reason };
  const { title, excerpt, terms } = got;
  const score = relevanceOf(topic, terms) ?? 0;
  if (foundOn && !isRelevant(score)) return { url, foundOn, outcome: "off-topic", score, title };

  // A lead may be a redirect, and what it leads to may be known already.
  const target = foundOn ? got.finalUrl : url;
  const mentions = from.map(({ pageUrl, pageTitle, seenAt }) => ({
    source: "discovery",
    url: pageUrl,
    title: pageTitle,
    date: seenAt,
  }));
  const candidates = (foundOn ? mentions : [undefined]).map((mention) => ({
    url: target,
    pageTitle: title,
    excerpt,
    score,
    mention,
  }));
  const [offered] = await offerLinks(home, collection.id, candidates, memberKeys);
  if (got.mayKeep && (offered === "offered" || offered === "merged"))
    await keepTerms(home.blobs, collection.id, target, terms);
  const outcome = offered === "offered" ? "suggested" : offered === "merged" ? "scored" : "known";
  return { url: target, foundOn, outcome, score, title };
}

const forget = ({ home }: Following, tasks: readonly FetchTask[]): Promise<void> =>
  home.table.deleteMany(tasks.flatMap(({ from }) => from.map(leads.key)));

/** Drops the sessions whose link has been fetched, added or decided on since it was seen. */
async function stillWanted(following: Following, tasks: readonly FetchTask[]): Promise<FetchTask[]> {
  const { home, collection, memberKeys } = following;
  const ids = tasks.map(({ url }) => ({ collectionId: collection.id, url, linkKey: linkKeyOf(url) }));
  const [fetched, offered] = await Promise.all([
    foundLinks.getMany(home.table, ids),
    suggestions.getMany(home.table, ids),
  ]);
  const wanted = ids.map(
    ({ linkKey }, i) => !fetched[i] && !memberKeys.has(linkKey) && (offered[i]?.state ?? "waiting") === "waiting",
  );
  await forget(
    following,
    tasks.filter((_, i) => !wanted[i]),
  );
  return tasks.filter((_, i) => wanted[i]);
}

async function* fetchTasksOf({ home, collection }: Following): AsyncGenerator<FetchTask[]> {
  for await (const some of unscoredSuggestions(home.table, collection.id))
    yield some.map(({ url }) => ({ url, from: [] }));
  let cursor: string | undefined;
  do {
    const page = await leads.query(home.table, { pk: leadsPk(collection.id), limit: PAGE_SIZE, cursor });
    yield [...groupBy(page.items, ({ url }) => linkKeyOf(url)).values()].map((from) => ({
      url: from[0]?.url ?? "",
      from,
    }));
    cursor = page.cursor;
  } while (cursor !== undefined);
}

async function record(following: Following, done: readonly (readonly [FetchTask, DiscoveryRow])[]): Promise<void> {
  const { home, collection } = following;
  const fetchedAt = iso(home.clock.nowMs());
  await home.table.putMany(
    done.map(([{ url }, { score }]) =>
      foundLinks.toRow({ collectionId: collection.id, linkKey: linkKeyOf(url), score, fetchedAt }),
    ),
  );
  await forget(
    following,
    done.map(([task]) => task),
  );
  const fruitful = done.flatMap(([{ from }, { outcome }]) => (outcome === "suggested" ? from : []));
  for (const [resourceId, { length }] of groupBy(fruitful, (lead) => lead.resourceId)) {
    const scan = await scans.get(home.table, { resourceId });
    if (scan) await noteHarvest(home, scan, length);
  }
}

/**
 * Fetches the leads in rounds, and yields each round's rows. It answers with whether links are left for another day,
 * because the budget is spent or their host may not be asked.
 */
export async function* followLeads(following: Following): AsyncGenerator<DiscoveryRow[], boolean> {
  const { home, collection } = following;
  const busyHosts = new Set<string>();
  for await (const tasks of fetchTasksOf(following)) {
    let left = await stillWanted(following, tasks);
    yield [];
    for (;;) {
      left = left.filter(({ url }) => !busyHosts.has(hostOf(url)));
      const ready = nextRound(left);
      if (ready.length === 0) break;
      const round = ready.slice(0, await spend(home, collection, ready.length));
      if (round.length === 0) return true;
      const results = await mapLimited(
        round,
        round.length,
        async (task) => [task, await judge(following, task)] as const,
      );
      const done = results.flatMap(([task, row]) => (row === "deferred" ? [] : [[task, row] as const]));
      for (const [{ url }, row] of results) if (row === "deferred") busyHosts.add(hostOf(url));
      if (done.length < round.length) await spend(home, collection, done.length - round.length);
      await record(following, done);
      left = left.filter((task) => !round.includes(task));
      yield done.map(([, row]) => row);
    }
  }
  return busyHosts.size > 0;
}
