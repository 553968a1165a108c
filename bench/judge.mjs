// The default judge on the sites that it was tuned on and on the others. docs/judging.md explains the method.
import { readFileSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { parseArgs } from "node:util";
import { fileSource } from "../dist/lib/formats/source.js";
import { readCaptures } from "../dist/lib/formats/warc/read.js";
import { raisesAlert } from "../dist/lib/judge/observing.js";
import { encodeModel, step } from "../dist/lib/judge/step.js";
import { sightCapture } from "../dist/lib/pipeline/captures.js";
import { observationOf } from "../dist/lib/pipeline/observe.js";
import { DAY_MS } from "../dist/lib/ports/clock.js";
import { median } from "../dist/lib/stats/descriptive.js";
import { DATA_OPTION, histories } from "./lib/data.mjs";

const { values: options, positionals: folders } = parseArgs({ options: DATA_OPTION, allowPositionals: true });
if (folders.length === 0) {
  console.error("Usage: node bench/judge.mjs DIR/SEED..., after changes.mjs --keep DIR");
  process.exit(2);
}

// The scoring is that of changes.mjs itself, so that the two cannot disagree.
const { score } = await import(pathToFileURL(resolve(options.data, "../bench/lib/score.mjs")));

const RIGHT_VERDICTS = { stall: "too-slow", burst: "too-fast", "topic-swap": "topic-shift", drift: "topic-shift" };

/** Every second history, and any other of the same site. */
const all = Array.from(histories(options.data), ({ slug, site }) => ({ slug, site }));
const tuningSites = new Set(all.filter((_, index) => index % 2 === 0).map(({ site }) => site));
const tuningSlugs = new Set(all.filter(({ site }) => tuningSites.has(site)).map(({ slug }) => slug));

async function replay(folder, item) {
  const alerts = [];
  let [state, sighting, trackBytes] = [{}, undefined, 0];
  for await (const capture of readCaptures([await fileSource(join(folder, basename(item.file)))])) {
    sighting = await sightCapture(capture, sighting, { archive: item.file });
    const observation = { ...observationOf(sighting), page: sighting.page };
    const { track, model, event, judgement } = step(state, observation, {});
    state = { track, model: model ?? state.model };
    trackBytes = Math.max(trackBytes, JSON.stringify(track).length);
    const day = Math.floor((observation.timeMs - item.start) / DAY_MS);
    if (raisesAlert(event?.type)) alerts.push({ day, verdict: judgement.verdict });
  }
  return { ...item, alerts, trackBytes, modelBytes: state.model ? encodeModel(state.model).length : 0 };
}

const isNamedRightly = ({ kind, at, deadline, alerts }) =>
  alerts.find(({ day }) => day >= at && day <= at + deadline)?.verdict === (RIGHT_VERDICTS[kind] ?? "abnormal-content");

function figuresOf(cases) {
  const { f1, precision, recall, falsePerPageYear, caught, kinds } = score(cases, ({ alerts }) => alerts);
  const round = (value) => Number(value.toFixed(3));
  return {
    histories: new Set(cases.map(({ slug }) => slug)).size,
    F1: round(f1),
    precision: round(precision),
    recall: round(recall),
    "false/page-year": round(falsePerPageYear),
    "right verdict": `${cases.filter(isNamedRightly).length}/${caught}`,
    ...Object.fromEntries(
      Object.entries(kinds)
        .sort()
        .map(([kind, tally]) => [kind, `${tally.caught}/${tally.events}`]),
    ),
  };
}

const cases = [];
for (const folder of folders) {
  for (const item of JSON.parse(readFileSync(join(folder, "cases.json"), "utf8")))
    cases.push(await replay(folder, item));
}

console.table({
  tuning: figuresOf(cases.filter(({ slug }) => tuningSlugs.has(slug))),
  "held out": figuresOf(cases.filter(({ slug }) => !tuningSlugs.has(slug))),
  all: figuresOf(cases),
});
const modelBytes = cases.map((item) => item.modelBytes);
console.log(`stored model: median ${median(modelBytes)} bytes, largest ${Math.max(...modelBytes)} bytes`);
console.log(`largest track: ${Math.max(...cases.map((item) => item.trackBytes))} bytes`);
