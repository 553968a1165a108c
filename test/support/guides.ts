// A collection whose links are cited by research guides, as a scan would store them.
import { readReference } from "../../lib/formats/links/address.ts";
import { reviseCitations } from "../../lib/store/citations/write.ts";
import { addLinks, findByAddress } from "../../lib/store/links.ts";
import { testConsole } from "./console.ts";
import { guide } from "./pages.ts";

const SOURCE = "https://guides.example.edu/";
export const GONE = { status: 404, body: "Not found" };

/** How the guide `title` cites an address. `more` overrides the entry's fields. */
export function citedIn(title, owner, cited, more = {}) {
  const page = `${SOURCE}${encodeURIComponent(title.toLowerCase())}`;
  return {
    ...readReference(cited, page),
    where: page,
    citedBy: { title, url: page, recordId: title },
    ...{ owner, isPublic: true, editUrl: `${page}/edit` },
    ...{ text: "the tide tables", sentence: "Start with the tide tables for your harbour." },
    ...more,
  };
}

export async function citedByGuides(entries, options = {}) {
  const world = testConsole(options);
  const { home, call, pages } = world;
  const { id } = await call("createCollection", { name: "Guides" });
  const idOf = (url) => findByAddress(home, id, url);
  async function cite(some) {
    for (const { url } of some) if (!pages.has(url)) pages.set(url, guide());
    await addLinks(home, id, some, { source: SOURCE });
  }
  await cite(entries);
  await world.run();
  return {
    ...world,
    id,
    idOf,
    cite,
    /** Changes or, by answering with nothing, deletes each of a link's citations. */
    revise: async (url, change) => reviseCitations(home.table, await idOf(url), SOURCE, change),
    /** Serves a page at these addresses, until that has been confirmed. */
    async turnInto(page, ...urls) {
      for (const url of urls) pages.set(url, page);
      await world.pass(75, 25);
    },
    async replace(url, newUrl) {
      pages.set(newUrl.replace(/#.*/, ""), guide());
      await call("updateResource", { id: await idOf(url), url: newUrl });
    },
    incidentOf: async (url) => (await call("listIncidents", { limit: 1000 })).items.find((one) => one.url === url),
  };
}
