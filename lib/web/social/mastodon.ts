// A hashtag's timeline on the installation's Mastodon instance.
import { z } from "zod";
import { RefusalError } from "../../ports/errors.ts";
import { jsonOf, serviceSetting } from "../service.ts";
import { arrayOfValid, bearer, keyRefused, listingOf, type Post, type ReadListing, withQuery } from "./network.ts";

/** An instance allows 300 requests in five minutes. */
const LIMIT = { name: "mastodon", perMinute: 50 };
const PAGE_POSTS = 40;

const STATUS = z.object({
  id: z.string(),
  url: z.string().nullish(),
  uri: z.string().nullish(),
  created_at: z.string(),
  visibility: z.string().nullish(),
  account: z.object({ acct: z.string() }),
  content: z.string(),
  card: z.object({ url: z.string(), title: z.string().nullish(), description: z.string().nullish() }).nullish(),
});

function postOf({ url, uri, created_at, visibility, account, content, card }: z.infer<typeof STATUS>): Post {
  // A token may let us see what its author meant only for followers.
  if (visibility === "private" || visibility === "direct") return { links: [] };
  return {
    url: url ?? uri ?? undefined,
    title: `@${account.acct}`,
    timeMs: Date.parse(created_at),
    links: card ? [card] : [],
    html: content,
  };
}

export function hashtagIn(query: string): string {
  const tag = /^#?([\p{L}\p{M}\p{N}_·\u200c]+)$/u.exec(query)?.[1];
  if (!tag) throw new RefusalError("invalid", "Mastodon is read by hashtag. Give one, such as #WebArchiving.");
  return tag;
}

export const readMastodon: ReadListing = async (web, query, place, mostPosts) => {
  const timeline = `${serviceSetting(web, "mastodonUrl")}/api/v1/timelines/tag/${encodeURIComponent(hashtagIn(query))}`;
  const reply = await web.call({
    url: withQuery(timeline, { limit: Math.min(PAGE_POSTS, mostPosts - place.posts), max_id: place.cursor }),
    headers: bearer(web.settings.services.mastodonKey),
    limit: LIMIT,
    trusted: true,
  });
  if ([401, 403, 422].includes(reply.status)) throw keyRefused(web, "Mastodon", "mastodonKey", reply);
  // This is how some instances say that nobody has used the tag.
  if (reply.status === 404 && reply.headers["content-type"]?.includes("json")) return { posts: [] };
  const statuses = jsonOf(reply, "Mastodon", arrayOfValid(STATUS));
  return listingOf(statuses.map(postOf), place, statuses.at(-1)?.id, mostPosts);
};
