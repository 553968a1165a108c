// Do a curator's labels lower false alerts, and what do wrong ones cost? docs/curators/feedback.md explains the method.
import { readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { parseArgs } from "node:util";
import { fileSource } from "../dist/lib/formats/source.js";
import { readCaptures } from "../dist/lib/formats/warc/read.js";
import { learnThreshold, withLesson } from "../dist/lib/judge/feedback.js";
import { isPace } from "../dist/lib/judge/incident.js";
import { raisesAlert } from "../dist/lib/judge/observing.js";
import { accept, needsPage, step } from "../dist/lib/judge/step.js";
import { assessCapture } from "../dist/lib/pipeline/captures.js";
import { observationOf } from "../dist/lib/pipeline/observe.js";
import { DAY_MS } from "../dist/lib/ports/clock.js";
import { DETECTORS, filterOf } from "../dist/lib/research/reference/detectors.js";
import { stepPipeline } from "../dist/lib/research/reference/pipeline.js";
import { sketchOf } from "../dist/lib/research/reference/sketch.js";
import { opinionOf } from "../dist/lib/research/reference/taught.js";
import { seededRandom, shuffled } from "../dist/lib/stats/random.js";

const { values: options } = parseArgs({
  options: { cases: { type: "string" }, detector: { type: "string" }, interludes: { type: "boolean" } },
});
if (!options.cases || (options.detector && !DETECTORS[options.detector])) {
  console.error(
    "Usage: node bench/feedback.mjs --cases DIR/SEED [--detector NAME] [--interludes], after changes.mjs --keep DIR",
  );
  process.exit(2);
}

/** Each curator has a collection of their own, with the same pages. `wrong` real problems are called fine. */
const curators = [
  { name: "no labels", silent: true },
  { name: "every alert labelled rightly", wrong: 0 },
  { name: "the same, after 5 problems called fine", wrong: 5 },
  { name: "every alert called fine", wrong: Infinity },
].map((curator) => ({ ...curator, lessons: [], rules: {}, falseAlerts: 0, caught: 0 }));

/** The visits of one case, each with what the reference pipeline last read of its page. */
async function* visitsOf({ file }) {
  let [last, fingerprint, stepped] = [undefined, undefined, {}];
  for await (const capture of readCaptures([await fileSource(join(options.cases, basename(file)))])) {
    last = await assessCapture(capture, last, { archive: file });
    if (options.detector && last.assessment.condition === "ok" && last.fingerprint !== fingerprint) {
      stepped = stepPipeline(stepped.track, sketchOf(last.page), { filter: filterOf(options.detector) });
      fingerprint = last.fingerprint;
    }
    yield { observation: { ...observationOf(last), page: last.page }, reading: stepped.reading };
  }
}

const INTERLUDE = { everyDays: 45, forDays: 3 };

/** A harmless habit that no judge could know to be harmless: every so often, the address shows `standIn` instead. */
function withInterlude(visit, { start }, standIn) {
  const { timeMs } = visit.observation;
  const day = Math.floor((timeMs - start) / DAY_MS) % INTERLUDE.everyDays;
  return day < INTERLUDE.everyDays - INTERLUDE.forDays ? visit : { observation: { ...standIn, timeMs } };
}

const after = (state, { track, model }) => ({ track, model: model ?? state.model });

function label(curator, run, { observation, reading }, outcome, isReal) {
  const abnormal = isReal && curator.wrong-- <= 0;
  if (observation.condition === "ok" && !isPace(outcome.event.problem)) {
    const seen = options.detector ? { reading } : { score: outcome.judgement.score };
    const lesson = { id: `${run.url} ${observation.timeMs}`, resourceId: run.url, abnormal, ...seen };
    curator.lessons = withLesson(curator.lessons, lesson.id, lesson);
    curator.rules = { threshold: learnThreshold(curator.lessons) };
  }
  if (!abnormal) run.state = after(run.state, accept(run.state, observation, curator.rules));
}

function watch(curator, run, visit) {
  const { observation, reading } = visit;
  const asked = reading && needsPage(run.state.track, observation, curator.rules);
  const opinion = asked ? opinionOf(DETECTORS[options.detector], curator.lessons, reading) : undefined;
  const outcome = step(run.state, { ...observation, opinion }, curator.rules);
  run.state = after(run.state, outcome);
  if (!raisesAlert(outcome.event?.type)) return;

  const day = Math.floor((observation.timeMs - run.start) / DAY_MS);
  const isReal = day >= (run.at ?? Infinity);
  if (run.at === undefined) curator.falseAlerts++;
  if (isReal && day <= run.at + run.deadline) run.caught = true;
  if (!curator.silent) label(curator, run, visit, outcome, isReal);
}

const cases = shuffled(JSON.parse(readFileSync(join(options.cases, "cases.json"), "utf8")), seededRandom(1));
const quiet = cases.filter(({ at }) => at === undefined);
for (const item of cases) {
  const next = options.interludes && quiet.includes(item) && quiet[(quiet.indexOf(item) + 1) % quiet.length];
  let standIn;
  for await (const { observation } of next ? visitsOf(next) : []) standIn ??= observation;
  const runs = curators.map((curator) => [curator, { ...item, state: {}, caught: false }]);
  for await (const visit of visitsOf(item)) {
    for (const [curator, run] of runs) watch(curator, run, standIn ? withInterlude(visit, item, standIn) : visit);
  }
  for (const [curator, run] of runs) curator.caught += Number(run.caught);
}

const pageYears = quiet.reduce((days, { length }) => days + length, 0) / 365;
const rowOf = ({ falseAlerts, caught, rules }) => ({
  "false alerts": falseAlerts,
  "per page-year": Number((falseAlerts / pageYears).toFixed(2)),
  "events caught": `${caught}/${cases.length - quiet.length}`,
  ...(!options.detector && { threshold: rules.threshold ?? 1 }),
});
console.table(Object.fromEntries(curators.map((curator) => [curator.name, rowOf(curator)])));
