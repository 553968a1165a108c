import { expect, test } from "vitest";
import { collect } from "../../lib/ports/many.ts";
import { everyItem } from "../../lib/ports/records.ts";
import { range } from "../../lib/stats/descriptive.ts";
import { testHome } from "../support/home.ts";
import { GONE } from "../support/pages.ts";

test("pages of any size give the same inbox, with groups counted across collections and pages", async () => {
  const { call, pages, pass, collect: make } = testHome();
  const urls = range(14).map((n) => `https://host${n % 3}.example/${n}`);
  for (const url of urls) pages.set(url, GONE);
  await make(urls.slice(0, 9), "Atlases");
  await make(urls.slice(9), "Zines");
  await pass(96);
  const listed = async (input) =>
    (await collect(everyItem((cursor) => call("listIncidents", { ...input, cursor })))).map(({ url, alike }) => [
      url,
      alike,
    ]);

  const whole = urls.toSorted().map((url) => [url, url.includes("host2") ? 4 : 5]);
  for (const limit of [1, 4, 5, 100]) {
    expect(await listed({ limit })).toEqual(whole);
    expect(await listed({ limit, mostAlike: 2 })).toEqual([0, 1, 5, 6, 10, 11].map((at) => whole[at]));
  }
  expect((await call("listIncidents", { host: "host2.example" })).totals).toEqual({ new: 4, confirmed: 0, snoozed: 0 });
});
