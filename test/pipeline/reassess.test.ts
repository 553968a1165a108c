import { expect, test } from "vitest";
import { visits, visitsOf } from "../../lib/store/records/visit.ts";
import { testHome } from "../support/home.ts";
import { html } from "../support/server.ts";

const URL = "https://files.example/s/registers";

test("an unchanged page that older rules passed as healthy is assessed again", async () => {
  const { home, pages, collect, run, pass } = testHome();
  pages.set(URL, html("Files", "<h1>This link has expired</h1>"));
  const { ids } = await collect([URL]);
  await run();
  const [{ assessor, ...visit }] = (await visits.query(home.table, visitsOf(ids[0]))).items;
  await home.table.put(visits.toRow({ ...visit, assessment: { condition: "ok", reasons: [] } }));
  expect((await pass(48)).at(-1)).toMatchObject({ condition: "soft-404" });
});
