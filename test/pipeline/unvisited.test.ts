import { expect, test } from "vitest";
import { dispatch } from "../../lib/pipeline/dispatch.ts";
import { DAY_MS } from "../../lib/ports/clock.ts";
import { setHostRule } from "../../lib/web/host-rules.ts";
import { testHome } from "../support/home.ts";
import { GONE, guide } from "../support/pages.ts";

async function site(count, page) {
  const world = testHome();
  const urls = Array.from({ length: count }, (_, i) => `https://www.site.example/${i}`);
  const serve = (answer) => urls.map((url) => world.pages.set(url, answer));
  serve(page);
  const { id, ids } = await world.collect(urls);
  async function totals() {
    const all = (await world.call("getCollection", { id })).totals;
    return Object.fromEntries(Object.entries(all).filter(([, links]) => links > 0));
  }
  const reasons = async () =>
    (await Promise.all(ids.map((id) => world.call("getResource", { id })))).flatMap((it) => it.reasons);
  return { ...world, id, urls, serve, totals, reasons };
}

test.each([
  { name: "refuses every page", answer: { status: 403 }, asked: 5 },
  { name: "asks for an hour's peace", answer: { status: 429, headers: { "retry-after": "3600" } }, asked: 1 },
])("the links of a host that $name could not be checked, until it relents", async ({ answer, asked }) => {
  const { run, pass, serve, totals, reasons } = await site(30, answer);
  expect(await run()).toHaveLength(asked);
  expect(await totals()).toEqual({ unchecked: 30 });
  expect((await reasons()).filter((reason) => /has not been asked for/.test(reason))).toHaveLength(30 - asked);
  serve(guide());
  await pass(25, 25);
  expect(await totals()).toEqual({ healthy: 30 });
});

test("a rule to leave a host alone shows at once, and lifting it brings the visits forward", async () => {
  const { run, call, totals, reasons } = await site(3, guide());
  await run();
  await call("setHostRule", { host: "site.example", leaveAlone: true });
  expect([await totals(), await reasons()]).toEqual([
    { unchecked: 3 },
    Array(3).fill(expect.stringMatching(/never to visit/)),
  ]);
  await call("setHostRule", { host: "site.example" });
  await run();
  expect(await totals()).toEqual({ healthy: 3 });
});

test("an open incident outlasts such a rule", async () => {
  const { run, pass, call, totals } = await site(1, GONE);
  await run();
  await pass(48, 6);
  await call("setHostRule", { host: "site.example", leaveAlone: true });
  await pass(48);
  expect(await totals()).toEqual({ problem: 1 });
});

test.each([
  { home: "one machine", turn: (world) => world.run() },
  { home: "AWS", turn: (world) => dispatch(world.home) },
])("on $home, a link that falls due on a host that is left alone could not be checked", async ({ turn }) => {
  const world = await site(2, guide());
  await world.run();
  await setHostRule(world.home.table, { host: "site.example", leaveAlone: true });
  world.home.clock.advance(DAY_MS);
  await turn(world);
  expect(await world.totals()).toEqual({ unchecked: 2 });
});

test("on AWS, links that are put off behind a host's back-off could not be checked", async () => {
  const { home, totals } = await site(150, guide());
  for (let blocks = 0; blocks < 8; blocks++) await home.web.noteBlocked("www.site.example", true);
  await dispatch(home);
  expect(await totals()).toEqual({ unchecked: 150 });
});

test("resuming a collection visits its links at once", async () => {
  const { id, call, run, pass } = await site(3, guide());
  await run();
  await call("updateCollection", { id, paused: true });
  expect(await pass(72)).toEqual([]);
  await call("updateCollection", { id, paused: false });
  expect(await run()).toHaveLength(3);
});

test("a shorter interval holds from the very next run", async () => {
  const { id, call, run, pass } = await site(3, guide());
  await run();
  await pass(3);
  await call("updateCollection", { id, watching: { everyHours: 2 } });
  expect(await run()).toHaveLength(3);
});
