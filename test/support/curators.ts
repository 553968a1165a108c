// Two curators of one collection, and pages that can be made to go wrong.
import { SECOND_MS } from "../../lib/ports/clock.ts";
import { testConsole } from "./console.ts";
import { guide } from "./pages.ts";
import { openTab } from "./screens.ts";
import { html } from "./server.ts";

/** A page that shares next to nothing with `guide` or `TAKEOVER`. */
export const BAKERY = html(
  "Millstone Bakery",
  `<h1>Millstone Bakery</h1><ol>${[
    "sourdough",
    "rye",
    "brioche",
    "focaccia",
    "bagels",
    "scones",
    "crumpets",
    "pretzels",
  ]
    .map(
      (bread) => `<li><em>Our ${bread}</em> rises overnight, then bakes slowly; collect yours warm every morning.</li>`,
    )
    .join("")}</ol>`,
);

export async function curated(urls) {
  const world = testConsole();
  for (const url of urls) world.pages.set(url, guide());
  const { id, ids } = await world.collect(urls);
  await world.run();
  async function curator(email) {
    await world.call("setMember", { id, email, role: "curator" });
    const person = await world.signIn(email);
    return async (path) => {
      world.home.clock.advance(SECOND_MS);
      const tab = await openTab(person, path);
      world.home.clock.advance(SECOND_MS);
      return tab;
    };
  }
  return {
    ...world,
    id,
    ids,
    at: `/collections/${id}`,
    /** Each opens a tab. */
    ann: await curator("ann@example.org"),
    bo: await curator("bo@example.org"),
    link: (index = 0) => world.call("getResource", { id: ids[index] }),
    open: async (filters = {}) => (await world.call("listIncidents", { limit: 1000, ...filters })).items,
    /** Serves a page at some of the addresses, until that has been confirmed. */
    async turnInto(page, some = urls) {
      for (const url of some) world.pages.set(url, page);
      await world.pass(25, 25);
      await world.pass(page.status ? 50 : 2, page.status ? 25 : 2);
    },
  };
}
