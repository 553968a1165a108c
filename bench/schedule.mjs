// Plays the real histories under the product's adaptive schedule, and compares it with fixed intervals.
//
// A history gives one version a day, so each day's change is put at a seeded random moment of that day. A change's delay
// runs from then until the next visit. "Per change" averages over all changes; "per page" averages the pages' own means.
// Visits go on past a history's end until its last change is noticed, but only those within it are counted.
import { parseArgs } from "node:util";
import { raisesAlert } from "../dist/lib/judge/observing.js";
import { needsPage, step } from "../dist/lib/judge/step.js";
import { readPage } from "../dist/lib/page/read.js";
import { newSuggestion } from "../dist/lib/pipeline/adaptive.js";
import { DAY_MS, HOUR_MS } from "../dist/lib/ports/clock.js";
import { mean, sum } from "../dist/lib/stats/descriptive.js";
import { seededRandom } from "../dist/lib/stats/random.js";
import { intervalMsOf } from "../dist/lib/store/schedule.js";
import { DATA_OPTION, histories } from "./lib/data.mjs";

const text = (value) => ({ type: "string", default: value });
const { values } = parseArgs({ options: { ...DATA_OPTION, seed: text("1"), min: text("24"), max: text("168") } });
const ADAPTIVE = { watching: {}, adaptive: { minHours: Number(values.min), maxHours: Number(values.max) } };
const random = seededRandom(Number(values.seed));

/** Each version that differs from the one before, with the time at which it appeared. */
async function versionsOf({ bodies, versionOfDay, start }) {
  const pages = new Map();
  const versions = [];
  for (const [day, index] of versionOfDay.entries()) {
    if (!pages.has(index))
      pages.set(index, await readPage(bodies[index], { url: "https://example.org/", contentType: "text/html" }));
    const page = pages.get(index);
    if (page.fingerprint === versions.at(-1)?.page.fingerprint) continue;
    versions.push({ page, timeMs: Date.parse(start) + (day === 0 ? 0 : (day - random()) * DAY_MS) });
  }
  return versions;
}

/** As dispatch and analyze do it: the next visit is set before this one is judged, and is then only brought forward. */
function play(versions, endMs, collection) {
  const played = { visitsMs: [], alerts: 0, writes: 0 };
  let [state, due] = [{}, {}];
  for (let timeMs = versions[0].timeMs; (played.visitsMs.at(-1) ?? 0) < endMs; ) {
    const { page } = versions.findLast((version) => version.timeMs <= timeMs);
    const seen = { condition: "ok", reasons: [], timeMs, fingerprint: page.fingerprint };
    const outcome = step(state, needsPage(state.track, seen, {}) ? { ...seen, page } : seen, {});
    state = { track: outcome.track, model: outcome.model ?? state.model };
    const plannedMs = intervalMsOf(due, collection);
    const suggestedHours = newSuggestion(due, collection, state.track);
    if (suggestedHours !== undefined) due = { suggestedHours };
    played.visitsMs.push(timeMs);
    played.writes += Number(suggestedHours !== undefined);
    played.alerts += Number(timeMs <= endMs && raisesAlert(outcome.event?.type));
    timeMs = Math.min(timeMs + Math.min(plannedMs, intervalMsOf(due, collection)), outcome.confirmAtMs ?? Infinity);
  }
  return played;
}

const pages = [];
for (const history of histories(values.data)) {
  const versions = await versionsOf(history);
  const startMs = versions[0].timeMs;
  const endMs = startMs + (history.versionOfDay.length - 1) * DAY_MS;
  const changesMs = versions.slice(1).map(({ timeMs }) => timeMs);
  pages.push({
    startMs,
    endMs,
    changesMs,
    adaptive: play(versions, endMs, ADAPTIVE),
    daily: play(versions, endMs, { watching: {} }),
  });
}

function measure(visitsOf) {
  const visited = pages.map((page) => ({ ...page, visitsMs: visitsOf(page) }));
  const delays = visited.map(({ changesMs, visitsMs }) =>
    changesMs.map((changeMs) => (visitsMs.find((timeMs) => timeMs >= changeMs) - changeMs) / HOUR_MS),
  );
  return {
    visits: sum(visited.map(({ visitsMs, endMs }) => visitsMs.filter((timeMs) => timeMs <= endMs).length)),
    perChange: mean(delays.flat()),
    perPage: mean(delays.filter((some) => some.length > 0).map(mean)),
  };
}

const every =
  (hours) =>
  ({ startMs, endMs }) =>
    Array.from(
      { length: Math.ceil((endMs - startMs) / (hours * HOUR_MS)) + 1 },
      (_, nth) => startMs + nth * hours * HOUR_MS,
    );

const daily = measure(every(24));
const adaptive = measure((page) => page.adaptive.visitsMs);
// The longest fixed interval that makes at least as many visits.
let fixedHours = ADAPTIVE.adaptive.maxHours;
while (measure(every(fixedHours)).visits < adaptive.visits) fixedHours -= 0.1;
const fixed = measure(every(fixedHours));

const total = (schedule, what) => sum(pages.map((page) => page[schedule][what]));
console.log(`${pages.length} histories, ${sum(pages.map(({ changesMs }) => changesMs.length))} changes`);
for (const [name, { visits, perChange, perPage }] of [
  ["daily", daily],
  [`every ${fixedHours.toFixed(1)} hours`, fixed],
  ["adaptive", adaptive],
]) {
  console.log(
    `${name.padEnd(18)} ${visits} visits; delay ${perChange.toFixed(1)} hours per change, ${perPage.toFixed(1)} per page`,
  );
}
console.log(
  `${total("adaptive", "writes")} intervals stored; ${total("adaptive", "alerts")} alerts, against ${total("daily", "alerts")} with daily visits`,
);
const saved = 1 - adaptive.visits / daily.visits;
console.log(
  `${(100 * saved).toFixed(1)}% fewer visits than daily; changes noticed ${(fixed.perChange - adaptive.perChange).toFixed(1)} hours sooner than at a fixed interval`,
);
process.exitCode = saved >= 0.4 && adaptive.perChange < fixed.perChange ? 0 : 1;
