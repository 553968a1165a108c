// Is a moved page found again among the rest, and is nothing offered with confidence when it is gone?
// The pages are real. The sites around them and the search engine are simulated: docs/curators/replacements.md says how.
import { parseArgs } from "node:util";
import { contentOf, countsOf } from "../dist/lib/features/archives/content.js";
import { findReplacements } from "../dist/lib/features/replacements/find.js";
import { restorationError } from "../dist/lib/features/replacements/restoration.js";
import { assess } from "../dist/lib/judge/condition/assess.js";
import { hostOf, normalizeUrl } from "../dist/lib/page/address.js";
import { readPage } from "../dist/lib/page/read.js";
import { textOf } from "../dist/lib/page/text.js";
import { words } from "../dist/lib/page/tokens.js";
import { chunks } from "../dist/lib/ports/many.js";
import { mean, sum } from "../dist/lib/stats/descriptive.js";
import { randomBelow, seededRandom, shuffled } from "../dist/lib/stats/random.js";
import { DATA_OPTION, labelledPages } from "./lib/data.mjs";

const { values: options } = parseArgs({
  options: {
    ...DATA_OPTION,
    trials: { type: "string", default: "120" },
    seed: { type: "string", default: "1" },
    verbose: { type: "boolean" },
  },
});
const random = seededRandom(Number(options.seed));
const pick = (items) => items[randomBelow(items.length, random)];
const SITE_PAGES = 100;
const SEARCH = "https://search.test";

function entryOf(url, page) {
  const text = words(`${page.title}\n${textOf(page)}`);
  return { url, page, counts: countsOf(text), length: text.length };
}

/** Every healthy page, once: a second capture of the same text would be no wrong answer. */
async function readWorld() {
  const stored = ["topic.br", "pages.br"]
    .flatMap((name) => labelledPages(options.data, name))
    .filter(({ url, label }) => url || label === "ok");
  const byText = new Map();
  for (const [index, { url: given, body, charset, label }] of stored.entries()) {
    const url = normalizeUrl(given ?? "") ?? `https://site${index}.example/resources/page`;
    const page = await readPage(body, { url, contentType: charset ? `text/html; charset=${charset}` : "text/html" });
    const content = contentOf(page);
    if (assess({ url, finalUrl: url, status: 200 }, page).condition === "ok")
      byText.set(content.blocks.join(), { ...entryOf(url, page), content, label });
  }
  return [...byText.values()];
}

/** One word in twenty is replaced and one block in ten dropped. Half get another site's menus, and a quarter a longer title. */
function lightlyEdited(page, other) {
  const vocabulary = [...other.counts.keys()];
  const reworded = page.blocks.map((block) => ({
    ...block,
    text: block.text.replace(/\S+/g, (word) => (word.length < 30 && random() < 0.05 ? pick(vocabulary) : word)),
    hidden: block.hidden || random() < 0.1,
  }));
  const isMenu = ({ region }) => region !== "main";
  const blocks =
    random() < 0.5
      ? [
          ...reworded.map((block) => (isMenu(block) ? { ...block, hidden: true } : block)),
          ...other.page.blocks.filter(isMenu),
        ]
      : reworded;
  return { ...page, blocks, title: random() < 0.25 ? `${page.title} | Archive` : page.title };
}

const slugFrom = (title) => encodeURIComponent(words(title).slice(0, 8).join("-"));
const listOf = (title, links) => ({
  kind: "html",
  title,
  blocks: links.map(({ text }) => ({ text: text || "Untitled", tag: "li", region: "main" })),
  links: links.map((link, block) => ({ ...link, block })),
  markup: { tags: {}, meta: {}, embeds: [] },
});

/**
 * The lost page's host after a redesign: its real pages, others to make a hundred, and perhaps the moved page. The home
 * page leads to five lists. Half the sites have a sitemap. Addresses keep their last part, follow the title, or are numbers.
 */
function redesignedSite(lost, world, moved) {
  const { origin } = new URL(lost.url);
  const others = shuffled(world, random).filter((entry) => entry !== lost);
  const isOwn = ({ url }) => hostOf(url) === hostOf(lost.url);
  const entries = [
    ...(moved ? [{ ...lost, page: moved }] : []),
    ...others.filter(isOwn),
    ...others.filter((entry) => !isOwn(entry)),
  ];
  const nameOf = pick([({ url }) => url.split(/[/?]/).findLast(Boolean), ({ page }) => slugFrom(page.title), () => ""]);
  const placed = shuffled(entries.slice(0, SITE_PAGES), random).map((entry, id) => ({
    url: normalizeUrl(`${origin}/content/${7000 + id}/${nameOf(entry)}`),
    page: entry.page,
  }));
  const lists = chunks(placed, SITE_PAGES / 5).map((part, nth) => ({
    url: `${origin}/section-${"abcde"[nth]}/`,
    page: listOf(
      "Articles",
      part.map(({ url, page }) => ({ url, text: page.title })),
    ),
  }));
  const home = {
    url: `${origin}/`,
    page: listOf(
      "Home",
      lists.map(({ url }, nth) => ({ url, text: `Articles, part ${"abcde"[nth]}` })),
    ),
  };
  const locations = placed.map(({ url }) => `<url><loc>${url.replaceAll("&", "&amp;")}</loc></url>`).join("");
  const body = Buffer.from(`<urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">${locations}</urlset>`);
  return [home, ...lists, ...placed, ...(random() < 0.5 ? [{ url: `${origin}/sitemap.xml`, body }] : [])];
}

/** BM25, blind to quotation marks. */
function searchIn(indexed, query) {
  const meanLength = mean(indexed.map(({ length }) => length));
  const rarity = words(query).map((word) => [
    word,
    Math.log(indexed.length / (0.5 + indexed.filter(({ counts }) => counts.has(word)).length)),
  ]);
  const scoreOf = ({ counts, length }) =>
    sum(
      rarity.map(
        ([word, idf]) =>
          (idf * (counts.get(word) ?? 0)) / ((counts.get(word) ?? 0) + 1.2 * (0.25 + (0.75 * length) / meanLength)),
      ),
    );
  return indexed
    .map((entry) => ({ url: entry.url, score: scoreOf(entry) }))
    .filter(({ score }) => score > 0)
    .sort((a, b) => b.score - a.score);
}

function webOf(served, indexed) {
  const byUrl = new Map(served.map((entry) => [entry.url, entry]));
  return {
    settings: { services: { searxngUrl: indexed && SEARCH } },
    async visit({ url }) {
      const { page, body } = byUrl.get(url) ?? {};
      return { outcome: "visited", exchange: { url, finalUrl: url, status: page || body ? 200 : 404 }, page, body };
    },
    async call({ url }) {
      const results = searchIn(indexed, new URL(url).searchParams.get("q")).slice(0, 10);
      return { status: 200, body: Buffer.from(JSON.stringify({ results })) };
    },
  };
}

/** News is syndicated, so some pages are not truly gone when they are taken away: the same headline stands on another host. */
function isReprint(lost, offer) {
  const headlineOf = (title) => title.toLowerCase().split(/ [|–-] /)[0];
  return hostOf(lost.url) !== hostOf(offer.url) && headlineOf(lost.page.title) === headlineOf(offer.title);
}

async function trial(lost, world) {
  const rest = world.filter((entry) => entry !== lost && entry.url !== lost.url);
  const siblings = shuffled(
    rest.filter(({ label }) => label === lost.label),
    random,
  ).slice(0, 20);
  const moved = lightlyEdited(lost.page, pick(rest));
  const elsewhere = entryOf("https://new-home.example/item", moved);
  async function offers(served, indexed, copy = { page: lost.page, finalUrl: lost.url }) {
    const web = webOf(
      served.filter(({ url }) => url !== lost.url),
      indexed,
    );
    const { replacements } = await findReplacements(
      { web, clock: { nowMs: () => 0 } },
      { url: lost.url, title: lost.page.title, copy, siblings },
    );
    return replacements.map((offer) => ({ ...offer, page: served.findLast(({ url }) => url === offer.url).page }));
  }
  const [[onSite], [bySearch], [gone], substitutes] = [
    await offers([...rest, ...redesignedSite(lost, world, moved)]),
    await offers([...rest, elsewhere], [...rest, elsewhere]),
    await offers([...rest, ...redesignedSite(lost, world)], rest),
    await offers(rest, rest, null),
  ];
  const errorWith = (page) =>
    page &&
    restorationError([
      { before: lost.content.counts, after: contentOf(page).counts },
      ...siblings.map(({ content }) => ({ before: content.counts })),
    ]);
  const chosenBy = (words) => substitutes.find(({ reasons }) => reasons.join().includes(words))?.page;
  const outcome = {
    onSite: onSite?.page === moved,
    bySearch: bySearch?.page === moved,
    confident: bySearch?.page === moved && bySearch.kind === "same",
    reprint: gone?.kind === "same" && isReprint(lost, gone),
    falselyConfident: gone?.kind === "same" && !isReprint(lost, gone),
    errors: {
      moved: errorWith(moved),
      "top-ranked": errorWith(chosenBy("ranks first")),
      "top-similar": errorWith(chosenBy("agree most")),
      random: errorWith(pick(rest).page),
    },
  };
  const tell = (what, offer) =>
    console.log(
      `${what}: ${lost.url} "${lost.page.title}"\n  -> ${offer?.url} "${offer?.title}" ${offer?.resemblance}`,
    );
  if (options.verbose && !outcome.onSite) tell("missed on its site", onSite);
  if (options.verbose && !outcome.bySearch) tell("missed by search", bySearch);
  if (options.verbose && outcome.falselyConfident) tell("gone", gone);
  return outcome;
}

const world = await readWorld();
const outcomes = [];
for (const lost of shuffled(world, random).slice(0, Number(options.trials))) outcomes.push(await trial(lost, world));
const shareOf = (name) => mean(outcomes.map((outcome) => Number(outcome[name])));
const percent = (name) => `${(100 * shareOf(name)).toFixed(1)}%`;
const errors = Object.keys(outcomes[0].errors).map(
  (name) => `${name} ${mean(outcomes.flatMap(({ errors }) => errors[name] ?? [])).toFixed(4)}`,
);
console.log(`${outcomes.length} lost pages among ${world.length}. Restoration error: ${errors.join(", ")}`);
console.log(`Moved within its site, with no search service: first in ${percent("onSite")}`);
console.log(
  `Moved to another site, with search: first in ${percent("bySearch")}, and called the same page in ${percent("confident")}`,
);
console.log(
  `Gone: a reprint is called the same page in ${percent("reprint")}, and any other page in ${percent("falselyConfident")}`,
);
process.exitCode = Math.min(shareOf("onSite"), shareOf("bySearch")) >= 0.9 && shareOf("falselyConfident") === 0 ? 0 : 1;
