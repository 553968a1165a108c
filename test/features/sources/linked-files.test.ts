import { expect, test } from "vitest";
import { linkRecords } from "../../../lib/store/records/link.ts";
import { paragraphs } from "../../page/reading.ts";
import { testConsole } from "../../support/console.ts";
import { a, guide } from "./scanning.ts";

const SITE = "https://agency.example";
const PAGE = `${SITE}/rivers`;

async function watching(links) {
  const world = testConsole();
  const { call, pages } = world;
  const { id, ids } = await world.collect([PAGE]);
  const edit = (now) =>
    pages.set(PAGE, guide("Rivers", `${paragraphs()}<p>${now}</p><footer>${a("/privacy.pdf")}</footer>`));
  edit(links);
  pages.set(`${SITE}/*`, guide("A file's page", `${paragraphs()}<p>${a("/deeper.csv")}</p>`));
  await world.run();
  const all = async () =>
    linkRecords.getMany(world.home.table, (await call("listResources", { id, limit: 100 })).items);
  return {
    ...{ ...world, id, page: ids[0], edit, all },
    files: async () =>
      (await all()).flatMap(({ url, paused }) => (url === PAGE || paused ? [] : url.slice(SITE.length))).sort(),
    async turn(enabled) {
      await call("setLinkedFiles", { id, enabled });
      await world.runJobs();
    },
    async aDayLater() {
      await world.pass(25, 25);
      world.home.clock.advance(7 * 3_600_000);
      await world.runJobs();
    },
  };
}

test("the files follow the page's edits, one that was removed stays away, and no file is read for links", async () => {
  const kept = a("/flows.csv", "Flows") + a("/get/7", "Report (PDF)") + a("/about");
  const { call, id, turn, files, all, edit, aDayLater } = await watching(kept + a("/old.xlsx"));
  await turn(true);
  expect(await files()).toEqual(["/flows.csv", "/get/7", "/old.xlsx"]);
  expect((await call("listCitations", { id, url: `${SITE}/flows.csv` })).items).toMatchObject([
    { citingUrl: PAGE, citedBy: "Rivers", text: "Flows", state: "current" },
  ]);
  await call("deleteResource", { id: (await all()).find(({ url }) => url.endsWith("flows.csv")).id });
  edit(kept + a("/new.docx"));
  await aDayLater();
  await aDayLater();
  expect(await files()).toEqual(["/get/7", "/new.docx"]);
  await turn(false);
  expect([await files(), await call("getLinkedFiles", { id })]).toEqual([[], { enabled: false }]);
  await turn(true);
  expect(await files()).toEqual(expect.arrayContaining(["/get/7", "/new.docx"]));
});

test("a page that breaks keeps its files, and one that is removed does not", async () => {
  const { call, page, pages, turn, files, aDayLater } = await watching(a("/flows.csv"));
  await turn(true);
  pages.set(PAGE, { status: 404, body: "Not found" });
  await aDayLater();
  expect(await files()).toEqual(["/flows.csv"]);
  await call("deleteResource", { id: page });
  await aDayLater();
  expect(await files()).toEqual([]);
});

test("a file that a curator added is not paused with the rest", async () => {
  const { call, id, turn, files } = await watching(a("/flows.csv"));
  await call("addResources", { id, urls: [`${SITE}/flows.csv`] });
  await turn(true);
  await turn(false);
  expect(await files()).toEqual(["/flows.csv"]);
});

test("the console turns it on, and tells of the files past the limit", async () => {
  const many = Array.from({ length: 53 }, (_, at) => a(`/${at}.csv`)).join("");
  const { id, call, signIn, runJobs, files } = await watching(many);
  const curator = await signIn();
  expect((await curator.get(`/collections/${id}/sources`)).text).toContain("Watch linked files");
  await curator.post(`/collections/${id}/linked-files`, { enabled: "yes" });
  await runJobs();
  expect(await files()).toHaveLength(50);
  const [source] = (await call("listSources", { id })).items;
  expect((await curator.get(`/collections/${id}/sources/${source.id}`)).text).toContain(
    "53 files, of which the first 50",
  );
});
