// A request does not wait for a large catalogue to be rebuilt.
import { expect, test } from "vitest";
import { sweep } from "../../lib/pipeline/sweep.ts";
import { range } from "../../lib/stats/descriptive.ts";
import { addLinks } from "../../lib/store/links.ts";
import { testConsole } from "../support/console.ts";
import { GONE, guide } from "../support/pages.ts";

const DAMAGES = {
  "an upgrade": ({ table }, id) => table.put({ pk: `c#${id}`, sk: "catalogue", v: 1, collectionId: id, blob: "old" }),
  async damage({ blobs }, id) {
    await blobs.deleteMany((await blobs.list(`collections/${id}/catalogue/`)).items);
  },
};

/** Each collection has one incident. The large one is more than a rebuild's first step takes. */
async function twoCollections() {
  const world = testConsole();
  const ids = {};
  for (const name of ["large", "small"]) {
    world.pages.set(`https://${name}.example/`, guide());
    ids[name] = (await world.collect([`https://${name}.example/`], name)).id;
  }
  await world.run();
  for (const name in ids) world.pages.set(`https://${name}.example/`, GONE);
  await world.pass(96, 12);
  const urls = range(2499).map((n) => `https://many.example/${n}`);
  await addLinks(
    world.home,
    ids.large,
    urls.map((url) => ({ url, cited: url, where: "" })),
  );
  await sweep(world.home, { final: true });
  return { ...world, ids, admin: await world.signIn() };
}

test.each(Object.keys(DAMAGES))("after %s, pages tell of the rebuild, and the sweep finishes it", async (kind) => {
  const { home, ids, admin, app, call } = await twoCollections();
  for (const id of Object.values(ids)) await DAMAGES[kind](home, id);

  const inbox = await admin.get("/");
  expect(inbox).toMatchObject({ status: 200, text: expect.stringContaining("small.example") });
  expect(inbox.text).toMatch(/“large” are not listed yet.*about (7[6-9]|8[0-4])% done/);
  expect(await admin.get(`/collections/${ids.large}/links`)).toMatchObject({
    status: 503,
    text: expect.stringMatching(/Being rebuilt.*2,000 links so far.*Look again/),
  });
  expect((await admin.get(`/collections/${ids.small}/links`)).status).toBe(200);

  const { token } = await call("createToken", { role: "viewer", name: "script" });
  const get = async (path) =>
    (await app.request(`/v1${path}`, { headers: { Authorization: `Bearer ${token}` } })).json();
  expect(await get("/incidents")).toMatchObject({ items: [{}], rebuilding: [{ name: "large", links: 2000 }] });
  expect(await get("/incidents?collection=large")).toMatchObject({ status: 503 });
  expect((await get("/collections")).items).toMatchObject([{ links: 2500 }, { links: 1 }]);
  expect(home.logged.filter(({ level }) => level === "error")).toEqual([]);

  await sweep(home);
  const after = await get("/incidents");
  expect([after.items.length, after.rebuilding]).toEqual([2, undefined]);
  expect(await get(`/collections/${ids.large}/resources?limit=1`)).toMatchObject({ total: 2500 });
});
