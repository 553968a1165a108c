// Cases for the second look. The pages are real, but no crawl holds their children, so each sampled link is answered
// by another real page of a fitting kind.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { assess } from "../../dist/lib/judge/condition/assess.js";
import { neighbourhoodFeatures, sampleLinks } from "../../dist/lib/judge/condition/neighbourhood.js";
import { hostOf } from "../../dist/lib/page/address.js";
import { groupBy } from "../../dist/lib/ports/many.js";
import { range } from "../../dist/lib/stats/descriptive.js";
import { randomBelow, seededRandom } from "../../dist/lib/stats/random.js";
import { trainForest } from "../../scripts/lib/forest-training.mjs";
import { conditionPages, crawledPages } from "./labelled-pages.mjs";

const CASES_PER_PAGE = 2;
/** Of an honest page's links: rotten, or leading to a domain that spammers have since taken. */
const ROT = { broken: 0.15, spam: 0.03 };
/** Of planted links, those that lead to spam. The rest lead to ordinary sites that bought them. */
const PLANTED_SPAM = 0.6;

export async function deceivingCases(dataDir) {
  const random = seededRandom(1);
  const pick = (items) => items[randomBelow(items.length, random)];
  const [labelled, crawled] = [await conditionPages(dataDir), await crawledPages(dataDir)];
  const spam = labelled.filter(({ label }) => label === "spam");
  const unrelated = labelled.filter(({ label }) => label === "ok");
  const phrases = JSON.parse(readFileSync(join(dataDir, "spam.json"), "utf8")).flatMap((kind) => kind.phrases);
  const sites = groupBy(crawled, ({ site }) => site);

  function childAt(url, base) {
    const luck = random();
    if (luck < ROT.broken) return { url, condition: "not-found" };
    let source;
    if (hostOf(url).startsWith("planted")) source = pick(random() < PLANTED_SPAM ? spam : unrelated);
    else if (hostOf(url) === hostOf(base.id)) source = pick(sites.get(base.site).filter((one) => one !== base));
    else source = pick(luck < ROT.broken + ROT.spam ? spam : crawled);
    return { url, condition: assess(source.exchange, source.page).condition, page: source.page };
  }

  function caseOf(base, deceiving) {
    const planted = range(deceiving ? 2 + randomBelow(8, random) : 0).map((i) => ({
      url: `https://planted${i}.example/`,
      text: pick(phrases),
    }));
    const page = { ...base.page, links: [...base.page.links, ...planted] };
    const children = sampleLinks(base.id, page).map((url) => childAt(url, base));
    const features = neighbourhoodFeatures(base.id, page, children);
    return { exchange: base.exchange, page, children, features, deceiving, fold: base.fold };
  }

  const bases = crawled.filter(({ site }) => sites.get(site).length > 1);
  return bases.flatMap((base) => range(CASES_PER_PAGE).flatMap(() => [caseOf(base, false), caseOf(base, true)]));
}

export const forestFrom = (cases) =>
  trainForest(
    cases.map(({ features }) => features),
    cases.map(({ deceiving }) => Number(deceiving)),
    { trees: 30, maxDepth: 6, minLeaf: 8, seed: 1 },
  );
