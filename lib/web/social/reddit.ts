// Reddit's posts and their comments, by its API, which answers only an app that Reddit has approved.
import { z } from "zod";
import { SECOND_MS } from "../../ports/clock.ts";
import type { ServiceReply, WaitOptions, Web } from "../contract.ts";
import { jsonOf, serviceSetting } from "../service.ts";
import {
  arrayOfValid,
  keptToken,
  keyRefused,
  type Listing,
  type Place,
  type Post,
  placeAfter,
  type ReadListing,
  TurnedAwayError,
  type WasPosted,
  withQuery,
} from "./network.ts";

const APP_LIMIT = { name: "reddit", perMinute: 80 };
const PAGE_POSTS = 100;
const MOST_COMMENTS = 500;

type Query = Parameters<typeof withQuery>[1];

/** `thread` is the id of a post whose comments are worth a request. */
type Page = Readonly<{ posts: readonly (Post & Readonly<{ thread?: string }>)[]; after?: string | null }>;

const THING = z.object({
  kind: z.enum(["t1", "t3"]),
  data: z.object({
    id: z.string(),
    permalink: z.string(),
    created_utc: z.number(),
    title: z.string().optional(),
    url: z.string().nullish(),
    is_self: z.boolean().optional(),
    selftext_html: z.string().nullish(),
    body_html: z.string().nullish(),
    num_comments: z.number().optional(),
    replies: z.unknown().optional(),
  }),
});
const LISTING = z.object({ data: z.object({ after: z.string().nullish(), children: arrayOfValid(THING) }) });
/** A thread is two listings: the post, and its comments. */
const LISTINGS = z.union([z.array(LISTING), LISTING.transform((listing) => [listing])]);

function postsIn(listings: readonly z.infer<typeof LISTING>[]): Page["posts"] {
  const things = listings.flatMap(({ data }) => data.children);
  // The loop sees the replies that it appends.
  for (const { data } of things) things.push(...(LISTING.safeParse(data.replies).data?.data.children ?? []));
  return things.map(({ data }) => ({
    url: `https://www.reddit.com${data.permalink}`,
    title: data.title ?? (things[0]?.data.title && `Comment on ${things[0].data.title}`),
    timeMs: data.created_utc * SECOND_MS,
    links: data.url && !data.is_self ? [{ url: data.url }] : [],
    html: data.selftext_html ?? data.body_html ?? undefined,
    thread: data.num_comments ? data.id : undefined,
  }));
}

async function signIn(web: Web, manner: WaitOptions): Promise<string> {
  const reply = await web.call({
    ...manner,
    url: `${serviceSetting(web, "redditPublicUrl")}/api/v1/access_token`,
    method: "POST",
    headers: {
      authorization: `Basic ${Buffer.from(serviceSetting(web, "redditKey")).toString("base64")}`,
      "content-type": "application/x-www-form-urlencoded",
    },
    body: "grant_type=client_credentials",
    limit: APP_LIMIT,
    trusted: true,
  });
  if ([400, 401, 403].includes(reply.status)) throw keyRefused(web, "Reddit", "redditKey", reply);
  return jsonOf(reply, "Reddit", z.object({ access_token: z.string() })).access_token;
}

const callSignedIn = keptToken(signIn, ({ status }) => status === 401);

/** Reddit answers for an unknown community with a redirect to its search for communities. */
const isMissing = ({ status, finalUrl }: ServiceReply): boolean =>
  status === 404 || finalUrl.includes("/subreddits/search");

/** Undefined when the community or post is private, banned or not there. */
async function readPage(web: Web, path: string, query: Query, manner?: WaitOptions): Promise<Page | undefined> {
  // Without `raw_json`, every ampersand in an address comes escaped.
  const url = withQuery(serviceSetting(web, "redditUrl") + path, { ...query, raw_json: 1 });
  const reply = await callSignedIn(web, { ...manner, url, limit: APP_LIMIT, trusted: true });
  if (isMissing(reply) || (reply.status === 403 && /^\/(r|comments)\//.test(path))) return undefined;
  if ([401, 403].includes(reply.status)) throw keyRefused(web, "Reddit", "redditKey", reply);
  const listings = jsonOf(reply, "Reddit", LISTINGS);
  return { posts: postsIn(listings), after: listings[0]?.data.after };
}

export const hasRedditApp = ({ settings: { services } }: Web): boolean =>
  Boolean(services.redditKey && services.redditUrl && services.redditPublicUrl);

/** Words, `r/community`, or `r/community words`. */
function listingFor(query: string): readonly [path: string, query: Query] {
  const [, community, q] = /^(?:https?:\/\/[\w.]*reddit\.com)?\/?r\/(\w+)\/?(?:\s+(.+))?$/i.exec(query) ?? [];
  if (!community) return ["/search", { q: query, sort: "relevance", type: "link" }];
  return q
    ? [`/r/${community}/search`, { q, restrict_sr: 1, sort: "relevance" }]
    : [`/r/${community}/top`, { t: "all" }];
}

const unlessEnded = (place: Place): Place | undefined => (place.cursor || place.threads?.length ? place : undefined);

const missing = (query: string): TurnedAwayError =>
  new TurnedAwayError(`Reddit shows nothing for ${query}: it is private, banned or misspelt.`);

async function readPosts(web: Web, query: string, place: Place, most: number): Promise<Listing> {
  const [path, parameters] = listingFor(query);
  const limit = Math.min(PAGE_POSTS, most - place.posts);
  const page = await readPage(web, path, { ...parameters, limit, after: place.cursor });
  if (!page) throw missing(query);
  const posts = page.posts.slice(0, limit);
  const threads = posts.flatMap(({ thread }) => thread ?? []);
  return { posts, next: unlessEnded({ ...placeAfter(place, posts.length, page.after, most), threads }) };
}

/** The query may also be the address of one thread. */
export const readReddit: ReadListing = async (web, query, place, mostPosts) => {
  const named = /^https?:\/\/[\w.]*reddit\.com\/(?:r\/\w+\/)?comments\/(\w+)/i.exec(query)?.[1];
  const [thread = named, ...threads] = place.threads ?? [];
  if (!thread) return readPosts(web, query, place, mostPosts);
  const page = await readPage(web, `/comments/${thread}/`, { limit: MOST_COMMENTS, sort: "top" });
  if (named && !page) throw missing(query);
  // A thread begins with its post, which the listing has given already.
  return { posts: page?.posts.slice(named ? 0 : 1) ?? [], next: unlessEnded({ ...place, threads }) };
};

export const wasPostedOnReddit: WasPosted = async (web, url, manner) =>
  Boolean((await readPage(web, "/api/info", { url, limit: 1 }, manner))?.posts.length);
