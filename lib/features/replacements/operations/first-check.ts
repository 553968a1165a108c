// Searches for the dead links that the first check found, so that a curator finds the candidates waiting.
import { FIRST_CHECK_FOUND_PROBLEMS, listenFor } from "../../../app/events.ts";
import { defineJob, jobView, startJob } from "../../../app/jobs/job.ts";
import { latestJob, WHOLE_COLLECTION } from "../../../app/jobs/latest.ts";
import { isUnderWay } from "../../../app/jobs/record.ts";
import { type InCollection, onCollection } from "../../../app/operation.ts";
import { type Condition, groupOf, type Problem } from "../../../judge/terms.ts";
import { hostOf } from "../../../page/address.ts";
import { MINUTE_MS } from "../../../ports/clock.ts";
import type { Home } from "../../../settings/home.ts";
import type { Entry } from "../../../store/catalogue/entry.ts";
import { entryOf } from "../../../store/catalogue/lists.ts";
import { Catalogue } from "../../../store/catalogue/open.ts";
import { totalsOf } from "../../../store/catalogue/read.ts";
import { loadLinkState } from "../../../store/link-state.ts";
import { searches, searchFor } from "../search.ts";

/** Only the top of the inbox is searched for, since each search may visit 40 pages. Decisions make room for more. */
const MOST_SEARCHED = { links: 100, onOneHost: 10, lookedThrough: 5000 };
/** A search takes turns with the first check at each host, so it lets a short check end first. */
const HEAD_START_MS = 15 * MINUTE_MS;

/** A server's error mostly passes by itself, and a page that lacks a phrase or an anchor is still there. */
const isLost = (problem: Problem | undefined): boolean =>
  problem !== "server-error" && groupOf(problem as Condition) !== undefined;

/** Worst first. */
async function unsearchedIn(home: Home, collectionId: string): Promise<Entry[]> {
  const [chosen, byHost] = [[] as Entry[], new Map<string, number>()];
  let seen = 0;
  for await (const line of new Catalogue(home, collectionId).lines("incidents", { facet: "unconfirmed" })) {
    if (chosen.length === MOST_SEARCHED.links || ++seen > MOST_SEARCHED.lookedThrough) break;
    const entry = entryOf(line);
    const host = hostOf(entry.url);
    const onHost = byHost.get(host) ?? 0;
    if (onHost === MOST_SEARCHED.onOneHost || !isLost(entry.standing?.unconfirmed?.problem)) continue;
    byHost.set(host, onHost + 1);
    chosen.push(entry);
  }
  const done = await searches.getMany(
    home.table,
    chosen.map(({ id }) => ({ resourceId: id })),
  );
  return chosen.filter(({ url }, at) => done[at]?.url !== url);
}

/** The stored searches are its checkpoint. */
export const firstReplacementsJob = defineJob<{ collectionId: string }, { done: number }>({
  kind: "first-replacements",
  async *run(home, { input: { collectionId }, checkpoint, signal }) {
    let { done = 0 } = checkpoint ?? {};
    const wanted = await unsearchedIn(home, collectionId);
    const total = done + wanted.length;
    for (const { id, url } of wanted) {
      const linkState = await loadLinkState(home.table, id);
      if (linkState?.link.url === url) await searchFor(home, linkState, signal);
      yield { checkpoint: { done: ++done }, done, total };
    }
    return { searched: done };
  },
});

const start = (context: InCollection) =>
  startJob(context, firstReplacementsJob, { collectionId: context.collection.id }, { key: WHOLE_COLLECTION });

export const findFirstReplacements = onCollection({
  method: "POST",
  path: "/collections/{id}/replacements",
  summary: "Search for pages that could stand in for the dead links that the first check found",
  status: 202,
  needs: "curator",
  input: {},
  output: jobView,
  run: start,
});

export const searchAfterFirstCheck = listenFor(FIRST_CHECK_FOUND_PROBLEMS, async (context) => {
  const { home, collection } = context;
  const last = await latestJob(context, firstReplacementsJob, WHOLE_COLLECTION);
  const isOver = (time = ""): boolean => home.clock.nowMs() - Date.parse(time) >= HEAD_START_MS;
  // A job that failed or was stopped is not started again at once.
  if (isUnderWay(last) || (last && last.state !== "done" && !isOver(last.endedAt))) return;
  const wanted = await unsearchedIn(home, collection.id);
  if (wanted.length === 0) return;
  const hasWaited = wanted.some(({ standing }) => isOver(standing?.unconfirmed?.since));
  if (hasWaited || (await totalsOf(home, collection.id)).waiting === 0) await start(context);
});
