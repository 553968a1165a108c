import { expect, test } from "vitest";
import { offerLinks } from "../../lib/features/suggestions/queue.ts";
import { testConsole } from "../support/console.ts";
import { openTab } from "../support/screens.ts";
import { apiary, pageOn } from "../support/topics.ts";

const FOUND = "https://out.example/on";

async function signedIn() {
  const world = await apiary(testConsole());
  return { ...world, curator: await world.signIn(), at: `/collections/${world.id}` };
}

test("a curator discovers a link, accepts it, and takes that back", async () => {
  const { curator, at, pages, urls, pass, runJobs, call, id } = await signedIn();
  pages.set(urls[0], pageOn("bees", 0, [FOUND])).set(FOUND, pageOn("bees", 50));
  await pass(24);
  await curator.post(`${at}/suggestions/discover`);
  await runJobs();
  expect((await curator.get(`${at}/suggestions`)).text).toContain("1 on the topic, of 1 link fetched");
  await curator.post(`${at}/suggestions/actions`, { action: "accept", ids: FOUND });
  expect((await call("getCollection", { id })).links).toBe(urls.length + 1);
  expect((await curator.get(`${at}/suggestions?state=accepted`)).text).toContain("out.example/on");
  await curator.post(`${at}/suggestions/actions`, { action: "undo", ids: FOUND });
  expect((await call("getCollection", { id })).links).toBe(urls.length);
});

test("what a suggested page says of itself stays text", async () => {
  const { curator, at, home, id } = await signedIn();
  const evil = "<script>alert(1)</script>";
  await offerLinks(home, id, [
    { url: FOUND, pageTitle: evil, excerpt: evil, mention: { source: evil, url: "javascript:alert(1)" } },
  ]);
  const { text } = await curator.get(`${at}/suggestions`);
  expect([text.includes("&lt;script&gt;alert"), text.includes(evil), text.includes("javascript:")]).toEqual([
    true,
    false,
    false,
  ]);
});

test("the topic is shown, tried on a page, and forgotten", async () => {
  const { curator, at, pages, runJobs } = await signedIn();
  expect((await curator.get(`${at}/topic`)).text).toContain(" honey ");
  pages.set(FOUND, pageOn("trains", 50));
  const { location } = await curator.post(`${at}/topic/scores`, { urls: FOUND });
  await runJobs();
  expect((await curator.get(location)).text).toContain("Off topic");
  const question = await (await openTab(curator, `${at}/topic`)).press("Forget the topic…");
  expect((await curator.get(`${at}/topic`)).text).toContain(" honey ");
  await question.press("Forget the topic");
  expect((await curator.get(`${at}/topic`)).text).toContain("No topic yet");
});

test("an old budget form keeps what a colleague has saved since", async () => {
  const { curator, at, call, id } = await signedIn();
  const old = await openTab(curator, `${at}/suggestions`);
  await call("updateDiscovery", { id, perDay: 7 });
  await old.press("Save", { daily: "yes" });
  expect(await call("getDiscovery", { id })).toMatchObject({ perDay: 7, daily: true });
});

test("dynamics are measured, and bounds the wrong way round come back as typed", async () => {
  const { curator, at, pass, runJobs, ids } = await signedIn();
  await pass(48);
  await curator.post(`${at}/dynamics`);
  await runJobs();
  expect((await curator.get(`${at}/dynamics`)).text).toContain("The half-life has not been reached");
  expect((await curator.get(`/resources/${ids[0]}`)).text).toContain("0.00 (0 of 2 revisits)");
  const refused = await curator.post(`${at}/dynamics/schedule`, { adaptive: "on", minHours: "99", maxHours: "48" });
  expect([refused.status, refused.text.includes('value="99"')]).toEqual([400, true]);
});
