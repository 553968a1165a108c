// Turns long page histories into passages of known age, as the timestamping pipeline of Zhao and Hauff (2016) does.
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { changesOf, pagesAddedBy, readObjects } from "../../bench/lib/clones.mjs";
import { observeDates } from "../../dist/lib/features/passages/observed.js";
import { readPage } from "../../dist/lib/page/read.js";
import { hashOf } from "../../dist/lib/page/tokens.js";
import { DAY_MS } from "../../dist/lib/ports/clock.js";
import { range } from "../../dist/lib/stats/descriptive.js";
import { seededRandom } from "../../dist/lib/stats/random.js";

/** For `parseArgs`. The clone of github.com/owner/name is `clones`/owner/name. Reading takes minutes, so `cache` keeps the result. */
export const CLONES_OPTIONS = { clones: { type: "string", default: "../clones" }, cache: { type: "string" } };

const LIST = new URL("../../bench/long-histories.jsonl", import.meta.url);
/** A page that was never deleted is taken to have been served until then. */
const END_MS = Date.UTC(2026, 0, 1);
const VISITS_A_PAGE = 5;
/** A version that was replaced within this time of the last one read is skipped, so a true date can be this much late. */
const STEP_MS = 14 * DAY_MS;
/** A new post brings a few index pages with it. More pages at once are an import or a renaming, of text that may be of any age. */
const MOST_NEW_PAGES = 12;

/** A page's versions until it was first deleted, oldest first, and the time at which it ended. */
async function historyOf(clone, commit, path) {
  const changes = changesOf(clone, commit, path);
  const endMs = Math.min(END_MS, changes.find(({ blob }) => !blob)?.timeMs ?? END_MS);
  const kept = [];
  for (const [at, change] of changes.entries()) {
    const isBrief = at > 0 && changes[at + 1]?.timeMs - kept.at(-1)?.timeMs < STEP_MS;
    if (change.timeMs < endMs && !isBrief) kept.push(change);
  }
  const bodies = readObjects(
    clone,
    kept.map(({ blob }) => blob),
  );
  const versions = [];
  for (const [at, { timeMs }] of kept.entries()) {
    const { blocks, markup } = await readPage(bodies[at], { url: "https://example.org/", contentType: "text/html" });
    versions.push({ timeMs, page: { blocks, markup: { meta: markup.meta } } });
  }
  return { versions, endMs, isNew: pagesAddedBy(clone, changes[0].commit) <= MOST_NEW_PAGES };
}

/** Visits fall at random in the page's life, whether or not anyone was still tending it. */
async function visitsTo({ versions, endMs, isNew }, random) {
  const visits = [];
  for (const nth of range(VISITS_A_PAGE)) {
    const timeMs = versions[0].timeMs + ((nth + random()) / VISITS_A_PAGE) * (endMs - versions[0].timeMs);
    const [latest, ...earlier] = versions.filter((version) => version.timeMs <= timeMs).reverse();
    const dated = await observeDates(latest, earlier);
    const trueMs = dated.map(({ firstSeen, after }) => (after || isNew ? Date.parse(firstSeen) : null));
    if (trueMs.some(Boolean)) visits.push({ timeMs: Math.round(timeMs), page: latest.page, trueMs });
  }
  return visits;
}

/** Visits to the pages of bench/long-histories.jsonl, as `{ site, timeMs, page, trueMs }`, with each passage's true time or null. */
export async function readVisits({ clones, cache }) {
  const all = [];
  if (cache) mkdirSync(cache, { recursive: true });
  for (const line of readFileSync(LIST, "utf8").trim().split("\n")) {
    const { site, repo, commit, paths } = JSON.parse(line);
    const file = cache && join(cache, `${repo.replace("/", "+")}.json`);
    const isCached = file && existsSync(file);
    const visits = isCached ? JSON.parse(readFileSync(file, "utf8")) : [];
    for (const path of isCached ? [] : paths) {
      const history = await historyOf(join(clones, repo), commit, path);
      visits.push(...(await visitsTo(history, seededRandom(hashOf(repo + path)))));
    }
    if (file && !isCached) writeFileSync(file, JSON.stringify(visits));
    all.push(...visits.map((visit) => ({ ...visit, site })));
  }
  return all;
}
