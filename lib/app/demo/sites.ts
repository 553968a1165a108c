// The made-up web that the demonstration watches: what each address answers, so many days before today.
import { hashOf } from "../../page/tokens.ts";
import { capitalized, passage, SUBJECTS, type Subject } from "./prose.ts";

export const HISTORY_DAYS = 120;

export type Answer = Readonly<{ status?: number; location?: string; html?: string }>;

type Habit = Readonly<{ everyDays: number; kind: "news" | "guide" }>;
const DAILY: Habit = { kind: "news", everyDays: 1 };
const WEEKLY: Habit = { kind: "news", everyDays: 7 };
const TENDED: Habit = { kind: "guide", everyDays: 17 };
const FIXED: Habit = { kind: "guide", everyDays: 1000 };

/** What befalls a page. It is given what the page would have said, on any day and about any subject. */
type Scenario = (usual: (daysAgo: number, subject?: Subject) => string, daysAgo: number) => Answer | undefined;

const document = (title: string, body: string): string =>
  `<!doctype html><html lang="en"><head><meta charset="utf-8"><title>${title}</title></head><body>${body}</body></html>`;

const MISSING: Answer = { status: 404, html: document("Not found", "<h1>Not found</h1>") };
const PARKING = document(
  "This domain is for sale",
  "<h1>This domain is for sale</h1><p>Buy this domain. The owner is offering it for sale: make an offer today.</p><p>Related searches: insurance, cheap flights, web hosting.</p>",
);
const WARES = [
  "online casino bonus",
  "cheap loans today",
  "buy followers",
  "best betting odds",
  "discount pills",
  "free spins",
];
const INJECTED = `<div style="display:none">${[...WARES, ...WARES].map((words, i) => `<a href="https://offers-${i % 3}.example/${i}">${words}</a>`).join(" ")}</div>`;

const since =
  (days: number, fate: Scenario): Scenario =>
  (usual, daysAgo) =>
    daysAgo <= days ? fate(usual, daysAgo) : undefined;
const gone = (days: number): Scenario => since(days, () => MISSING);
const parked = (days: number): Scenario => since(days, () => ({ html: PARKING }));
const injected = (days: number): Scenario =>
  since(days, (usual, daysAgo) => ({ html: usual(daysAgo).replace("</body>", `${INJECTED}$&`) }));
const sold = (days: number): Scenario => since(days, (usual, daysAgo) => ({ html: usual(daysAgo, SUBJECTS.motors) }));
const frozen = (days: number): Scenario => since(days, (usual) => ({ html: usual(days) }));
const emptied = (days: number): Scenario =>
  since(days, (usual, daysAgo) => ({ html: usual(daysAgo).replace(/<section>.*<\/section>/, "") }));
const moved = (days: number, location: string): Scenario => since(days, () => ({ status: 301, location }));
const downFor =
  (days: number, until: number): Scenario =>
  (_, daysAgo) =>
    daysAgo <= days && daysAgo > until ? { status: 503, html: "Service unavailable" } : undefined;
const blocking: Scenario = () => ({ status: 403, html: document("Forbidden", "<h1>Forbidden</h1>") });

export type DemoPage = Readonly<{ url: string; title: string; habit: Habit; fate?: Scenario; unlisted?: boolean }>;
export type DemoCollection = Readonly<{
  name: string;
  description: string;
  subject: Subject;
  pages: readonly DemoPage[];
}>;

const page = (address: string, title: string, habit: Habit, fate?: Scenario): DemoPage => ({
  url: `https://${address}`,
  title,
  habit,
  fate,
});

/** It is on the web, but not in the collection. */
const unlisted = (address: string, title: string, habit: Habit): DemoPage => ({
  ...page(address, title, habit),
  unlisted: true,
});

export const DEMO_COLLECTIONS: readonly DemoCollection[] = [
  {
    name: "Local history guide",
    description: "A made-up subject guide, with generated pages and history.",
    subject: SUBJECTS.history,
    pages: [
      page("record-office.example/news", "Record office news", DAILY),
      page("record-office.example/guides/parish-registers", "Searching parish registers", TENDED),
      page("record-office.example/guides/wills", "Wills and probate", FIXED),
      page("record-office.example/guides/maps", "Tithe and enclosure maps", TENDED, downFor(64, 59)),
      page("canal-society.example/archive", "The canal company archive", FIXED, parked(6)),
      page("mining-heritage.example/villages", "Life in the mining villages", TENDED, injected(3)),
      page("old-harbour.example/ledgers", "Shipping ledgers of the old harbour", TENDED, sold(9)),
      page("history-daily.example/", "History today and every day", DAILY, frozen(16)),
      page("county-museum.example/collections/photographs", "Glass plate photographs", FIXED, gone(5)),
      page("county-museum.example/collections/directories", "Trade directories", FIXED, gone(5)),
      page("county-museum.example/collections/schools", "School log books", TENDED, gone(5)),
      // The museum has rebuilt its site without redirects, and dropped the log books.
      unlisted("county-museum.example/explore/glass-plate-photographs", "Glass plate photographs", FIXED),
      unlisted("county-museum.example/explore/trade-directories", "Trade directories", FIXED),
      unlisted("county-museum.example/explore/muster-lists", "Muster lists", FIXED),
      page("county-museum.example/whats-on", "Talks and exhibitions", WEEKLY),
      page("family-history.example/census", "Reading the census returns", TENDED, moved(30, "/research/census")),
      unlisted("family-history.example/research/census", "Reading the census returns", TENDED),
      page("family-history.example/newsletter", "Family history newsletter", WEEKLY),
      page("journals.example/local-history/41", "Journal of Local History, volume 41", FIXED, blocking),
      page("journals.example/local-history/42", "Journal of Local History, volume 42", FIXED, blocking),
      page("cathedral-library.example/manuscripts", "Cathedral manuscripts", FIXED),
      page("fen-parishes.example/court-rolls", "Court rolls of the fen parishes", TENDED),
    ],
  },
  {
    name: "Rivers and coasts",
    description: "A made-up list of data sources, with generated pages and history.",
    subject: SUBJECTS.water,
    pages: [
      page("river-levels.example/bulletin", "Daily river bulletin", DAILY),
      page("river-levels.example/gauges", "About the river gauges", FIXED),
      page("flood-atlas.example/maps", "Flood maps", TENDED, emptied(4)),
      page("flood-atlas.example/methods", "How the flood maps are made", FIXED),
      page("tide-watch.example/reports", "Weekly tide reports", WEEKLY, downFor(33, 30)),
      page("wetland-trust.example/surveys", "Salt marsh surveys", TENDED),
      page("wetland-trust.example/blog", "Notes from the wetlands", WEEKLY),
      page("drought-portal.example/indices", "Drought indices", TENDED, gone(21)),
      page("groundwater.example/levels", "Groundwater levels", TENDED),
    ],
  },
];

const MENU = { Home: "/", "About us": "/about", Contact: "/contact" };
const DEALER_MENU = { "Used cars": "/cars", Servicing: "/servicing", Finance: "/finance" };

/** A news page gains a story with each edition. A guide has one of its sections rewritten. */
function pageOn({ url, title, habit }: DemoPage, subject: Subject, daysAgo: number): string {
  const seed = hashOf(title) >>> 8;
  const edition = Math.floor((HISTORY_DAYS - daysAgo + (seed % Math.min(habit.everyDays, 30))) / habit.everyDays);
  const numberAt = (place: number): number =>
    habit.kind === "news" ? edition - place : place + 10 * Math.ceil(Math.max(0, edition - place) / 8);
  const sections = Array.from({ length: 8 }, (_, place) => {
    const { headline, text } = passage(subject, seed + numberAt(place));
    return `<section><h2>${headline}</h2><p>${text}</p></section>`;
  });
  // The buyer of a domain brings a name and a menu of their own.
  const isSold = subject === SUBJECTS.motors;
  const heading = isSold ? "Quayside Motors" : title;
  const site = isSold ? heading : capitalized(new URL(url).hostname.replace(".example", "").replace("-", " "));
  const menu = Object.entries(isSold ? DEALER_MENU : MENU)
    .map(([label, path]) => `<a href="${path}">${label}</a>`)
    .join(" ");
  return document(
    heading,
    `<nav>${menu}</nav><main><h1>${heading}</h1>${sections.join("")}</main><footer>${site}: a generated page.</footer>`,
  );
}

function sitemapOf(origin: string, daysAgo: number): Answer {
  const entries = DEMO_COLLECTIONS.flatMap(({ pages }) => pages)
    .filter(({ url }) => url.startsWith(`${origin}/`) && answerAt(url, daysAgo).status === undefined)
    .map(({ url }) => `<url><loc>${url}</loc></url>`);
  return {
    html: `<?xml version="1.0"?><urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">${entries.join("")}</urlset>`,
  };
}

export function answerAt(url: string, daysAgo: number): Answer {
  const { origin, pathname } = new URL(url);
  if (pathname === "/sitemap.xml") return sitemapOf(origin, daysAgo);
  for (const { pages, subject } of DEMO_COLLECTIONS) {
    const found = pages.find((each) => each.url === url);
    if (!found) continue;
    const usual = (day: number, about = subject): string => pageOn(found, about, day);
    return found.fate?.(usual, daysAgo) ?? { html: usual(daysAgo) };
  }
  return MISSING;
}
