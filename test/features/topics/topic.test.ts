import { expect, test, vi } from "vitest";
import { runJob } from "../../../lib/app/jobs/run.ts";
import { callAs } from "../../../lib/app/registry.ts";
import { offerLinks } from "../../../lib/features/suggestions/queue.ts";
import { REFINE_AFTER_MS } from "../../../lib/features/topics/operations/topic.ts";
import { MINUTE_MS } from "../../../lib/ports/clock.ts";
import { range } from "../../../lib/stats/descriptive.ts";
import { testHome } from "../../support/home.ts";
import { apiary, collectionOn, pageOn } from "../../support/topics.ts";

const STRAY = "https://stray.example/";

test("pages are scored by address, and one that cannot be read says why", async () => {
  const { pages, perform } = await apiary();
  pages.set("https://new.example/on", pageOn("bees", 50)).set("https://new.example/off", pageOn("trains", 50));
  const { rows } = await perform("scorePages", {
    urls: ["on", "off", "gone"].map((path) => `https://new.example/${path}`),
  });
  expect(rows).toMatchObject([
    { relevant: true },
    { relevant: false },
    { relevant: false, score: null, reason: expect.stringContaining("404") },
  ]);
});

test("a page that answers but looks wrong is scored all the same, with the reason", async () => {
  const { pages, perform } = await apiary();
  pages.set(
    STRAY,
    "<title>Welcome to nginx!</title><h1>Welcome to nginx!</h1><p>The nginx web server is successfully installed.</p>",
  );
  expect((await perform("scorePages", { urls: [STRAY] })).rows).toMatchObject([
    { relevant: false, score: expect.any(Number), reason: expect.any(String) },
  ]);
});

test.each([
  {
    name: "the collection has too few pages",
    own: 4,
    others: 5,
    says: '"bees" has 4 readable pages, which is too few',
  },
  {
    name: "the other has too few",
    own: 5,
    others: 1,
    says: '"trains" has 1 readable page outside "bees", which is too few',
  },
  { name: "nothing has been visited", own: 5, others: 5, visited: false, says: '"bees" has 0 readable pages' },
])("training says so when $name", async ({ own, others, visited = true, says }) => {
  const app = testHome();
  await collectionOn(app, "bees", own);
  await collectionOn(app, "trains", others);
  if (visited) await app.run();
  await app.call("trainTopic", { id: "bees", against: "trains" });
  await app.runJobs();
  expect(await app.call("getTopic", { id: "bees" })).toMatchObject({
    topic: undefined,
    job: { error: expect.stringContaining(says) },
  });
});

test("a collection is not learnt against itself, or against one that the curator may not see", async () => {
  const app = await apiary();
  await collectionOn(app, "trains", 5);
  const call = callAs({ home: app.home, actor: { id: "c", name: "c", roles: { [app.id]: "curator" } } });
  await expect(call("trainTopic", { id: app.id, against: "BEES" })).rejects.toThrow("another collection");
  await expect(call("trainTopic", { id: app.id, against: "trains" })).rejects.toThrow('no collection "trains"');
});

test("a member that never changes is flagged by training, and cleared when its page comes onto the topic", async () => {
  const app = testHome();
  const { id } = await collectionOn(app, "bees", 9);
  app.pages.set(STRAY, pageOn("trains", 1));
  await app.call("addResources", { id, urls: [STRAY] });
  await app.run();
  await app.call("trainTopic", { id });
  await app.runJobs();
  expect((await app.call("listStrays", { id })).items).toMatchObject([{ url: STRAY }]);
  app.pages.set(STRAY, pageOn("bees", 77));
  await app.pass(24);
  expect((await app.call("listStrays", { id })).items).toEqual([]);
});

test("a link that is added later is flagged at its first visit, and leaves the list when it is removed", async () => {
  const { pages, call, run, id } = await apiary();
  pages.set(STRAY, pageOn("trains", 1));
  const [added] = (await call("addResources", { id, urls: [STRAY] })).items;
  await run();
  expect((await call("listStrays", { id })).total).toBe(1);
  await call("changeResources", { id, action: "remove", ids: [added.id] });
  expect((await call("listStrays", { id })).total).toBe(0);
});

test("a member whose first change after training leaves the topic is a topic-shift, flagged until it returns", async () => {
  const { pages, pass, urls, home, ids, call, id } = await apiary();
  pages.set(urls[0], pageOn("trains", 1));
  expect((await pass(24)).find(({ url }) => url === urls[0]).verdict).toBe("topic-shift");
  const { items } = await home.table.query({ pk: `r#${ids[0]}`, prefix: "visit#", reverse: true });
  expect(items[0].judged.advice).toEqual({ relevance: expect.closeTo(0, 1), wasOnTopic: true });
  expect((await call("listStrays", { id })).total).toBe(1);
  pages.set(urls[0], pageOn("bees", 0));
  await pass(24);
  expect((await call("listStrays", { id })).total).toBe(0);
});

test("visits read the topic once for each training, and never once it is forgotten", async () => {
  const { home, pages, urls, pass, call, id } = await apiary();
  const get = vi.spyOn(home.blobs, "get");
  for (const seed of [20, 40]) {
    for (const [i, url] of urls.entries()) pages.set(url, pageOn("bees", seed + i));
    await pass(24);
    await call("deleteTopic", { id });
  }
  expect(get.mock.calls.filter(([key]) => key.endsWith("/topic"))).toEqual([]);
  await expect(call("scorePages", { id, urls: [STRAY] })).rejects.toThrow("has no topic yet");
});

test("a rejection refines the topic a little later, against the same collection", async () => {
  const app = await apiary();
  const { call, id, home, pages, perform } = app;
  await collectionOn(app, "trains", 6);
  await app.run();
  await perform("trainTopic", { against: "trains" });
  pages.set(STRAY, pageOn("bread", 1)).set(`${STRAY}2`, pageOn("bread", 2));
  const score = async () => (await perform("scorePages", { urls: [`${STRAY}2`] })).rows[0].score;
  const before = await score();
  await offerLinks(home, id, [{ url: STRAY }]);
  await call("decideSuggestions", { id, action: "reject", urls: [STRAY] });
  home.clock.advance(REFINE_AFTER_MS);
  await app.runJobs();
  expect((await call("getTopic", { id })).topic).toMatchObject({
    against: { name: "trains" },
    pages: { rejected: 1 },
    f1: 1,
  });
  expect(await score()).toBeLessThan(before - 0.1);
});

test("rejected links on a slow host do not keep training from ending in one turn", async () => {
  const { call, id, home, pages } = await apiary();
  const urls = range(10).map((n) => `${STRAY}${n}`);
  for (const url of urls) pages.set(url, { status: 500, tookMs: 29_000 });
  await offerLinks(
    home,
    id,
    urls.map((url) => ({ url })),
  );
  await call("decideSuggestions", { id, action: "reject", urls });
  const job = await call("trainTopic", { id });
  await runJob(home, job.id, { deadlineMs: home.clock.nowMs() + 4 * MINUTE_MS });
  expect((await call("getJob", { id: job.id })).state).toBe("done");
});
