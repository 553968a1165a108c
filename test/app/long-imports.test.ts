import { expect, test } from "vitest";
import { runJob } from "../../lib/app/jobs/run.ts";
import { HashedIds, HashedSet } from "../../lib/ports/hashed.ts";
import { idFrom } from "../../lib/ports/ids.ts";
import { collect } from "../../lib/ports/many.ts";
import { everyItem } from "../../lib/ports/records.ts";
import { packJson } from "../../lib/store/packing.ts";
import { testHome } from "../support/home.ts";

const at = (path) => `https://example.org/${path}`;
/** Empty lines put each group of addresses in a part of its own. */
const spread = (...groups) => groups.map((paths) => paths.map(at).join("\n")).join("\n".repeat(20_000));

async function curating() {
  const world = testHome();
  const { call, home } = world;
  const { id } = await call("createCollection", { name: "Catalogue" });
  /** The job is put down after every step, and begins again from its checkpoint. */
  async function bring(input) {
    let job = await call("startImport", { id, source: "list.txt", ...input });
    while (!job.endedAt) {
      await runJob(home, job.id, { deadlineMs: 0 });
      job = await call("getJob", { id: job.id });
    }
    const rows = await collect(everyItem((cursor) => call("listJobRows", { id: job.id, cursor })));
    return { ...job, rows, outcomes: rows.map(({ url, outcome }) => `${url.replace(at(""), "")} ${outcome}`) };
  }
  const idOf = async (path) => (await call("listResources", { id })).items.find(({ url }) => url === at(path)).id;
  return { ...world, id, bring, idOf };
}

test("a list in several parts is previewed, imported and imported again, though put down at every step", async () => {
  const { bring, call, idOf } = await curating();
  const preview = await bring({ text: spread(["a", "b"], ["c", "a"], ["d"]), dryRun: true });
  expect(preview.result.pages).toBeGreaterThan(2);
  expect(preview.outcomes).toEqual(["a added", "b added", "c added", "a duplicate", "d added"]);
  expect(preview.rows.at(-1).where).toBe("line 40003");
  expect((await bring({ preview: preview.id })).outcomes).toEqual(preview.outcomes);

  await call("updateResource", { id: await idOf("c"), url: at("better"), force: true });
  await call("deleteResource", { id: await idOf("d") });
  const again = { text: spread(["d", "e"], ["c", "b"]) };
  expect((await bring(again)).outcomes).toEqual(["d skipped", "e added", "c duplicate", "b duplicate", "a uncited"]);
  expect((await bring({ ...again, retire: true })).outcomes.at(-1)).toBe("a retired");
  expect((await bring(again)).result).toMatchObject({ skipped: 1, duplicate: 3, uncited: 0 });
});

test("what format 1 remembered of a list still counts", async () => {
  const { bring, home, id } = await curating();
  const removed = [
    [at("a\u2028"), "0".repeat(20)],
    [at("a"), "1".repeat(20)],
  ];
  await home.blobs.put(`collections/${id}/imports/${idFrom("list.txt")}`, await packJson(removed));
  expect((await bring({ text: spread(["a", "b"]) })).outcomes).toEqual(["a skipped", "b added"]);
});

test("an import with a key is started once while it is under way, and afresh after its end", async () => {
  const { call, id, runJobs } = await curating();
  const start = (path) => call("startImport", { id, text: at(path), resumeKey: "may" });
  await start("a");
  await start("b");
  await runJobs();
  await start("c");
  await runJobs();
  expect((await call("listResources", { id })).items.map(({ url }) => url)).toEqual([at("a"), at("c")]);
});

test("hashed sets and maps keep every key as they grow", () => {
  const [set, map] = [new HashedSet(), new HashedIds()];
  const keys = Array.from({ length: 5000 }, (_, n) => at(n));
  const idOf = (key) => idFrom(key, "id").slice(0, 20);
  for (const key of keys) map.set(key, idOf(key));
  expect([keys.every((key) => set.add(key)), keys.some((key) => set.add(key))]).toEqual([true, false]);
  expect(keys.map((key) => map.get(key))).toEqual(keys.map(idOf));
  expect(keys.some((key) => set.has(`${key}/`) || map.get(`${key}/`))).toBe(false);
});
