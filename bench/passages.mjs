// How well are passages dated from a history? docs/curators/passage-dates.md explains the method.
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { parseArgs } from "node:util";
import { observeDates } from "../dist/lib/features/passages/observed.js";
import { passagesOf } from "../dist/lib/features/passages/passage.js";
import { readPage } from "../dist/lib/page/read.js";
import { DAY_MS } from "../dist/lib/ports/clock.js";
import { mean, range } from "../dist/lib/stats/descriptive.js";
import { randomBelow, seededRandom } from "../dist/lib/stats/random.js";
import { DATA_OPTION, histories } from "./lib/data.mjs";

const { values: options } = parseArgs({
  options: { ...DATA_OPTION, cache: { type: "string" }, verbose: { type: "boolean" } },
});
const random = seededRandom(1);
const percent = (share) => `${(100 * share).toFixed(1)}%`;

/** One word in twelve, and at least one, is dropped, misspelt or given a neighbour. */
function lightlyEdited(text) {
  const parts = text.split(" ").length > 3 ? text.split(/(?<= )/) : text.match(/.{1,2}/gsu);
  for (let edits = Math.ceil(parts.length / 12); edits > 0; edits--) {
    const at = randomBelow(parts.length, random);
    parts[at] = ["", `x${parts[at]}`, `indeed ${parts[at]}`][randomBelow(3, random)];
  }
  return parts.join("");
}

const piecesOf = (text) => (text.split(" ").length > 3 ? text.split(" ") : [...text]);

/** Whether a quarter of the words or fewer must be changed (Levenshtein), which is not how the product matches. */
function isRewording(text, other) {
  const [a, b] = [piecesOf(text), piecesOf(other)];
  const allowed = Math.max(a.length, b.length) / 4;
  if (Math.abs(a.length - b.length) > allowed) return false;
  let costs = range(b.length + 1);
  for (const [i, word] of a.entries()) {
    const next = [i + 1];
    for (const [j, theirs] of b.entries())
      next.push(Math.min(next[j] + 1, costs[j + 1] + 1, costs[j] + Number(word !== theirs)));
    costs = next;
    if (Math.min(...costs) > allowed) return false;
  }
  return costs.at(-1) <= allowed;
}

/** For a text, the first day of those very words, and the first day of the passage once its real rewordings are followed. */
function truthIn(versions) {
  const textsOfDay = versions.map(({ page }) => new Set(page.blocks.map(({ text }) => text)));
  const firstDayOf = (text) => textsOfDay.findIndex((texts) => texts.has(text));
  return (text) => {
    let day = firstDayOf(text);
    while (day > 0) {
      const next = textsOfDay[day];
      const former = [...textsOfDay[day - 1]].find((other) => !next.has(other) && isRewording(text, other));
      if (former === undefined) break;
      day = firstDayOf(former);
    }
    return { wordedMs: versions[firstDayOf(text)].timeMs, trueMs: versions[day].timeMs };
  };
}

/** Dates the page a day after its history ends, with a third of its passages edited. */
async function observedOutcomes({ slug, versions }) {
  const truthOf = truthIn(versions);
  const last = versions.at(-1);
  // A text that the page repeats counts once, or one line that stands 399 times on one page would be a seventh of the test.
  const counted = new Set(new Map(passagesOf(last.page).map(({ text, block }) => [text, block])).values());
  const editable = new Set([...counted].filter(() => random() < 1 / 3));
  const blocks = last.page.blocks.map((block, at) =>
    editable.has(at) ? { ...block, text: lightlyEdited(block.text) } : block,
  );
  const dated = await observeDates({ timeMs: last.timeMs + DAY_MS, page: { blocks } }, versions.toReversed());
  return dated
    .filter(({ block }) => counted.has(block))
    .map(({ block, firstSeen, text }) => {
      const { trueMs, wordedMs } = truthOf(last.page.blocks[block].text);
      const errorDays = (Date.parse(firstSeen) - trueMs) / DAY_MS;
      if (errorDays !== 0 && options.verbose) console.log(`${slug} ${errorDays} days: ${text.slice(0, 110)}`);
      return {
        right: errorDays === 0,
        worded: Date.parse(firstSeen) === wordedMs,
        edited: editable.has(block),
        added: trueMs > versions[0].timeMs,
      };
    });
}

/** In each of 200 versions of a page of 2,000 real passages, 20 are new and 20 are reworded. */
async function secondsForLongPage(texts) {
  let blocks = texts.slice(0, 2000).map((text) => ({ text }));
  const versions = range(200).map((day) => {
    blocks = [...blocks];
    for (const nth of range(20)) {
      blocks[randomBelow(2000, random)] = { text: texts[2000 + day * 20 + nth] };
      const at = randomBelow(2000, random);
      blocks[at] = { text: lightlyEdited(blocks[at].text) };
    }
    return { timeMs: day * DAY_MS, json: JSON.stringify({ blocks }) };
  });
  function* newestFirst() {
    for (const { timeMs, json } of versions.toReversed()) yield { timeMs, page: JSON.parse(json) };
  }
  const [started, copies] = [process.cpuUsage(), newestFirst()];
  await observeDates(copies.next().value, copies);
  const { user, system } = process.cpuUsage(started);
  return (user + system) / 1e6;
}

/** Each history as `{ slug, versions }`, with a version a day. Reading takes minutes, so `cacheDir` keeps the blocks. */
async function* readVersions(dataDir, cacheDir) {
  for (const { slug, start, bodies, versionOfDay } of histories(dataDir)) {
    const file = cacheDir && `${cacheDir}/${slug}.blocks.json`;
    const pages = file && existsSync(file) ? JSON.parse(readFileSync(file, "utf8")) : [];
    if (pages.length === 0) {
      for (const body of bodies) {
        const { blocks } = await readPage(body, {
          url: "https://example.org/",
          contentType: "text/html; charset=utf-8",
        });
        pages.push({ blocks });
      }
      if (file) writeFileSync(file, JSON.stringify(pages));
    }
    const versions = versionOfDay.map((index, day) => ({
      timeMs: Date.parse(start) + day * DAY_MS,
      page: pages[index],
    }));
    yield { slug, versions };
  }
}

const [observed, texts] = [[], new Set()];
for await (const history of readVersions(options.data, options.cache)) {
  observed.push(...(await observedOutcomes(history)));
  for (const { page } of history.versions)
    for (const { text } of passagesOf(page)) if (texts.size < 6000) texts.add(text);
}

const rightAmong = (outcomes) => mean(outcomes.map(({ right }) => Number(right)));
for (const part of ["edited", "added"]) {
  const outcomes = observed.filter((outcome) => outcome[part]);
  console.log(`Observed, the ${outcomes.length} ${part} passages: ${percent(rightAmong(outcomes))} right`);
}
console.log(
  `Observed, if every real rewording made a new passage: ${percent(mean(observed.map(({ worded }) => Number(worded))))} right`,
);
const seconds = await secondsForLongPage([...texts]);
console.log(`2,000 passages in 200 versions: ${seconds.toFixed(1)} s of CPU`);
console.log(`Observed, all ${observed.length} passages: ${percent(rightAmong(observed))} right`);
process.exitCode = rightAmong(observed) >= 0.95 && seconds < 10 ? 0 : 1;
