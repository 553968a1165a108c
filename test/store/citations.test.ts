import { expect, test } from "vitest";
import { changeRows } from "../../lib/app/exports/changes.ts";
import { reportRows } from "../../lib/app/exports/report.ts";
import { citedFragments } from "../../lib/pipeline/anchors.ts";
import { collect } from "../../lib/ports/many.ts";
import { everyItem } from "../../lib/ports/records.ts";
import { linksOf } from "../../lib/store/catalogue/read.ts";
import { citedAtOf } from "../../lib/store/citations/summary.ts";
import { migrate } from "../../lib/store/migration/migrate.ts";
import { MIGRATION_STEPS } from "../../lib/store/migration/steps.ts";
import { linkRecords } from "../../lib/store/records/link.ts";
import { testHome } from "../support/home.ts";

const [OLD, NEW] = ["https://example.org/old", "https://example.org/new"];
const records = (count, from = 0) => Array.from({ length: count }, (_, n) => `b${from + n}`);
const table = (rows) => `Record ID,URL,Owner,Date cited\n${rows.join("\n")}`;
const citing = (ids) => table(ids.map((id) => `${id},${OLD},,`));

async function curating() {
  const world = testHome();
  const { call, home } = world;
  const { id } = await call("createCollection", { name: "Catalogue" });
  const [{ id: linkId }] = (await call("addResources", { id, urls: [OLD], source: "list.csv" })).items;
  return {
    ...world,
    id,
    linkId,
    stored: () => linkRecords.get(home.table, { id: linkId }),
    listed: (limit = 1000) =>
      collect(everyItem((cursor) => call("listResourceCitations", { id: linkId, limit, cursor }))),
    entries: () => collect(linksOf(home, id)),
    async bring(text, source = "list.csv") {
      const job = await call("startImport", { id, text, source });
      await world.runJobs();
      expect((await call("getJob", { id: job.id })).state).toBe("done");
    },
  };
}

const recordsIn = (rows) => rows.map(({ recordId }) => recordId).sort();

test("a link that 5,000 records cite has a fix for each, and its own row stays small", async () => {
  const { bring, call, home, linkId, listed, entries, stored } = await curating();
  const all = records(5000);
  await bring(citing(all));
  await call("updateResource", { id: linkId, url: NEW, force: true });
  all.sort();
  expect(recordsIn((await collect(changeRows(home, await entries()))).flat())).toEqual(all);
  expect((await collect(reportRows(home, await entries())))[0][0].recordIds.toSorted()).toEqual(all);
  expect(recordsIn(await listed())).toEqual(all);
  expect(JSON.stringify(await stored()).length).toBeLessThan(500);

  const { citations, citationCount, citationsCursor: cursor } = await call("getResource", { id: linkId });
  const next = await call("listResourceCitations", { id: linkId, cursor, limit: 1000 });
  expect([citations.length, citationCount, next.total]).toEqual([1000, 5000, 5000]);
  expect(new Set(recordsIn([...citations, ...next.items])).size).toBe(2000);
});

test("a citation has its own owner, who follows the source, and the summary follows what is dropped", async () => {
  const { bring, listed, stored } = await curating();
  await bring(table([`b1,${OLD}#one,Ann,2001-01-01`, `b2,${OLD}#two,Bob,2002-01-01`]));
  await bring(table([`g1,${OLD},Cy,`]), "guides.csv");
  expect(await listed()).toMatchObject([
    { recordId: "b1", owner: "Ann", source: "list.csv" },
    { recordId: "b2", owner: "Bob" },
    { recordId: "g1", owner: "Cy", source: "guides.csv" },
  ]);
  expect([citedFragments(await stored()).toSorted(), citedAtOf(await stored())]).toEqual([
    ["one", "two"],
    "2001-01-01T00:00:00.000Z",
  ]);

  await bring(table([`b2,${OLD}#two,Di,2002-01-01`]));
  expect(await listed()).toMatchObject([{ recordId: "b2", owner: "Di" }, { recordId: "g1" }]);
  expect([citedFragments(await stored()), citedAtOf(await stored())]).toEqual([["two"], "2002-01-01T00:00:00.000Z"]);
});

test("every former address is kept, until the link has no room for more and says so", async () => {
  const { call, linkId } = await curating();
  const urls = Array.from({ length: 30 }, (_, n) => `${NEW}/${n}`);
  for (const url of urls) await call("updateResource", { id: linkId, url, force: true });
  expect((await call("getResource", { id: linkId })).formerUrls).toEqual([OLD, ...urls.slice(0, -1)]);

  async function fill() {
    for (let n = 0; n < 100; n++)
      await call("updateResource", { id: linkId, url: `${NEW}/${n}`.padEnd(4000, "a"), force: true });
  }
  await expect(fill()).rejects.toThrow(/no room for another former address/);
  expect((await call("getResource", { id: linkId })).formerUrls[0]).toBe(OLD);
});

test("a citation that is too large for a row is refused, and the rest go through", async () => {
  const { call, id } = await curating();
  const urls = [{ url: NEW, citedBy: { url: "a".repeat(500_000) } }, NEW];
  expect((await call("addResources", { id, urls })).items).toMatchObject([
    { outcome: "invalid", reason: expect.stringMatching(/citation/) },
    { outcome: "added" },
  ]);
});

const steps = MIGRATION_STEPS.filter(({ name }) => name === "move-citations");
const INLINE = records(120);

/** The link has its citations in its own row, as format 1 stored them. */
async function formatOne() {
  const world = await curating();
  const { citationSummary: _, ...link } = await world.stored();
  const { table } = world.home;
  const { items } = await table.query({ pk: `r#${link.id}`, prefix: "cite#" });
  await table.deleteMany(items.map(({ pk, sk }) => ({ pk, sk })));
  const citations = INLINE.map((recordId) => ({ cited: OLD, source: "list.csv", recordId }));
  await table.put({ ...linkRecords.toRow({ ...link, citations }), v: 1 });
  return world;
}

/** Ports that do `action` before their transaction of that number. */
function interrupted(home, number, action) {
  let count = 0;
  async function transact(writes) {
    if (++count === number) await action();
    return home.table.transact(writes);
  }
  return { ...home, table: { ...home.table, transact } };
}

test.each([1, 2, 3])("a migration that dies at transaction %i loses and doubles nothing", async (number) => {
  for (const isImportedMeanwhile of [false, true]) {
    const { home, listed, bring, stored } = await formatOne();
    const dying = interrupted(home, number, () => Promise.reject(new Error("killed")));
    await expect(migrate(dying, { steps })).rejects.toThrow("killed");
    expect((await listed()).map(({ recordId }) => recordId)).toEqual(INLINE);
    const expected = isImportedMeanwhile ? records(70, 60) : INLINE;
    if (isImportedMeanwhile) await bring(citing(expected));
    await migrate(home, { steps });
    expect((await listed()).map(({ recordId }) => recordId)).toEqual(expected);
    expect(await stored()).toMatchObject({ citationSummary: { count: expected.length } });
    expect((await stored()).citations).toBeUndefined();
  }
});

test.each([1, 2, 3])("a migration that is overtaken at transaction %i brings nothing back", async (number) => {
  const edited = await formatOne();
  await migrate(
    interrupted(edited.home, number, () => edited.bring(citing(["b7"]))),
    { steps },
  );
  expect(recordsIn(await edited.listed())).toEqual(["b7"]);

  const { home, call, linkId } = await formatOne();
  await migrate(
    interrupted(home, number, () => call("deleteResource", { id: linkId })),
    { steps },
  );
  expect((await home.table.query({ pk: `r#${linkId}` })).items).toEqual([]);
});

test("a cursor from before the migration holds after it", async () => {
  const { home, call, linkId: id } = await formatOne();
  const first = await call("listResourceCitations", { id, limit: 50 });
  await migrate(home, { steps });
  const rest = await call("listResourceCitations", { id, cursor: first.cursor });
  expect(recordsIn([...first.items, ...rest.items])).toEqual(INLINE.toSorted());
});
