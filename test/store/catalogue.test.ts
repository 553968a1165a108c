import { expect, test } from "vitest";
import { foldCatalogue, notesPk, readCatalogue } from "../../lib/store/catalogue.ts";
import { packList, unpackJson } from "../../lib/store/packing.ts";
import { testHome } from "../support/home.ts";

const urls = Array.from({ length: 150 }, (_, i) => `https://site.example/${String(i).padStart(3, "0")}`);

test("folding changes nothing that a reader sees, and later edits lie over the fold", async () => {
  const { home, call, collect } = testHome();
  const { id, ids } = await collect(urls.toReversed());
  const before = await readCatalogue(home, id);
  await Promise.all([foldCatalogue(home, id), foldCatalogue(home, id)]);
  expect((await home.table.query({ pk: notesPk(id) })).items).toEqual([]);
  expect((await home.blobs.list(`collections/${id}/`)).items).toHaveLength(1);
  expect(await readCatalogue(home, id)).toEqual(before);
  expect(before.map(({ url }) => url)).toEqual(urls);

  await call("deleteResource", { id: ids[0] });
  await call("updateResource", { id: ids[1], url: "https://a.example/", title: "First" });
  const after = await readCatalogue(home, id);
  expect(after).toHaveLength(149);
  expect(after[0]).toMatchObject({ id: ids[1], title: "First" });
});

test("an edit made during a fold is kept", async () => {
  const { home, call, collect } = testHome();
  const { id, ids } = await collect(urls);
  const put = async (...args) => {
    await call("updateResource", { id: ids[0], title: "Edited meanwhile" });
    return home.blobs.put(...args);
  };
  await foldCatalogue({ ...home, blobs: { ...home.blobs, put } }, id);
  expect((await readCatalogue(home, id))[0].title).toBe("Edited meanwhile");
});

test.each([7, 50, 150])("notes folded %i at a time come to the same catalogue", async (mostNotes) => {
  const { home, collect } = testHome();
  const { id } = await collect(urls);
  const before = await readCatalogue(home, id);
  await foldCatalogue(home, id, mostNotes);
  expect((await home.table.query({ pk: notesPk(id) })).items).toEqual([]);
  const { items } = await home.blobs.list(`collections/${id}/`);
  expect(items).toHaveLength(1);
  expect(await unpackJson(await home.blobs.get(items[0]))).toEqual(before);
});

test.each([0, 1, 1000, 2001])("a list of %i items unpacks as it was packed", async (length) => {
  const items = Array.from({ length }, (_, n) => ({ n, text: "żółć 😀" }));
  expect(await unpackJson(await packList(items))).toEqual(items);
});
