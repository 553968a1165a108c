// A collection and a site of its own, to be scanned.
import { collect } from "../../../lib/ports/many.ts";
import { everyItem } from "../../../lib/ports/records.ts";
import { citationsOf } from "../../../lib/store/citations/read.ts";
import { editLink } from "../../../lib/store/links.ts";
import { linkRecords } from "../../../lib/store/records/link.ts";
import { testHome } from "../../support/home.ts";
import { html, startSite } from "../../support/server.ts";

export const a = (href, words = "a source") => `<a href="${href}">${words}</a> `;
export const guide = (title, content) => html(title, `<main><h1>${title}</h1>${content}</main>`);

/** `dates` maps each path to its `lastmod`, or to nothing. */
export const sitemapOf = ({ origin }, dates) =>
  `<urlset>${Object.entries(dates)
    .map(([path, date]) => `<url><loc>${origin}${path}</loc>${date ? `<lastmod>${date}</lastmod>` : ""}</url>`)
    .join("")}</urlset>`;

export async function scanning(routes = {}, options = {}) {
  const site = await startSite(routes);
  const world = testHome({ loopback: true, ...options });
  const { call, home } = world;
  const { id } = await call("createCollection", { name: "Guides" });
  const citations = (filter = {}) => collect(everyItem((cursor) => call("listCitations", { id, ...filter, cursor })));
  const linkAt = async (url) => linkRecords.get(home.table, (await call("listResources", { id, url })).items[0]);
  async function ended(job) {
    await world.runJobs();
    const { result, error, state } = await call("getJob", { id: job.id });
    if (state !== "done") throw new Error(error ?? state);
    return { ...result, rows: await collect(everyItem((cursor) => call("listJobRows", { id: job.id, cursor }))) };
  }
  return {
    ...{ ...world, site, id, citations, linkAt, ended, clock: home.clock },
    scan: async (path = "/", wishes = {}) =>
      ended(await call("startScan", { id, url: new URL(path, site.origin).href, ...wishes })),
    urls: async (state = undefined) => (await citations({ state })).map(({ url }) => url),
    stored: async (url) => collect(citationsOf(home.table, await linkAt(url))),
    replace: async (from, url) =>
      editLink(home, (await linkAt(from)).id, (link) => ({ ...link, url, formerUrls: [from] })),
  };
}
