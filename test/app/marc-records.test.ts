import { expect, test } from "vitest";
import { exportKey } from "../../lib/app/exports/job.ts";
import { runJob } from "../../lib/app/jobs/run.ts";
import { testHome } from "../support/home.ts";

const at = (path) => `https://example.org/${path}`;
const record = (id, path) => `=LDR  00000nam a2200000   4500\n=001  ${id}\n=856  40$u${at(path)}\n`;

test("jobs that are put down at every step export each record once, and the records go with their collection", async () => {
  const { call, home } = testHome();
  const { id } = await call("createCollection", { name: "Catalogue" });
  async function stepwise(name, input) {
    let job = await call(name, { id, ...input });
    for (let turns = 0; !job.endedAt; turns++) {
      expect(turns, name).toBeLessThan(50);
      await runJob(home, job.id, { deadlineMs: 0 });
      job = await call("getJob", { id: job.id });
    }
    return job;
  }
  await stepwise("startImport", { source: "a.mrk", text: record("a1", "old/1") + record("a2", "kept") });
  await stepwise("startImport", { source: "b.mrk", text: record("b1", "old/1") });
  await stepwise("startImport", { source: "c.mrk", replaces: "b.mrk", text: record("c1", "old/2") });
  await stepwise("rewriteResources", { find: "/old/", replace: "/new/", force: true });
  const exported = await stepwise("startExport", { content: "changes", format: "mrc" });
  const file = String(Buffer.from(await home.blobs.get(exportKey(exported.id))));
  expect([exported.result.rows, file.match(/[abc]\d(?=\W)|new\/\d/g).sort()]).toEqual([
    2,
    ["a1", "c1", "new/1", "new/2"],
  ]);
  await stepwise("deleteCollection", {});
  expect((await home.blobs.list("collections/")).items).toEqual([]);
});
