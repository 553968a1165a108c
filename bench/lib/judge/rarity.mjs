// Counts how many pages in general use each term, for lib/judge/content/rarity.ts.
import { COMMONNESS_STEPS } from "../../../dist/lib/judge/content/rarity.js";
import { grammarOfPage, sketchOf } from "../../../dist/lib/judge/content/sketch.js";
import { readPage } from "../../../dist/lib/page/read.js";
import { groupBy } from "../../../dist/lib/ports/many.js";
import { range } from "../../../dist/lib/stats/descriptive.js";
import { labelledPages } from "../data.mjs";

const PACKS = ["pages.br", "wild.br", "topic.br"];
const GENERAL_LABELS = ["ok", "other"];
/** A term of fewer pages says what those were about, rather than what is common. */
const FEWEST_PAGES = 4;
/** Added to each language's count of pages, so that a language with few pages has no very common terms. */
const EXTRA_PAGES = 10;
/** A term that this share of pages uses is as rare as any. */
const RAREST_SHARE = 0.003;

/** None of these pages has a history, so the table knows nothing of the pages that the judge is scored on. */
export async function rarityTable(dataDir) {
  const pages = [];
  for (const { label, body, charset = "utf-8" } of PACKS.flatMap((name) => labelledPages(dataDir, name))) {
    if (!GENERAL_LABELS.includes(label)) continue;
    const page = await readPage(body, { url: "https://example.org/", contentType: `text/html; charset=${charset}` });
    const language = grammarOfPage(page);
    const { prose, labels } = sketchOf(page, { language, terse: false });
    pages.push({ language, keys: [...new Set([...prose.keys, ...labels.keys])] });
  }
  const steps = new Map();
  for (const some of groupBy(pages, ({ language }) => language).values()) {
    const uses = groupBy(
      some.flatMap(({ keys }) => keys),
      (key) => key,
    );
    for (const [key, { length }] of uses) {
      const rarity = Math.log(length / (some.length + EXTRA_PAGES)) / Math.log(RAREST_SHARE);
      const step = length < FEWEST_PAGES ? 0 : Math.round(COMMONNESS_STEPS * (1 - rarity));
      if (step > (steps.get(key) ?? 0)) steps.set(key, step);
    }
  }
  const byStep = groupBy([...steps.keys()], (key) => steps.get(key));
  return range(COMMONNESS_STEPS).map((step) =>
    (byStep.get(step) ?? []).sort((a, b) => a - b).map((key, at, keys) => key - (keys[at - 1] ?? 0)),
  );
}
