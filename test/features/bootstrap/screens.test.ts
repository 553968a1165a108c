import { expect, test } from "vitest";
import { testConsole } from "../../support/console.ts";
import { startSocial } from "../../support/social.ts";

async function open() {
  const { settings } = await startSocial({ articles: { Bees: ["https://a.example/"] } });
  const world = testConsole({ loopback: true, settings });
  const { id } = await world.call("createCollection", { name: "Bees" });
  return { ...world, id, curator: await world.signIn(), path: `/collections/${id}/suggestions/find` };
}

test("an empty collection offers the form, which lists only the sources that are set up", async () => {
  const { curator, id, path } = await open();
  for (const tab of ["", "/import", "/suggestions"])
    expect((await curator.get(`/collections/${id}${tab}`)).text).toContain(`href="${path}"`);
  const { text } = await curator.get(path);
  expect(text).toContain('<option value="wikipedia"');
  expect(text).not.toContain('<option value="x"');
  expect(text).toContain("An administrator can set LINKDRIFT_X_KEY.");
});

test("a query that cannot work is refused, and stays in the form", async () => {
  const { curator, path } = await open();
  const { text } = await curator.post(path, { source: "mastodon", query: "honey bees" });
  expect(text).toMatch(/Mastodon is read by hashtag.*value="honey bees"/s);
});

test("a job that fails says why, above the form", async () => {
  const { curator, path, runJobs } = await open();
  const { location } = await curator.post(path, { source: "wikipedia", query: "<b>Wasps" });
  await runJobs();
  expect((await curator.get(location)).text).toMatch(/has no article &quot;&lt;b&gt;Wasps.*name="query"/s);
});

test("a job can be stopped", async () => {
  const { curator, id, path, call, runJobs } = await open();
  const { location } = await curator.post(path, { source: "wikipedia", query: "Bees" });
  expect((await curator.get(location)).text).toContain("Stop looking");
  await curator.post(`${location}/stop`);
  await runJobs();
  expect((await call("listSuggestions", { id })).items).toEqual([]);
});
