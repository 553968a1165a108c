// A WordPress site's posts and pages, by its REST API. With an application password it reads drafts and private ones too.
import { z } from "zod";
import { dateIn } from "../../../formats/links/gatherer.ts";
import { parseUrl } from "../../../page/url.ts";
import { SECOND_MS } from "../../../ports/clock.ts";
import { RefusalError } from "../../../ports/errors.ts";
import { idFrom } from "../../../ports/ids.ts";
import { chunks } from "../../../ports/many.ts";
import type { Home } from "../../../settings/home.ts";
import type { ServiceReply } from "../../../web/contract.ts";
import { jsonOf } from "../../../web/service.ts";
import { wordPressCaller } from "../sign-in.ts";
import { credentialOf, getFrom, problemIn, unlessFailed } from "../systems/api.ts";
import { linksInFragment, plainTitle } from "../systems/rich-text.ts";
import { editUrlOf, postRoutesOf, routeUrl } from "../systems/wordpress-api.ts";
import type { Candidate, Connector, PageReport, Recognized, Scan } from "./connector.ts";

const SERVICE = "WordPress";
/** The most that WordPress lists at once. */
const LISTED_AT_ONCE = 100;
/** Rendering is slow on a site with many plugins. */
const RENDERED_AT_ONCE = 20;
const EVERY_STATUS = "publish,future,draft,pending,private";

const siteIndex = z.object({ name: z.string().optional(), url: z.url(), home: z.url() });
const rendered = z.object({ rendered: z.string(), protected: z.boolean().optional() }).optional();
const listing = z.array(
  z.object({
    id: z.int(),
    link: z.string(),
    status: z.string(),
    author: z.int().optional(),
    date_gmt: z.string().nullish(),
    modified_gmt: z.string().nullish(),
  }),
);
const contents = z.array(z.object({ id: z.int(), title: rendered, content: rendered }));
const people = z.array(z.object({ id: z.int(), name: z.string(), email: z.string().optional() }));

type Post = z.infer<typeof listing>[number];
type Person = z.infer<typeof people>[number];
/** `total` is how many posts the route had at its last page. `hasShifted` says that this changed in mid-scan. */
type Cursor = Readonly<{ route: string; page: number; total?: number; hasShifted?: boolean; refused?: string[] }>;

type Site = Readonly<{
  url: string;
  isSignedIn: boolean;
  /** Its posts are shown to those who have not signed in. */
  isOpen: boolean;
  known: Scan<Cursor>["known"];
  /** Null for an author whom the site does not show. */
  authors: Map<number, Person | null>;
  get(route: string, parameters: Readonly<Record<string, string>>): Promise<ServiceReply>;
}>;

/** The addresses at which the API may be, likeliest first, and whether the user has asked for the API itself. */
function rootsOf({ url = "", answer, head, isChosen }: Candidate): Readonly<{ roots: string[]; isMeant?: boolean }> {
  const [, pretty, plain] = /^(.*?\/wp-json)(?:[/?]|$)|^([^?]*)\?(?:.*&)?rest_route=/.exec(url) ?? [];
  if (pretty || plain) return { roots: [pretty ? `${pretty}/` : `${plain}?rest_route=/`], isMeant: true };
  const announced =
    /<([^<>]+)>;\s*rel="https:\/\/api\.w\.org\/"/.exec(answer?.headers.link ?? "")?.[1] ??
    /<link rel=["']https:\/\/api\.w\.org\/["'] href=["']([^"']+)/.exec(head)?.[1];
  const usual = isChosen ? ["wp-json/", "?rest_route=/"] : [];
  const folder = (answer?.finalUrl ?? url).replace(/\/?([?#].*)?$/, "/");
  const roots = [announced ?? [], usual].flat().flatMap((root) => parseUrl(root, folder)?.href ?? []);
  return { roots, isMeant: isChosen };
}

const pathOf = (url: string): string => new URL(url).pathname.replace(/\/?(index\.php)?$/, "") + new URL(url).search;

const askAsVisitor = <T>({ web }: Home, address: string, shape: z.ZodType<T>): Promise<T | undefined> =>
  unlessFailed(getFrom(web.call, address).then((reply) => jsonOf(reply, SERVICE, shape)));

const showsPosts = async (home: Home, root: string): Promise<boolean> =>
  Boolean(
    await askAsVisitor(home, routeUrl(root, "wp/v2/posts", { per_page: "1", _fields: "id" }), z.array(z.unknown())),
  );

/** An address deeper in the site asks for that part of it, and a site may have closed its API. Both are read as pages. */
async function recognize(candidate: Candidate): Promise<Recognized | undefined> {
  const { home, url, answer } = candidate;
  if (url === undefined) return undefined;
  const { roots, isMeant } = rootsOf(candidate);
  for (const root of roots) {
    const index = await askAsVisitor(home, routeUrl(root, "", { _fields: "name,url,home" }), siteIndex);
    if (!index) continue;
    const found = { url: root, name: plainTitle(index.name) };
    if (isMeant) return found;
    if (pathOf(index.home) !== pathOf(answer?.finalUrl ?? url)) return undefined;
    return (await showsPosts(home, root)) ? found : undefined;
  }
  // An API that is open only to those who sign in says nothing of itself.
  return isMeant && roots[0] ? { url: roots[0] } : undefined;
}

async function learnAuthors(site: Site, posts: readonly Post[]): Promise<void> {
  const ids = [...new Set(posts.flatMap(({ author }) => (author && !site.authors.has(author) ? author : [])))];
  if (ids.length === 0) return;
  const ask = async (context: string): Promise<Person[] | undefined> => {
    const reply = await site.get("wp/v2/users", { include: ids.join(), per_page: String(LISTED_AT_ONCE), context });
    // Many sites hide their users, and only an administrator is told mail addresses.
    return reply.status >= 400 && reply.status < 500 ? undefined : jsonOf(reply, SERVICE, people);
  };
  const found = (site.isSignedIn ? await ask("edit") : undefined) ?? (await ask("view"));
  for (const id of ids) site.authors.set(id, found?.find((person) => person.id === id) ?? null);
}

/** WordPress gives times to the second, so a post that was saved just now could change again and keep its time. */
function versionOf(site: Site, post: Post, listedAtMs: number): string {
  const { modified_gmt: modified, link, status, author = 0 } = post;
  const isSettled = !(listedAtMs - Date.parse(`${modified}Z`) < 2 * SECOND_MS);
  const { name, email } = site.authors.get(author) ?? {};
  const facts = [link, status, name, email, site.isSignedIn, site.isOpen, isSettled || listedAtMs];
  // The writer of fixes compares the first word.
  return `${modified} ${idFrom(JSON.stringify(facts)).slice(0, 16)}`;
}

type Listed = Post & Readonly<{ key: string; version: string }>;

async function reportOf(site: Site, post: Listed, found?: z.infer<typeof contents>[number]): Promise<PageReport> {
  const { key, version, link: url, status, author = 0 } = post;
  if (!found) return { key, problem: "WordPress listed it, and then did not give it." };
  const { name: owner, email: ownerEmail } = site.authors.get(author) ?? {};
  const page = {
    ...{ recordId: key, url, title: plainTitle(found.title?.rendered), owner: plainTitle(owner), ownerEmail },
    editUrl: editUrlOf(site.url, key),
    isPublic: site.isOpen && status === "publish" && !found.content?.protected,
    citedAt: dateIn(post.date_gmt ?? undefined),
    links: await linksInFragment(found.content?.rendered ?? "", url),
  };
  return { key, version, page };
}

/** One post that breaks a plugin fails the whole request, so the posts are then asked for one by one. */
async function* readPosts(site: Site, route: string, posts: readonly Listed[]): AsyncGenerator<PageReport[]> {
  let reports: PageReport[];
  try {
    const include = posts.map(({ id }) => id).join();
    const reply = await site.get(route, {
      ...statusesFor(site),
      include,
      per_page: "100",
      _fields: "id,title,content",
    });
    const found = new Map(jsonOf(reply, SERVICE, contents).map((post) => [post.id, post]));
    reports = await Promise.all(posts.map((post) => reportOf(site, post, found.get(post.id))));
  } catch (error) {
    const problem = problemIn(error);
    if (posts.length === 1) yield posts.map(({ key }) => ({ key, problem }));
    else for (const post of posts) yield* readPosts(site, route, [post]);
    return;
  }
  yield reports;
}

const statusesFor = ({ isSignedIn }: Site): Record<string, string> => (isSignedIn ? { status: EVERY_STATUS } : {});

/** Undefined past the last page, and for a plugin's kind of post that may not be listed. */
async function listPage(
  site: Site,
  route: string,
  page: number,
): Promise<Readonly<{ posts: Listed[]; total: number; isLast: boolean }> | undefined> {
  const order = { orderby: "id", order: "asc", per_page: String(LISTED_AT_ONCE), page: String(page) };
  const _fields = Object.keys(listing.element.shape).join();
  const reply = await site.get(route, { ...statusesFor(site), ...order, _fields });
  const isRefused = [400, 401, 403, 404].includes(reply.status);
  if (isRefused && (page > 1 || !/\/(posts|pages)$/.test(route))) return undefined;
  const found = jsonOf(reply, SERVICE, listing);
  await learnAuthors(site, found);
  const listedAtMs = Date.parse(reply.headers.date ?? "");
  const posts = found.map((post) => ({ ...post, key: String(post.id), version: versionOf(site, post, listedAtMs) }));
  // Posts that the user may not read are counted, and then left out of their page.
  const pages = Number(reply.headers["x-wp-totalpages"] ?? page + Number(found.length === LISTED_AT_ONCE));
  return { posts, total: Number(reply.headers["x-wp-total"] ?? 0), isLast: page >= pages };
}

async function open(scan: Scan<Cursor>): Promise<Readonly<{ site: Site; routes: string[] }>> {
  const { home, url: root = "", known, signal } = scan;
  const credential = await credentialOf(scan);
  const call = wordPressCaller(home.web, credential);
  const get: Site["get"] = (route, parameters) => getFrom(call, routeUrl(root, route, parameters), signal);
  const reply = await get("", { _fields: "name,url,home" });
  if (reply.status === 401 || reply.status === 403) {
    const cause = credential ? "refused the user name and password" : "shows its API only to those who sign in";
    const remedy = "Connect the source with an application password, or scan it with the kind site.";
    throw new RefusalError("forbidden", `WordPress ${cause}. ${remedy}`);
  }
  const { url } = jsonOf(reply, SERVICE, siteIndex);
  const isOpen = !credential || (await showsPosts(home, root));
  const site = { url, known, get, isOpen, isSignedIn: credential !== undefined, authors: new Map() };
  return { site, routes: await postRoutesOf(call, root, signal) };
}

export const connector: Connector<Cursor> = {
  recognize,
  async *read(scan) {
    const { site, routes } = await open(scan);
    let { hasShifted, refused = [] } = scan.cursor ?? {};
    for (const route of routes.slice(Math.max(0, routes.indexOf(scan.cursor?.route ?? "")))) {
      let cursor: Cursor = scan.cursor?.route === route ? scan.cursor : { route, page: 1, hasShifted, refused };
      for (let isDone = false; !isDone; ) {
        const listed = await listPage(site, route, cursor.page);
        const { posts = [], total, isLast = true } = listed ?? {};
        if (!listed && cursor.page === 1) refused = [...refused, route];
        hasShifted ||= cursor.total !== undefined && cursor.total !== total;
        const isKnown = ({ key, version }: Listed): boolean => site.known.get(key) === version;
        const changed = posts.filter((post) => !isKnown(post));
        for (const some of chunks(changed, RENDERED_AT_ONCE))
          for await (const reports of readPosts(site, route, some)) yield { reports, cursor };
        isDone = isLast;
        cursor = { route, page: isLast ? cursor.page : cursor.page + 1, total, hasShifted, refused };
        yield { reports: posts.filter(isKnown).map(({ key, version }) => ({ key, version })), cursor };
      }
    }
    const listedBefore = z.array(z.string()).catch([]).parse(scan.memo?.listed);
    const listed = routes.filter((route) => !refused.includes(route) || listedBefore.includes(route));
    const reason = "WordPress no longer lists this kind of post.";
    const problems = listed.flatMap((route) => (refused.includes(route) ? { page: route, reason } : []));
    // A post that is deleted meanwhile moves another onto a page of the list that has been read.
    return { isPartial: hasShifted || problems.length > 0, problems, memo: { listed } };
  },
};
