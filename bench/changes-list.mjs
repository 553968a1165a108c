// Times a week's list of changes in a large collection, and what finding the changes costs.
// The store is built in --data and kept, so a second run on the same day only measures.
import { existsSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { openLocal } from "../dist/lib/adapters/local/open.js";
import { OPERATOR } from "../dist/lib/app/access.js";
import { callAs } from "../dist/lib/app/registry.js";
import { createConsole } from "../dist/lib/console/console.js";
import { adviser } from "../dist/lib/features/changes/adviser.js";
import { entryOf } from "../dist/lib/features/changes/compare.js";
import { contentsOf } from "../dist/lib/features/changes/contents.js";
import { byDay, editDay } from "../dist/lib/features/changes/days.js";
import { editsBetween } from "../dist/lib/features/changes/edits/find.js";
import { lastWeek } from "../dist/lib/features/changes/listing.js";
import { changeRecords } from "../dist/lib/features/changes/records.js";
import { termFinder, termsKeyOf } from "../dist/lib/features/changes/terms.js";
import { updateChanges } from "../dist/lib/features/changes/update.js";
import { DAY_MS, HOUR_MS, iso } from "../dist/lib/ports/clock.js";
import { mapLimited } from "../dist/lib/ports/many.js";
import { readSettings } from "../dist/lib/settings/settings.js";
import { range } from "../dist/lib/stats/descriptive.js";
import { updateCatalogue } from "../dist/lib/store/catalogue/update.js";
import { findCollection } from "../dist/lib/store/collections.js";
import { addLinks } from "../dist/lib/store/links.js";
import { migrate } from "../dist/lib/store/migration/migrate.js";
import { packJson } from "../dist/lib/store/packing.js";
import { visits } from "../dist/lib/store/records/visit.js";
import { storeSnapshot } from "../dist/lib/store/snapshots.js";
import { passage, SUBJECTS } from "../test/support/prose.mjs";

const { values: options } = parseArgs({
  options: {
    links: { type: "string", default: "50000" },
    share: { type: "string", default: "0.1" },
    data: { type: "string", default: join(tmpdir(), "linkdrift-changes-list") },
    cost: { type: "boolean" },
  },
});
const [LINKS, SHARE] = [Number(options.links), Number(options.share)];
const TERMS = ["flood maps", "volunteers"];
const PAGES_COMPARED = 1000;

const urlOf = (number) => `https://www.library-${number % 500}.example/guides/${number}`;

/** Eight items, each with a headline, a link and a paragraph. An edition has one new item, and has lost the oldest. */
function pageOf(number, edition, banner) {
  const items = range(8).map((at) => ({ at: edition + at, ...passage(SUBJECTS.history, number * 100 + edition + at) }));
  const texts = items.flatMap(({ at, headline, text }) => [
    `${headline}, ${number}-${at}`,
    `${text} See item ${number}-${at}.`,
  ]);
  const blocks = [...texts, ...(banner ? [banner] : [])].map((text) => ({ text, tag: "p", region: "main" }));
  const links = items.map(({ at }, place) => ({
    url: `${urlOf(number)}/${at}`,
    text: texts[2 * place],
    block: 2 * place,
  }));
  return {
    kind: "html",
    title: `Guide ${number}`,
    blocks,
    links,
    markup: { tags: {}, meta: {}, embeds: [] },
    bodyBytes: 0,
  };
}

async function open(dataDir) {
  const ports = await openLocal({ dataDir, log: { ...console, info() {} } });
  await migrate(ports);
  const home = { ...ports, settings: readSettings({}) };
  return { home, call: callAs({ home, actor: OPERATOR }) };
}

async function collectionOf({ home, call }, links) {
  const { id } = await call("createCollection", { name: "all" });
  await call("updateCollection", { id, terms: TERMS });
  const entries = range(links).map((number) => ({ url: urlOf(number), cited: urlOf(number), where: "" }));
  const added = await addLinks(home, id, entries);
  await updateCatalogue(home, id);
  return { collection: await findCollection(home.table, id), ids: added.map((link) => link.id) };
}

/** Half of a day's changes are on pages that change daily. A tenth have one site's new banner too. No visits are stored. */
async function build(opened) {
  const { collection, ids } = await collectionOf(opened, LINKS);
  const [daily, termsIn] = [Math.round(LINKS * SHARE), termFinder(TERMS, ["en"])];
  for (const day of range(7)) {
    const made = await mapLimited(range(daily), 1, async (at) => {
      const timeMs = Date.now() - (6 - day) * DAY_MS - HOUR_MS;
      const isLively = at < daily / 2;
      const number = isLively ? at : (at + (day * daily) / 2) % LINKS;
      const banner = number % 10 === 0 ? `Site ${number % 500} is closed on day ${day} for the holiday.` : undefined;
      const found = editsBetween(pageOf(number, day), pageOf(number, day + 1, banner), urlOf(number));
      const { contents, measures } = contentsOf(found, false, termsIn);
      const common = { resourceId: ids[number], surprise: (at % 30) / 10, liveliness: isLively ? 0.9 : 0.1 };
      const times = {
        dueAt: iso(timeMs),
        time: iso(timeMs),
        beforeAt: iso(timeMs - DAY_MS),
        beforeTime: iso(timeMs - DAY_MS),
      };
      const change = { ...common, ...times, url: urlOf(number), languages: ["en"], bytes: await packJson(contents) };
      return { row: changeRecords.toRow(change), entry: entryOf(change, measures) };
    });
    await opened.home.table.putMany(made.map(({ row }) => row));
    for (const [date, entries] of byDay(made.map(({ entry }) => entry)))
      await editDay(opened.home, { collectionId: collection.id, day: date }, (known) => ({
        entries: [...known.entries, ...entries],
        termsKey: termsKeyOf(TERMS),
      }));
  }
}

async function timed(work) {
  const [startMs, before] = [performance.now(), process.cpuUsage()];
  await work();
  const { user, system } = process.cpuUsage(before);
  return { ms: Math.round(performance.now() - startMs), "CPU ms": Math.round((user + system) / 1000) };
}

async function timeLists({ home, call }) {
  const screens = createConsole({ home, clientOf: () => "bench" });
  const { pathname } = new URL((await call("createSignInLink", {})).url, "http://localhost");
  const entered = await screens.request(pathname, { method: "POST", headers: { "Sec-Fetch-Site": "same-origin" } });
  const headers = { Cookie: entered.headers.get("Set-Cookie").split(";")[0] };
  async function show(query = "") {
    const text = await (await screens.request(`/collections/all/changes${query}`, { headers })).text();
    if (!text.includes("<del>") || text.includes("not yet whole")) throw new Error("The screen lacks the list.");
  }
  const table = { "the screen, first in its process": await timed(show), again: await timed(show) };
  const { items, total } = await call("listChangeGroups", { id: "all", limit: 1 });
  table["a mark, and the screen after it"] = await timed(async () => {
    await call("markChanges", { id: "all", ids: [items[0].id], seen: !items[0].seen });
    await show();
  });
  const collectionId = (await call("getCollection", { id: "all" })).id;
  await editDay(home, { collectionId, day: items[0].time.slice(0, 10) }, ({ rankedAs: _, ...contents }) => contents);
  table["the screen after more changes"] = await timed(show);
  table["a search"] = await timed(() => show("?q=library-7"));
  console.table(table);
  console.log(`${total} rows for ${LINKS} links; ${Math.round(process.resourceUsage().maxRSS / 1024)} MB at most.`);
}

/** What a changed page adds to a visit, and to the sweep after it. */
async function timeComparing(opened) {
  const { home } = opened;
  const { collection, ids } = await collectionOf(opened, PAGES_COMPARED);
  const latest = await mapLimited([...ids.entries()], 16, async ([number, resourceId]) => {
    const all = range(10).map((day) => {
      const [time, url] = [iso(Date.now() - (9 - day) * DAY_MS), urlOf(number)];
      const judged = { condition: "ok", reasons: [] };
      const seen = { exchange: { url, finalUrl: url }, assessment: judged, judged, archive: "bench" };
      return { resourceId, dueAt: time, time, lens: "", fingerprint: day < 9 ? "old" : "new", ...seen };
    });
    await home.table.putMany(all.map(visits.toRow));
    for (const edition of [0, 1]) await storeSnapshot(home.blobs, all[8 + edition], pageOf(number, edition));
    return all[9];
  });
  const stateOf = ({ resourceId: id }) => ({
    link: { id, collectionId: collection.id },
    head: { revision: 1, track: { good: "old" } },
  });
  console.table({
    [`noting ${PAGES_COMPARED} changed pages`]: await timed(() =>
      mapLimited(latest, 32, (visit) => adviser.afterVerdict(home, stateOf(visit), visit)),
    ),
    "comparing them": await timed(() =>
      updateChanges(home, collection, lastWeek(Date.now()), { deadlineMs: Infinity }),
    ),
  });
  const { total } = await opened.call("listChangeGroups", { id: "all", limit: 1 });
  if (total < PAGES_COMPARED) throw new Error(`Only ${total} changes were found.`);
}

const dataDir = options.cost ? mkdtempSync(join(tmpdir(), "changes-cost-")) : options.data;
const isBuilt = !options.cost && existsSync(dataDir);
const opened = await open(dataDir);
await (options.cost ? timeComparing : isBuilt ? timeLists : build)(opened);
await opened.home.close();
if (options.cost) rmSync(dataDir, { recursive: true });
else if (!isBuilt) console.log("The store is built. Run this again to measure.");
