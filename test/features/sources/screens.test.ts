import { expect, test } from "vitest";
import { uploadKey } from "../../../lib/app/imports/operations.ts";
import { testConsole } from "../../support/console.ts";
import { a, guide } from "./scanning.ts";

const [SITE, CITED] = ["https://guides.example.edu/", "https://example.org/report"];

async function consoleWithSite() {
  const world = testConsole();
  world.pages.set(SITE, guide("Research guides", a(CITED, "the &lt;b&gt;report")));
  world.pages.set(`${SITE}links.txt`, { body: CITED, headers: { "content-type": "text/plain" } });
  const { id } = await world.call("createCollection", { name: "Guides" });
  return { ...world, id, base: `/collections/${id}`, admin: await world.signIn() };
}

test.each([
  { name: "a site's address", text: "guides.example.edu", leadsTo: /\/new-source\?url=.*kind=site/ },
  { name: "a list's address", text: `${SITE}links.txt`, leadsTo: /\/previews\// },
  { name: "a pasted list", text: `${CITED}\n${SITE}`, leadsTo: /\/previews\// },
])("the one form knows $name", async ({ text, leadsTo }) => {
  const { admin, base } = await consoleWithSite();
  expect((await admin.post(`${base}/sources`, { text })).location).toMatch(leadsTo);
});

test.each([
  { text: "", says: "Give an address" },
  { text: `${SITE}missing`, says: "HTTP 404" },
])("it says what is wrong with $text", async ({ text, says }) => {
  const { admin, base } = await consoleWithSite();
  expect(await admin.post(`${base}/sources`, { text })).toMatchObject({
    status: 400,
    text: expect.stringContaining(says),
  });
});

test("a source shows its progress, its reading and its citations, beside imported and followed lists", async () => {
  const { admin, base, id, call, runJobs } = await consoleWithSite();
  const { location } = await admin.post(`${base}/new-source`, { url: SITE, kind: "site", everyHours: "24" });
  expect((await admin.get(location)).text).toContain("<progress");
  await call("startImport", { id, text: CITED, source: "reading-list.csv" });
  await call("followList", { id, url: `${SITE}links.txt` });
  await runJobs();
  const { text } = await admin.get(location);
  for (const part of ["It cites 1 link in 1 place", "Every day", "the &lt;b&gt;report"]) expect(text).toContain(part);
  const listed = (await admin.get(`${base}/sources`)).text;
  for (const part of ["Research guides", "reading-list.csv", "Followed list"]) expect(listed).toContain(part);
  await admin.post(`${location}/remove`);
  expect((await call("listSources", { id })).items).toEqual([]);
});

test("the Import page has the same one form", async () => {
  const { admin, base } = await consoleWithSite();
  const { text } = await admin.get(`${base}/import`);
  expect([text.match(/type="file"/g).length, text.includes(`action="${base}/sources"`)]).toEqual([1, true]);
  expect((await admin.post(`${base}/import`, { text: `${CITED}\n${SITE}` })).location).toMatch(/\/previews\//);
});

test("a document that is uploaded under a new name asks whether it replaces the earlier one", async () => {
  const { admin, base, id, call, runJobs, home } = await consoleWithSite();
  for (const fileName of ["reading.md", "reading (1).md"]) {
    await home.blobs.put(uploadKey(id, "one"), Buffer.from(`[The report](${CITED})`));
    await call("startScan", { id, upload: "one", fileName });
    await runJobs();
  }
  const { items } = await call("listSources", { id });
  const [later, earlier] = ["reading (1).md", "reading.md"].map((name) => items.find((one) => one.name === name).id);
  const page = async () => (await admin.get(`${base}/sources/${later}`)).text;
  expect(await page()).toContain(`action="${base}/sources/${earlier}/remove"`);
  await admin.post(`${base}/sources/${earlier}/remove`, { retire: "on" });
  expect(await page()).not.toContain("Does it replace");
});
