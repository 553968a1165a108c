import { guide } from "../../support/pages.ts";
import { startSite } from "../../support/server.ts";

/** A site whose pages have moved: `old(n)` is missing, and `moved(n)` works. */
export async function startMovedSite(count = 4) {
  const pages = Array.from({ length: count }, (_, n) => [`/new/${n}`, guide(n)]);
  const site = await startSite(Object.fromEntries(pages));
  return { ...site, old: (n) => `${site.origin}/old/${n}`, moved: (n) => `${site.origin}/new/${n}` };
}

export const outcomesOf = ({ rows }) => rows.map(({ recordId, outcome }) => `${recordId} ${outcome}`);
