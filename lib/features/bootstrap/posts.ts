// The links of posts and articles, as candidates for the queue of suggestions.
import { dateAt } from "../../formats/links/gatherer.ts";
import { type Anchor, anchorsOf } from "../../formats/links/html.ts";
import { squeeze } from "../../page/text.ts";
import type { Post } from "../../web/social/network.ts";
import type { Candidate, Mention } from "../suggestions/index.ts";

const TWITTER = /(?:^|\.)(?:x|twitter)\.com$/;
const WIKIMEDIA = /(?:^|\.)(?:wiki(?:pedia|media|data)|mediawiki|toolforge|wmflabs|wmcloud)\.org$/;

/** A network's links to itself lead to profiles, other posts and attachments. */
const OWN_HOSTS: Readonly<Record<string, RegExp>> = {
  reddit: /(?:^|\.)reddit\.com$/,
  x: TWITTER,
  moment: TWITTER,
  storify: TWITTER,
  bluesky: /(?:^|\.)bsky\.app$/,
  wikipedia: WIKIMEDIA,
};

export function leadsOutside(address: string, source = ""): boolean {
  const url = URL.parse(address);
  return url !== null && /^https?:$/.test(url.protocol) && !OWN_HOSTS[source]?.test(url.hostname);
}

const mentionOf = (source: string, { url, title, timeMs = 0 }: Post): Mention => ({
  source,
  url,
  title,
  date: dateAt(timeMs),
});

const isTagOrName = ({ attributes, text }: Anchor): boolean =>
  /\b(?:mention|hashtag)\b/.test(attributes.class ?? "") || /^[@#]\S+$/.test(text.trim());

export async function candidatesOfPost(source: string, post: Post): Promise<Candidate[]> {
  const anchors = post.html ? (await anchorsOf(post.html)).anchors.filter((anchor) => !isTagOrName(anchor)) : [];
  const links: Post["links"] = [...post.links, ...anchors.map(({ href }) => ({ url: href }))];
  const mention = mentionOf(source, post);
  return links
    .filter(({ url }) => leadsOutside(url, source))
    .map(({ url, title, description }) => ({
      url,
      pageTitle: title ?? undefined,
      excerpt: description ?? undefined,
      mention,
    }));
}

/** Citations put a work's title in quotes. Their other links are called "Archived", "the original" or a number. */
function titleIn({ text }: Anchor): string | undefined {
  const label = squeeze(text);
  const quoted = /^["“„«「]\s?(.+?)\s?["”“»」]$/.exec(label)?.[1];
  return quoted ?? (label.split(" ", 3).length === 3 ? label : undefined);
}

/** MediaWiki keeps a link with no scheme as it was written. */
const withScheme = (address: string): string => address.replace(/^\/\//, "https://");

export async function candidatesOfArticle(article: Post): Promise<Candidate[]> {
  const { anchors } = await anchorsOf(article.html ?? "");
  const titles = new Map<string, string | undefined>();
  for (const anchor of anchors)
    titles.set(withScheme(anchor.href), titles.get(withScheme(anchor.href)) ?? titleIn(anchor));
  const mention = mentionOf("wikipedia", article);
  return article.links
    .map(({ url }) => withScheme(url))
    .filter((url) => leadsOutside(url, "wikipedia"))
    .map((url) => ({ url, title: titles.get(url), mention }));
}
