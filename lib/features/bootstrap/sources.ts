// The services from which a collection can be started, each read a page at a time (Nwala, Weigle and Nelson 2018).

import { RefusalError } from "../../ports/errors.ts";
import type { Home } from "../../settings/home.ts";
import type { Web } from "../../web/contract.ts";
import { openSearch } from "../../web/search/search.ts";
import { variableFor } from "../../web/service.ts";
import { SERVICES, type ServiceName } from "../../web/services.ts";
import { readBluesky } from "../../web/social/bluesky.ts";
import { hashtagIn, readMastodon } from "../../web/social/mastodon.ts";
import type { Place, ReadListing } from "../../web/social/network.ts";
import { readReddit } from "../../web/social/reddit.ts";
import { articleNamed, readArticle } from "../../web/social/wikipedia.ts";
import { readX } from "../../web/social/x.ts";
import type { Candidate } from "../suggestions/index.ts";
import { candidatesOfArticle, candidatesOfPost } from "./posts.ts";
import { searchPages } from "./searching.ts";

export const SEED_SOURCES = ["wikipedia", "search", "reddit", "bluesky", "mastodon", "x"] as const;
export type SeedSource = (typeof SEED_SOURCES)[number];

export type SeedPage = Readonly<{
  candidates: readonly Candidate[];
  /** Search results that were left out because they could not be fetched. */
  unreachable?: number;
  next?: Place;
}>;

type Service = Readonly<{
  /** The variables that must be set before it can be used, if there are any. */
  lacks(web: Web): string | undefined;
  /** Refuses a query that can never work. */
  check?(web: Web, query: string): unknown;
  read(home: Home, query: string, place: Place, most: number): Promise<SeedPage>;
}>;

const unset = ({ settings }: Web, ...names: readonly ServiceName[]): string | undefined =>
  names
    .filter((name) => !settings.services[name])
    .map(variableFor)
    .join(" and ") || undefined;

const postsFrom =
  (source: SeedSource, readListing: ReadListing): Service["read"] =>
  async ({ web }, query, place, most) => {
    const { posts, next } = await readListing(web, query, place, most);
    const candidates = await Promise.all(posts.map((post) => candidatesOfPost(source, post)));
    return { candidates: candidates.flat(), next };
  };

const SEED_SERVICES: Readonly<Record<SeedSource, Service>> = {
  wikipedia: {
    lacks: (web) => unset(web, "wikipediaUrl"),
    check: articleNamed,
    read: async ({ web }, query) => ({ candidates: await candidatesOfArticle(await readArticle(web, query)) }),
  },
  search: {
    lacks: (web) => (openSearch(web) ? undefined : `${variableFor("searxngUrl")} or ${variableFor("braveKey")}`),
    async read({ web, clock }, query, _place, most) {
      const search = openSearch(web);
      return search ? searchPages(web, search, { query, most, nowMs: clock.nowMs() }) : { candidates: [] };
    },
  },
  reddit: {
    lacks: (web) => unset(web, "redditUrl", "redditPublicUrl", "redditKey"),
    read: postsFrom("reddit", readReddit),
  },
  bluesky: {
    // Bluesky's own server searches only for an account. Another may not mind.
    lacks: (web) => unset(web, web.settings.services.blueskyUrl === SERVICES.blueskyUrl ? "blueskyKey" : "blueskyUrl"),
    read: postsFrom("bluesky", readBluesky),
  },
  mastodon: {
    lacks: (web) => unset(web, "mastodonUrl"),
    check: (_web, query) => hashtagIn(query),
    read: postsFrom("mastodon", readMastodon),
  },
  x: { lacks: (web) => unset(web, "xUrl", "xKey"), read: postsFrom("x", readX) },
};

export const settingsLackedBy = (web: Web, source: SeedSource): string | undefined => SEED_SERVICES[source].lacks(web);

export function checkQuery(web: Web, source: SeedSource, query: string): void {
  const lacked = settingsLackedBy(web, source);
  if (lacked) throw new RefusalError("invalid", `The source "${source}" is not set up. It needs ${lacked}.`);
  SEED_SERVICES[source].check?.(web, query);
}

export function readSeeds(
  home: Home,
  source: SeedSource,
  query: string,
  place: Place,
  most: number,
): Promise<SeedPage> {
  checkQuery(home.web, source, query);
  return SEED_SERVICES[source].read(home, query, place, most);
}
