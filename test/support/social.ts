// Wikipedia, Reddit, X, Bluesky and Mastodon on one loopback server, each paging and refusing as the real one does.
import { json, startSite } from "./server.ts";

const escaped = (text) => text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll('"', "&quot;");
const anchors = (links = []) => links.map((url) => `<a href="${escaped(url)}">${escaped(url)}</a>`).join(" ");
const refused = (status, error = "Forbidden") => json({ error }, { status });

export const SOCIAL_KEYS = {
  LINKDRIFT_REDDIT_KEY: "app:secret",
  LINKDRIFT_X_KEY: "x-token",
  LINKDRIFT_BLUESKY_KEY: "library.example:app-password",
  LINKDRIFT_MASTODON_KEY: "mastodon-token",
};

export const POSTED_AT = "2026-03-04T05:06:07.000Z";
export const REVISED_AT = "2026-02-03T04:05:06.000Z";

/** The page of `items` that follows the one with the id `after`, and the id to go on from. */
function pageOf(items, after, size) {
  const start = items.findIndex(({ id }) => id === after) + 1;
  const page = items.slice(start, start + Number(size));
  return { page, next: start + page.length < items.length ? page.at(-1).id : undefined };
}

function wikipedia({ articles }, query) {
  const wanted = query.get("titles") ?? query.get("page") ?? query.get("srsearch");
  const title = wanted[0].toUpperCase() + wanted.slice(1);
  if (query.get("list") === "search") {
    const search = Object.keys(articles).filter((known) => known.includes(title.split(" ")[0]));
    return json({ query: { search: search.map((known) => ({ title: known })) } });
  }
  if (!articles[title]) return json({ batchcomplete: true, query: { pages: [{ ns: 0, title, missing: true }] } });
  const cited = articles[title].map((link) => (typeof link === "string" ? { url: link, text: "" } : link));
  if (query.get("action") === "parse") {
    const items = cited.map(({ url, text }) => `<li><a class="external text" href="${escaped(url)}">${text}</a>`);
    return json({ parse: { title, text: `<a href="/wiki/Virus">a kind of virus</a><ol>${items.join("")}</ol>` } });
  }
  const start = query.has("continue") ? Number(query.get("elcontinue")) : 0;
  const end = start + Number(query.get("ellimit"));
  const first = {
    fullurl: `https://wiki.example/wiki/${title.replaceAll(" ", "_")}`,
    revisions: [{ timestamp: REVISED_AT.replace(".000", "") }],
    ...(cited.length === 0 && { pageprops: { disambiguation: "" } }),
  };
  const extlinks = cited.slice(start, end).map(({ url }) => ({ url }));
  return json({
    ...(end < cited.length && { continue: { elcontinue: String(end), continue: "||info|revisions|pageprops" } }),
    query: { pages: [{ pageid: 1, ns: 0, title, ...(start === 0 && first), extlinks }] },
  });
}

const listing = (children, after = null) => ({ kind: "Listing", data: { after, children } });
const thingOf = (kind, id, data) => ({
  kind,
  data: { id, permalink: `/r/test/comments/${id}/`, created_utc: Date.parse(POSTED_AT) / 1000, ...data },
});
const submission = ({ id, links: [url, ...rest], comments = [] }) =>
  thingOf("t3", id, {
    title: `Post ${id}`,
    url,
    is_self: !url,
    selftext_html: anchors(rest),
    num_comments: comments.length,
  });
/** Each comment answers the one before. */
const replies = ([url, ...rest], id) =>
  listing([
    thingOf("t1", id, {
      body_html: `${anchors([url])} <a href="/u/me">u/me</a>`,
      replies: rest[0] ? replies(rest, `${id}r`) : "",
    }),
    { kind: "more", data: { count: 3, children: ["a"] } },
  ]);

function reddit({ posts, token }, query, { authorization }, path) {
  if (authorization !== `Bearer ${token}`) return refused(authorization ? 401 : 403);
  if (path.startsWith("/r/nowhere/")) return refused(404);
  if (path === "/api/info")
    return json(listing(posts.filter(({ links }) => links[0] === query.get("url")).map(submission)));
  if (path.startsWith("/comments/")) {
    const post = posts.find(({ id }) => id === path.split("/")[2]);
    if (!post) return refused(404);
    const { id, comments = [] } = post;
    return json([listing([submission(post)]), comments[0] ? replies(comments, `${id}c`) : listing([])]);
  }
  const { page, next } = pageOf(posts, query.get("after")?.slice(3), Math.min(100, query.get("limit")));
  return json(listing(page.map(submission), next ? `t3_${next}` : null));
}

function x({ posts }, query, { authorization }) {
  if (authorization !== `Bearer ${SOCIAL_KEYS.LINKDRIFT_X_KEY}`) return refused(401);
  const size = Number(query.get("max_results"));
  if (size < 10 || size > 100) return refused(400);
  const address = /^url:"(.*)"$/.exec(query.get("query"))?.[1];
  const { page, next } = pageOf(
    posts.filter(({ links }) => !address || links.includes(address)),
    query.get("next_token"),
    size,
  );
  const data = page.map(({ id, links }) => ({
    id,
    created_at: POSTED_AT,
    entities: {
      urls: [...links, `https://x.com/someone/status/${id}/photo/1`].map((url) => ({
        url: "https://t.co/a1",
        expanded_url: url,
      })),
    },
  }));
  return json({ ...(data.length > 0 && { data }), meta: { result_count: data.length, next_token: next } });
}

function bluesky({ posts, token }, query, { authorization }) {
  if (authorization !== `Bearer ${token}`) return authorization ? refused(400, "ExpiredToken") : refused(403);
  if (!query.get("q") || query.get("limit") > 100) return refused(400, "InvalidRequest");
  const found = posts.filter(({ links }) => !query.has("url") || links.includes(query.get("url")));
  const { page, next } = pageOf(found, query.get("cursor"), query.get("limit"));
  const postOf = ({ id, links: [card, ...rest] }) => ({
    uri: `at://did:plc:a/app.bsky.feed.post/${id}`,
    author: { did: "did:plc:a", handle: "reader.example" },
    record: {
      createdAt: POSTED_AT,
      embed: card && { external: { uri: card, title: "The card's title", description: "" } },
      facets: [{ features: [{ tag: "news" }, ...rest.map((uri) => ({ $type: "app.bsky.richtext.facet#link", uri }))] }],
    },
  });
  return json({ posts: page.map(postOf), cursor: next });
}

function mastodon({ posts }, query, { authorization }) {
  if (authorization !== `Bearer ${SOCIAL_KEYS.LINKDRIFT_MASTODON_KEY}`) return refused(422);
  const statusOf = ({ id, links, visibility = "public" }) => ({
    ...{
      id,
      visibility,
      url: `https://toots.example/@reader/${id}`,
      created_at: POSTED_AT,
      account: { acct: "reader" },
    },
    content: `<p>${anchors(links)} <a href="https://toots.example/tags/news" class="mention hashtag">#<span>news</span></a></p>`,
    card: null,
  });
  return json(pageOf(posts, query.get("max_id"), Math.min(40, query.get("limit"))).page.map(statusOf));
}

/**
 * Every network has the same `posts`, each `{ links, comments? }` with one address for each comment. `articles` maps a
 * title to its links, each an address or `{ url, text }`. `settings` points linkdrift here, and `SOCIAL_KEYS` are the
 * keys. A handler pushed onto `interruptions` answers the next request; `undefined` there lets one through.
 */
export async function startSocial({ posts = [], articles = {} } = {}) {
  const state = { articles, posts: posts.map((post, i) => ({ id: String(1000 + i), ...post })), token: "first" };
  const interruptions = [];
  function answer({ url, headers, body }) {
    const { pathname: path, searchParams: query } = new URL(url, "http://social.test");
    if (path === "/api/v1/access_token") {
      const isApp = headers.authorization === `Basic ${btoa(SOCIAL_KEYS.LINKDRIFT_REDDIT_KEY)}`;
      return isApp && body === "grant_type=client_credentials" ? json({ access_token: state.token }) : refused(401);
    }
    if (path.endsWith("createSession")) {
      const { identifier, password } = JSON.parse(body);
      return `${identifier}:${password}` === SOCIAL_KEYS.LINKDRIFT_BLUESKY_KEY
        ? json({ accessJwt: state.token })
        : refused(401);
    }
    const services = {
      "/w/api.php": wikipedia,
      "/2/": x,
      "/xrpc/": bluesky,
      "/api/v1/timelines/tag/": mastodon,
      "/": reddit,
    };
    return Object.entries(services).find(([prefix]) => path.startsWith(prefix))[1](state, query, headers, path);
  }
  const site = await startSite({
    "*": (response, request) => (interruptions.shift() ?? answer(request))(response, request),
  });
  const names = ["WIKIPEDIA", "REDDIT", "REDDIT_PUBLIC", "X", "BLUESKY", "MASTODON"];
  return {
    ...site,
    interruptions,
    settings: Object.fromEntries(names.map((name) => [`LINKDRIFT_${name}_URL`, site.origin])),
    expireTokens: () => Object.assign(state, { token: `${state.token}-renewed` }),
  };
}
