// The made-up web that the demonstration watches: what each address answers, so many days before today.
import { hashOf } from "../../page/tokens.ts";
import { range } from "../../stats/descriptive.ts";
import { LOCAL_HISTORY } from "./local-history.ts";
import { NEIGHBOURS } from "./neighbours.ts";
import { storyOf } from "./news.ts";
import { type Answer, type DemoPage, document, MISSING, sectionsOf } from "./page.ts";
import { RIVERS } from "./rivers.ts";

export const HISTORY_DAYS = 90;

export const DEMO_COLLECTIONS = {
  history: {
    name: "Local history guide",
    description: "What our guides and catalogue recommend to local and family historians.",
    pages: LOCAL_HISTORY,
  },
  rivers: {
    name: "Rivers and coasts",
    description: "Sources of data for the geography department's field courses.",
    pages: RIVERS,
  },
} as const;

export const urlOf = ({ address }: Pick<DemoPage, "address">): string => `https://${address}`;

const PAGES = new Map([...LOCAL_HISTORY, ...RIVERS, ...NEIGHBOURS].map((page) => [urlOf(page), page]));
const STORIES_SHOWN = 8;
const MENU = '<nav><a href="/">Home</a> <a href="/about">About us</a> <a href="/contact">Contact</a></nav>';

/** One site has put the same notice on all of its pages. */
const NOTICE = {
  site: "record-office.example",
  daysAgo: 2,
  html: '<div class="notice">From next month the search room will also open on Saturday mornings.</div>',
};

function newsOn({ title, news }: DemoPage, daysAgo: number): string {
  if (!news) return "";
  const seed = hashOf(title) >>> 8;
  const edition = Math.floor((HISTORY_DAYS - daysAgo + (seed % news.everyDays)) / news.everyDays);
  const stories = range(STORIES_SHOWN).map((place) => storyOf(news.subject, seed + edition - place));
  return `<div class="stories">${sectionsOf(stories.join("\n"))}</div>`;
}

function pageOn(page: DemoPage, daysAgo: number): string {
  const { title, text, edits = [] } = page;
  const { hostname } = new URL(urlOf(page));
  const edited = edits.reduce((now, [day, from, to]) => (daysAgo <= day ? now.replace(from, to) : now), text);
  const notice = hostname === NOTICE.site && daysAgo <= NOTICE.daysAgo ? NOTICE.html : "";
  const main = `<main><h1>${title}</h1>${sectionsOf(edited)}${newsOn(page, daysAgo)}</main>`;
  return document(title, `${MENU}${notice}${main}<footer>© ${hostname}</footer>`);
}

function sitemapOf(origin: string, daysAgo: number): Answer {
  const entries = [...PAGES.keys()]
    .filter((url) => url.startsWith(`${origin}/`) && answerAt(url, daysAgo).status === undefined)
    .map((url) => `<url><loc>${url}</loc></url>`);
  return {
    type: "application/xml",
    body: `<?xml version="1.0"?><urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">${entries.join("")}</urlset>`,
  };
}

export function answerAt(url: string, daysAgo: number): Answer {
  const { origin, pathname } = new URL(url);
  if (pathname === "/sitemap.xml") return sitemapOf(origin, daysAgo);
  const page = PAGES.get(url);
  if (!page) return MISSING;
  return page.fate?.((day) => pageOn(page, day), daysAgo) ?? { body: pageOn(page, daysAgo) };
}
