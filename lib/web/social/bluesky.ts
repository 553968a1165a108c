// Bluesky's search, as the account whose app password the installation has.
import { z } from "zod";
import type { ServiceReply, WaitOptions, Web } from "../contract.ts";
import { jsonOf, serviceSetting } from "../service.ts";
import {
  arrayOfValid,
  keptToken,
  keyRefused,
  listingOf,
  type Post,
  type ReadListing,
  type WasPosted,
  withQuery,
} from "./network.ts";

const LIMIT = { name: "bluesky", perMinute: 120 };
const PAGE_POSTS = 100;

const CARD = z.object({ uri: z.string(), title: z.string().nullish(), description: z.string().nullish() });
const POST = z.object({
  uri: z.string(),
  author: z.object({ did: z.string(), handle: z.string() }),
  indexedAt: z.string().optional(),
  record: z.object({
    createdAt: z.string().optional(),
    // Of a facet's features, only a link has a `uri`.
    facets: arrayOfValid(z.object({ features: arrayOfValid(z.object({ uri: z.string() })) })).nullish(),
    embed: z.object({ external: CARD.optional(), media: z.object({ external: CARD.optional() }).optional() }).nullish(),
  }),
});
const FOUND = z.object({ posts: arrayOfValid(POST), cursor: z.string().nullish() });

function postOf({ uri, author, indexedAt, record }: z.infer<typeof POST>): Post {
  const card = record.embed?.external ?? record.embed?.media?.external;
  const inText = record.facets?.flatMap(({ features }) => features) ?? [];
  // The author's own program sets `createdAt`, and may set it in the future.
  const times = [record.createdAt, indexedAt].map((time) => Date.parse(time ?? "")).filter(Number.isFinite);
  return {
    url: `https://bsky.app/profile/${author.did}/post/${uri.split("/").at(-1)}`,
    title: `@${author.handle}`,
    timeMs: Math.min(...times),
    links: [...(card ? [card] : []), ...inText].map(({ uri: url, ...preview }) => ({ url, ...preview })),
  };
}

async function signIn(web: Web, manner: WaitOptions): Promise<string> {
  const [, identifier, password] = /^@?(.*):(.*)$/.exec(serviceSetting(web, "blueskyKey")) ?? [];
  const reply = await web.call({
    ...manner,
    url: `${serviceSetting(web, "blueskyUrl")}/xrpc/com.atproto.server.createSession`,
    method: "POST",
    headers: { "content-type": "application/json" },
    body: JSON.stringify({ identifier, password }),
    limit: LIMIT,
    trusted: true,
  });
  if ([400, 401, 403].includes(reply.status)) throw keyRefused(web, "Bluesky", "blueskyKey", reply);
  return jsonOf(reply, "Bluesky", z.object({ accessJwt: z.string() })).accessJwt;
}

const hasExpired = ({ status, body }: ServiceReply): boolean =>
  status === 401 || (status === 400 && Buffer.from(body).includes("ExpiredToken"));

const callSignedIn = keptToken(signIn, hasExpired);

async function search(
  web: Web,
  query: Parameters<typeof withQuery>[1],
  manner?: WaitOptions,
): Promise<z.infer<typeof FOUND>> {
  const url = withQuery(`${serviceSetting(web, "blueskyUrl")}/xrpc/app.bsky.feed.searchPosts`, query);
  const request = { ...manner, url, limit: LIMIT, trusted: true };
  const reply = await (web.settings.services.blueskyKey ? callSignedIn(web, request) : web.call(request));
  if ([401, 403].includes(reply.status)) throw keyRefused(web, "Bluesky", "blueskyKey", reply);
  return jsonOf(reply, "Bluesky", FOUND);
}

export const readBluesky: ReadListing = async (web, q, place, mostPosts) => {
  const limit = Math.min(PAGE_POSTS, mostPosts - place.posts);
  const { posts, cursor } = await search(web, { q, sort: "top", limit, cursor: place.cursor });
  return listingOf(posts.map(postOf), place, cursor, mostPosts);
};

/** The search insists on words, and `*` matches any. */
export const wasPostedOnBluesky: WasPosted = async (web, url, manner) =>
  (await search(web, { q: "*", url, limit: 1 }, manner)).posts.length > 0;
