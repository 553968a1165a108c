// X's search of the last seven days. Every post that is read is billed.
import { z } from "zod";
import type { WaitOptions, Web } from "../contract.ts";
import { jsonOf, serviceSetting } from "../service.ts";
import {
  arrayOfValid,
  bearer,
  keyRefused,
  listingOf,
  type Post,
  type ReadListing,
  TurnedAwayError,
  type WasPosted,
  withQuery,
} from "./network.ts";

/** X allows an app 450 searches in 15 minutes, or fewer on some plans. */
const LIMIT = { name: "x", perMinute: 24 };
const PAGE_POSTS = { least: 10, most: 100 };

const ENTITIES = z.object({
  urls: arrayOfValid(
    z.object({
      url: z.string(),
      expanded_url: z.string().nullish(),
      unwound_url: z.string().nullish(),
      title: z.string().nullish(),
      description: z.string().nullish(),
    }),
  ).nullish(),
});
const POST = z.object({
  id: z.string(),
  created_at: z.string().optional(),
  entities: ENTITIES.nullish(),
  /** The whole of a post that is longer than 280 characters. */
  note_tweet: z.object({ entities: ENTITIES.nullish() }).nullish(),
});
const FOUND = z.object({ data: arrayOfValid(POST).default([]), meta: z.object({ next_token: z.string().optional() }) });

const postOf = ({ id, created_at = "", entities, note_tweet }: z.infer<typeof POST>): Post => ({
  url: `https://x.com/i/web/status/${id}`,
  timeMs: Date.parse(created_at),
  links: [...(entities?.urls ?? []), ...(note_tweet?.entities?.urls ?? [])].map(
    ({ url, expanded_url, unwound_url, ...preview }) => ({ url: unwound_url ?? expanded_url ?? url, ...preview }),
  ),
});

async function search(
  web: Web,
  query: Parameters<typeof withQuery>[1],
  manner?: WaitOptions,
): Promise<z.infer<typeof FOUND>> {
  const reply = await web.call({
    ...manner,
    url: withQuery(`${serviceSetting(web, "xUrl")}/2/tweets/search/recent`, query),
    headers: bearer(serviceSetting(web, "xKey")),
    limit: LIMIT,
    trusted: true,
  });
  if ([401, 403].includes(reply.status)) throw keyRefused(web, "X", "xKey", reply);
  if (reply.status === 402) throw new TurnedAwayError("The X account has no credit left. Add some, and try again.");
  if (reply.status === 400)
    throw new TurnedAwayError("X did not understand the query. Check its operators and quotes.");
  return jsonOf(reply, "X", FOUND);
}

export const readX: ReadListing = async (web, query, place, mostPosts) => {
  const { data, meta } = await search(web, {
    query: `(${query}) has:links -is:retweet`,
    max_results: Math.max(PAGE_POSTS.least, Math.min(PAGE_POSTS.most, mostPosts - place.posts)),
    "tweet.fields": "created_at,entities,note_tweet",
    next_token: place.cursor,
  });
  return listingOf(data.map(postOf), place, meta.next_token, mostPosts);
};

export const wasPostedOnX: WasPosted = async (web, url, manner) => {
  const query = `url:"${url.replaceAll('"', "%22")}"`;
  return (await search(web, { query, max_results: PAGE_POSTS.least }, manner)).data.length > 0;
};
