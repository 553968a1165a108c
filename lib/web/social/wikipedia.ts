// The links that an article cites, from the API of Wikipedia or of another MediaWiki site.
import { unescape as percentDecoded } from "node:querystring";
import { z } from "zod";
import { RefusalError } from "../../ports/errors.ts";
import { ServiceError, type Web } from "../contract.ts";
import { jsonOf, serviceSetting } from "../service.ts";
import { arrayOfValid, type Post, TurnedAwayError, withQuery } from "./network.ts";

/** Wikimedia allows a client that names a contact 200 requests a minute, and any other 10. */
const PER_MINUTE = { named: 160, unnamed: 10 };
/** Of 500 links each. */
const MOST_REPLIES = 10;

type Article = Readonly<{ apiUrl: string; trusted: boolean; title: string }>;

const PAGE = z.object({
  title: z.string().optional(),
  missing: z.unknown().optional(),
  invalid: z.unknown().optional(),
  fullurl: z.string().optional(),
  pageprops: z.object({ disambiguation: z.string().optional() }).optional(),
  revisions: z.array(z.object({ timestamp: z.string() })).optional(),
  // A MediaWiki older than 1.25 ignores `formatversion`: it puts the address under `*`, and lists pages by id.
  extlinks: arrayOfValid(z.object({ url: z.string().optional(), "*": z.string().optional() })).default([]),
});
const PAGES = z.union([z.array(PAGE), z.record(z.string(), PAGE).transform((byId) => Object.values(byId))]);
const ANSWER = z.object({
  error: z.object({ info: z.string() }).optional(),
  continue: z.record(z.string(), z.union([z.string(), z.number()])).optional(),
  query: z.object({ pages: PAGES.optional(), search: z.array(z.object({ title: z.string() })).optional() }).optional(),
  parse: z.object({ text: z.string().optional().catch(undefined) }).optional(),
});

/** A title on the installation's wiki, or the address of an article there or on Wikipedia in any language. */
export function articleNamed(web: Web, query: string): Article {
  const site = serviceSetting(web, "wikipediaUrl");
  const own = { apiUrl: site.endsWith("api.php") ? site : `${site}/w/api.php`, trusted: true };
  const url = /^(https?:\/\/|[\w.-]*wikipedia\.org\/)/i.test(query)
    ? URL.parse(query.replace(/^(?!https?:)/i, "https://"))
    : undefined;
  const inAddress = url?.searchParams.get("title") ?? percentDecoded(url?.pathname.split(/\/wiki\/(.*)/)[1] ?? "");
  const title = (url === undefined ? query : inAddress).replace(/#.*/, "").replaceAll("_", " ").trim();
  const language = /^([a-z-]+)(?:\.m)?\.wikipedia\.org$/.exec(url?.hostname ?? "")?.[1];
  const isOwn = url === undefined || url?.origin === new URL(site).origin;
  // A bar would ask for several articles.
  if (!title || title.includes("|") || !(isOwn || language)) {
    throw new RefusalError("invalid", "Give an article's title or its address on Wikipedia, such as Ebola virus.");
  }
  return isOwn ? { ...own, title } : { apiUrl: `https://${language}.wikipedia.org/w/api.php`, trusted: false, title };
}

async function ask(
  web: Web,
  article: Article,
  query: Parameters<typeof withQuery>[1],
): Promise<z.infer<typeof ANSWER>> {
  const reply = await web.call({
    url: withQuery(article.apiUrl, { action: "query", format: "json", formatversion: 2, ...query }),
    limit: { name: "wikipedia", perMinute: web.settings.contact ? PER_MINUTE.named : PER_MINUTE.unnamed },
    trusted: article.trusted,
  });
  if (reply.status === 403)
    throw new TurnedAwayError("Wikipedia turned the request away (HTTP 403). Name a contact in LINKDRIFT_CONTACT.");
  const answer = jsonOf(reply, "Wikipedia", ANSWER);
  if (answer.error) throw new ServiceError(`Wikipedia says: ${answer.error.info.slice(0, 300)}`);
  return answer;
}

/** For a request that only adds to what is known. */
function doWithout(error: unknown): undefined {
  if (!(error instanceof ServiceError)) throw error;
}

async function noSuchArticle(web: Web, article: Article): Promise<RefusalError> {
  const found = await ask(web, article, { list: "search", srsearch: article.title, srlimit: 3 }).catch(doWithout);
  const titles = found?.query?.search?.map(({ title }) => `"${title}"`) ?? [];
  const remedy = titles.length > 0 ? `Try ${titles.join(" or ")}.` : "Check its spelling.";
  return new RefusalError("not-found", `Wikipedia has no article "${article.title}". ${remedy}`);
}

/** Its time is that of its latest revision. Its `html` has no other links, but tells what each is called. */
export async function readArticle(web: Web, query: string): Promise<Post> {
  const article = articleNamed(web, query);
  const asked = { titles: article.title, redirects: 1, prop: "extlinks|info|revisions|pageprops", ellimit: 500 };
  const details = { inprop: "url", rvprop: "timestamp", ppprop: "disambiguation" };
  const parts: z.infer<typeof PAGE>[] = [];
  let more: z.infer<typeof ANSWER>["continue"] = {};
  for (let replies = 0; more && replies < MOST_REPLIES; replies++) {
    const answer: z.infer<typeof ANSWER> = await ask(web, article, { ...asked, ...details, ...more });
    parts.push(...(answer.query?.pages ?? []));
    more = answer.continue;
  }
  const [page] = parts;
  if (!page || page.missing !== undefined || page.invalid !== undefined) throw await noSuchArticle(web, article);
  if (page.pageprops?.disambiguation !== undefined)
    throw new RefusalError(
      "invalid",
      `"${page.title}" only lists articles of that name. Give the title of one of them.`,
    );
  const drawn = await ask(web, article, { action: "parse", page: page.title, prop: "text" }).catch(doWithout);
  return {
    url: page.fullurl,
    title: page.title,
    timeMs: Date.parse(page.revisions?.[0]?.timestamp ?? ""),
    links: parts.flatMap(({ extlinks }) => extlinks).map((link) => ({ url: link.url ?? link["*"] ?? "" })),
    html: drawn?.parse?.text,
  };
}
