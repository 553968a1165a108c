// Turns real histories into passages of known age, as the timestamping pipeline of Zhao and Hauff (2016) does.
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { histories } from "../../bench/lib/data.mjs";
import { featuresOf } from "../../dist/lib/features/passages/features.js";
import { observeDates } from "../../dist/lib/features/passages/observed.js";
import { readPage } from "../../dist/lib/page/read.js";
import { DAY_MS } from "../../dist/lib/ports/clock.js";

/** A passage that is in a history's first copy may be of any age. Visits come late enough for it to be in the last period. */
export const OLDEST_LIMIT_DAYS = 90;
const VISIT_EVERY_DAYS = 11;

/** Each history as `{ slug, site, versions }`, with a version a day. Reading takes minutes, so `cacheDir` keeps the blocks. */
export async function* readVersions(dataDir, cacheDir) {
  for (const { slug, site, start, bodies, versionOfDay } of histories(dataDir)) {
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
    yield { slug, site, versions };
  }
}

/** Several visits to one page, each `{ site, rows, agesDays }` with an entry for every passage. */
export async function visitsOf({ site, versions }) {
  const visits = [];
  for (let day = OLDEST_LIMIT_DAYS + 1; day < versions.length; day += VISIT_EVERY_DAYS) {
    const { timeMs, page } = versions[day];
    const dated = await observeDates(versions[day], versions.slice(0, day).reverse());
    const agesDays = dated.map(({ firstSeen }) => (timeMs - Date.parse(firstSeen)) / DAY_MS);
    if (dated.length > 0) visits.push({ site, rows: featuresOf(page, dated, timeMs), agesDays });
  }
  return visits;
}
