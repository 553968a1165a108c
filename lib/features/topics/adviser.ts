// Tells the judge how far a changed page is on its collection's topic, and flags the links that have left it.
import { ON_TOPIC } from "../../judge/content/model.ts";
import { isStray } from "../../judge/relevance.ts";
import type { Page } from "../../page/page.ts";
import type { Adviser } from "../../pipeline/advice.ts";
import type { Ports } from "../../ports/ports.ts";
import type { LinkState } from "../../store/link-state.ts";
import type { Advice, Visit } from "../../store/records/visit.ts";
import { loadPage } from "../../store/snapshots.ts";
import type { Watched } from "../../store/watched.ts";
import { relevanceOf } from "./classifier/model.ts";
import { termsOf } from "./classifier/terms.ts";
import { lastGoodPage, loadTopic, noteRelevance } from "./store.ts";

/** What the collection's topic, if it has one, says of a changed page. */
async function topicalAdvice(ports: Ports, { collection, link }: Watched, page: Page): Promise<Advice | undefined> {
  const topic = (await loadTopic(ports, collection))?.topic;
  const relevance = topic && relevanceOf(topic, termsOf(page));
  if (!topic || relevance === undefined) return undefined;
  // The judge may never have been told where the page stood: the topic can be newer than its last change.
  const before = isStray(relevance) ? await lastGoodPage(ports, link.id) : undefined;
  const wasOnTopic = before && (relevanceOf(topic, termsOf(before)) ?? 0) >= ON_TOPIC;
  return wasOnTopic ? { relevance, wasOnTopic } : { relevance };
}

/** Keeps a member's flag in step with a visit that has just been judged. `linkState` is from before it. */
async function followRelevance(ports: Ports, linkState: LinkState, visit: Visit, good: boolean): Promise<void> {
  const { collection, link, head } = linkState;
  let relevance = visit.judged?.advice?.relevance;
  // The judge does not read a page that has gone back to its last good version.
  if (relevance === undefined && good && head.track?.odd && collection.topicAt !== undefined) {
    const page = await loadPage(ports.blobs, visit);
    relevance = page && (await topicalAdvice(ports, linkState, page))?.relevance;
  }
  if (relevance !== undefined) await noteRelevance(ports.table, link, relevance, visit.time);
}

export const adviser: Adviser = { advise: topicalAdvice, afterVerdict: followRelevance };
