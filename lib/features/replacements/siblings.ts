// The other pages of a collection that say most about one of its links.

import { lowest, mapLimited } from "../../ports/many.ts";
import type { Ports } from "../../ports/ports.ts";
import { linksOf } from "../../store/catalogue/read.ts";
import { wholePage } from "../../store/history.ts";
import { visitAt } from "../../store/link-state.ts";
import { heads } from "../../store/records/head.ts";
import type { Link } from "../../store/records/link.ts";
import { type Content, contentOf } from "../archives/index.ts";
import type { Sibling } from "./find.ts";
import { recallOf } from "./leads.ts";

const MOST_SIBLINGS = 40;

/** What a link's page said at its last good visit. */
export async function lastGoodContent(ports: Ports, resourceId: string): Promise<Content | undefined> {
  const visit = await visitAt(ports.table, resourceId, (await heads.get(ports.table, { resourceId }))?.goodAt);
  const page = visit && (await wholePage(ports, visit));
  return page && contentOf(page);
}

/** Healthy links, first those that share a tag with the link or whose address or title recalls one of `titles`. */
export async function siblingsOf(ports: Ports, link: Link, titles: readonly string[]): Promise<Sibling[]> {
  const recall = recallOf({ url: link.url, titles, signature: [] });
  const nearest = await lowest(linksOf(ports, link.collectionId), MOST_SIBLINGS, (entry) => {
    const { id, url, title, pageTitle = title ?? "", tags = [], standing } = entry;
    if (id === link.id || standing?.condition !== "ok" || standing.incident) return undefined;
    const sharesTag = tags.some((tag) => link.tags?.includes(tag));
    return -recall({ url, text: pageTitle }) - (sharesTag ? 0.3 : 0);
  });
  const loaded = await mapLimited(nearest, 8, async ({ id, url }) => ({
    url,
    content: await lastGoodContent(ports, id),
  }));
  return loaded.flatMap(({ url, content }) => (content ? { url, content } : []));
}
