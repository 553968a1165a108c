// The other pages of a collection that say most about one of its links.

import { lowest, mapLimited } from "../../ports/many.ts";
import type { Ports } from "../../ports/ports.ts";
import { linksOf } from "../../store/catalogue/read.ts";
import { wholePage } from "../../store/history.ts";
import { visitAt } from "../../store/ledger.ts";
import { heads } from "../../store/records/head.ts";
import type { Resource } from "../../store/records/resource.ts";
import { type Content, contentOf } from "../archives/index.ts";
import type { Sibling } from "./find.ts";
import { recallOf } from "./leads.ts";

const MOST_SIBLINGS = 40;

/** What a resource's page said at its last good visit. */
export async function lastGoodContent(ports: Ports, resourceId: string): Promise<Content | undefined> {
  const visit = await visitAt(ports.table, resourceId, (await heads.get(ports.table, { resourceId }))?.goodAt);
  const page = visit && (await wholePage(ports, visit));
  return page && contentOf(page);
}

/** Healthy links, first those that share a tag with the resource or whose address or title recalls one of `titles`. */
export async function siblingsOf(ports: Ports, resource: Resource, titles: readonly string[]): Promise<Sibling[]> {
  const recall = recallOf({ url: resource.url, titles, signature: [] });
  const nearest = await lowest(linksOf(ports, resource.collectionId), MOST_SIBLINGS, (entry) => {
    const { id, url, title, pageTitle = title ?? "", tags = [], standing } = entry;
    if (id === resource.id || standing?.condition !== "ok" || standing.incident) return undefined;
    const sharesTag = tags.some((tag) => resource.tags?.includes(tag));
    return -recall({ url, text: pageTitle }) - (sharesTag ? 0.3 : 0);
  });
  const loaded = await mapLimited(nearest, 8, async ({ id, url }) => ({
    url,
    content: await lastGoodContent(ports, id),
  }));
  return loaded.flatMap(({ url, content }) => (content ? { url, content } : []));
}
