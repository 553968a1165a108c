// In the demonstration, a library's WordPress cites the first collection's links, and a department's site the second's.
import { type Answer, document } from "../../../app/demo/page.ts";
import type { DemoPart } from "../../../app/demo/part.ts";
import { HISTORY_DAYS } from "../../../app/demo/sites.ts";
import { iso } from "../../../ports/clock.ts";
import type { WireRequest } from "../../../web/wire/transport.ts";

const LIBRARY = "https://library.example";
const DEPARTMENT = "https://geography.example/fieldwork/";
const DEMO_WORDPRESS = "Town Library guides";

/** Links are written as in Markdown, without their scheme. */
const paragraphsOf = (text: string): string =>
  text.replace(/\[(.*?)\]\((.*?)\)/g, '<a href="https://$2">$1</a>').replace(/^\s*(.+)$/gm, "<p>$1</p>");

const DESKS = [
  { id: 1, name: "Family history desk", email: "family@library.example" },
  { id: 2, name: "Local studies room", email: "local@library.example" },
  { id: 3, name: "Schools service", email: "schools@library.example" },
];

const GUIDES = [
  {
    title: "Start your family tree",
    author: 1,
    text: `Work back through [the census returns](family-history.example/census), and then [the parish registers](record-office.example/guides/parish-registers).
      A [will](record-office.example/guides/wills) can name three generations at once. The society's [newsletter](family-history.example/newsletter) lists new indexes.
      If an ancestor vanishes, try [the workhouse records](poor-law.example/unions.html).`,
  },
  {
    title: "Ancestors at work",
    author: 1,
    text: `Boatmen appear in [the canal company's archive](canal-society.example/archive), and seamen in [the harbour's ledgers](old-harbour.example/ledgers).
      There are also records of [railway staff](railway-quarter.example/staff) and of [the mining villages](mining-heritage.example/villages).
      For shopkeepers, use the museum's [trade directories](county-museum.example/collections/directories).`,
  },
  {
    title: "Your house and street",
    author: 2,
    text: `The record office explains [how to trace a house](record-office.example/guides/house-history), and holds [the tithe maps](record-office.example/guides/maps).
      Your street may be among the museum's [glass plate photographs](county-museum.example/collections/photographs).
      To learn who lived there, read [the census](family-history.example/census) and [the directories](county-museum.example/collections/directories).`,
  },
  {
    title: "The town before 1800",
    author: 2,
    text: `Begin with [the fen court rolls](fen-parishes.example/court-rolls) and [the cathedral's manuscripts](cathedral-library.example/manuscripts).
      Volume 41 of [the Journal of Local History](journals.example/local-history/41) is about the port, whose [ledgers](old-harbour.example/ledgers) start in 1788.`,
  },
  {
    title: "Victorian childhood: a pack for teachers",
    author: 3,
    text: `Pupils can read [real school log books](county-museum.example/collections/schools), and compare them with life in [the workhouse](poor-law.example/unions.html).
      Use [old photographs](county-museum.example/collections/photographs) to start a discussion, or [a story from the archives](history-daily.example/).`,
  },
];

const COURSES: Readonly<Record<string, readonly [title: string, owner: string, text: string]>> = {
  "": [
    "Geography fieldwork",
    "Department office",
    `Read the notes for [the river week](geography.example/fieldwork/rivers) or [the coast week](geography.example/fieldwork/coasts), and check [the day's bulletin](river-levels.example/bulletin) before you set out.`,
  ],
  rivers: [
    "The river week",
    "Hydrology tutors",
    `Find your site on [the flood maps](flood-atlas.example/maps), and read [how they are made](flood-atlas.example/methods).
      Compare your own measurements with [the nearest gauge](river-levels.example/gauges), [groundwater levels](groundwater.example/levels) and [the drought index](drought-portal.example/indices).`,
  ],
  coasts: [
    "The coast week",
    "Coastal tutors",
    `We repeat part of [the trust's salt marsh survey](wetland-trust.example/surveys). Plan your day by [the tide reports](tide-watch.example/reports), and see [the flood maps](flood-atlas.example/maps) for the land behind the wall.`,
  ],
};

function departmentPage(url: string): Answer | undefined {
  const [title, owner, text] = (url.startsWith(DEPARTMENT) && COURSES[url.slice(DEPARTMENT.length)]) || [];
  if (!title || !text) return undefined;
  const main = `<main><h1>${title}</h1>${paragraphsOf(text)}</main>`;
  return { body: document(title, main, `<meta name="owner" content="${owner}">`) };
}

/** As much of WordPress's REST API as a scan and a fix use. It keeps what is written to it, and takes any password. */
function newWordPress(): (request: WireRequest, nowMs: number) => Answer | undefined {
  const posts = GUIDES.map(({ title, author, text }, at) => ({
    ...{ id: 101 + at, author, status: "publish", modified_gmt: "2024-09-02T09:00:00" },
    link: `${LIBRARY}/guides/${title.toLowerCase().replace(/\W+/g, "-")}/`,
    title: { rendered: title, raw: title },
    content: { rendered: paragraphsOf(text), raw: paragraphsOf(text) },
    _links: { "wp:action-unfiltered-html": [] },
  }));
  const routes: Readonly<Record<string, unknown>> = {
    "": { name: DEMO_WORDPRESS, url: LIBRARY, home: LIBRARY },
    "wp/v2/types": { page: { rest_base: "pages" } },
    "wp/v2/users": DESKS,
    "wp/v2/users/me": { capabilities: { edit_published_pages: true } },
    "wp/v2/pages": posts,
    ...Object.fromEntries(posts.map((post) => [`wp/v2/pages/${post.id}`, post])),
  };
  return ({ url, method, body }, nowMs) => {
    const route = url.startsWith(`${LIBRARY}/wp-json/`) ? new URL(url).pathname.slice("/wp-json/".length) : undefined;
    if (route === undefined || !Object.hasOwn(routes, route)) return undefined;
    const post = posts.find((each) => each === routes[route]);
    if (post && method === "POST") {
      const { content } = JSON.parse(Buffer.from(body ?? "").toString());
      Object.assign(post, { content: { rendered: content, raw: content }, modified_gmt: iso(nowMs).slice(0, 19) });
    }
    return { type: "application/json", body: JSON.stringify(routes[route]) };
  };
}

export function demo(): DemoPart {
  const wordPress = newWordPress();
  return {
    answer: (request, nowMs) => wordPress(request, nowMs) ?? departmentPage(request.url),
    steps: {
      async [HISTORY_DAYS]({ call, finish, ids }) {
        await finish(call("startScan", { id: ids.history, url: `${LIBRARY}/wp-json/`, everyHours: 24 }));
        await finish(call("startScan", { id: ids.rivers, url: DEPARTMENT, everyHours: 168 }));
      },
    },
  };
}
