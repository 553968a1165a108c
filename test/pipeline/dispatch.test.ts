import { expect, test } from "vitest";
import { dispatch, ROUND_MS } from "../../lib/pipeline/dispatch.ts";
import { fetchVisits } from "../../lib/pipeline/fetch.ts";
import { sweep } from "../../lib/pipeline/sweep.ts";
import { HOUR_MS, iso, MINUTE_MS } from "../../lib/ports/clock.ts";
import { dues } from "../../lib/store/records/due.ts";
import { visitAgain } from "../../lib/store/schedule.ts";
import { testHome } from "../support/home.ts";
import { guide } from "../support/pages.ts";

async function deployment(urls) {
  const world = testHome();
  const sent = [];
  const { clock } = world.home;
  const send = async (messages) =>
    sent.push(...messages.map(({ body, delayMs }) => ({ ...JSON.parse(body), body, atMs: clock.nowMs() + delayMs })));
  const home = { ...world.home, queue: { send } };
  async function rounds(count) {
    const results = [];
    for (let round = 0; round < count; round++) {
      results.push(await dispatch(home));
      clock.advance(ROUND_MS);
    }
    return results;
  }
  return { ...world, ...(await world.collect(urls)), home, sent, rounds };
}

const onHost = (count, host = "big.example") => Array.from({ length: count }, (_, i) => `https://${host}/${i}`);
const gapsMs = (sent) =>
  sent
    .map(({ atMs }) => atMs)
    .sort((a, b) => a - b)
    .flatMap((atMs, i, all) => (i ? atMs - all[i - 1] : []));

test("a big host's links are spread over later rounds, three seconds apart, while other hosts go at once", async () => {
  const { sent, rounds } = await deployment([...onHost(450), "https://small.example/"]);
  const results = await rounds(6);
  expect(results.map((result) => result.sent)).toEqual([101, 100, 100, 100, 50, 0]);
  // Each is moved once, however long it has to wait.
  expect(results.map((result) => result.postponed)).toEqual([350, 0, 0, 0, 0, 0]);
  expect(new Set(sent.map(({ resourceId }) => resourceId)).size).toBe(451);
  expect(Math.min(...gapsMs(sent.filter(({ host }) => host === "big.example")))).toBe(3000);
});

test("the next interval finds the slots already spread", async () => {
  const { call, id, sent, rounds } = await deployment(onHost(250));
  await call("updateCollection", { id, watching: { everyHours: 1 } });
  const results = await rounds(24);
  expect(sent).toHaveLength(500);
  expect(results.slice(1).every(({ postponed }) => postponed === 0)).toBe(true);
});

test("a host with more links than slots gets longer intervals, none is starved, and that is reported once", async () => {
  const { call, id, sent, rounds, run, home } = await deployment(onHost(40));
  await call("updateCollection", { id, watching: { everyHours: 1 } });
  await call("setHostRule", { host: "big.example", dailyBudget: 24 * 20 });
  const results = await rounds(12 * 4);
  const visitsOfEach = Object.values(
    sent.reduce((counts, { resourceId }) => Object.assign(counts, { [resourceId]: (counts[resourceId] ?? 0) + 1 }), {}),
  );
  expect(visitsOfEach).toHaveLength(40);
  expect(Math.max(...visitsOfEach) - Math.min(...visitsOfEach)).toBeLessThanOrEqual(1);
  expect(Math.min(...gapsMs(sent))).toBeGreaterThanOrEqual(3 * MINUTE_MS);
  expect(results[0].oversubscribed).toEqual(["big.example"]);
  expect((await call("listBacklogs", {})).items).toMatchObject([{ host: "big.example", oversubscribed: true }]);
  await run({ collectionId: "none" });
  expect(home.mail.sent.map(({ subject }) => subject)).toEqual([expect.stringContaining("big.example")]);
});

test("a deployment that cannot send mail hears of an oversubscribed host by the topic", async () => {
  const { call, id, home } = await deployment(onHost(40));
  await call("updateCollection", { id, watching: { everyHours: 1 } });
  await call("setHostRule", { host: "big.example", dailyBudget: 24 * 20 });
  await dispatch({ ...home, mail: undefined, topic: undefined });
  const { sent, failed } = await sweep({ ...home, mail: undefined });
  expect(sent).toMatchObject([{ channel: "topic", subject: expect.stringContaining("big.example") }]);
  expect(failed).toEqual([]);
});

test("a round that runs out of time is carried on by the next", async () => {
  const { home, sent } = await deployment(Array.from({ length: 1000 }, (_, i) => `https://site-${i}.example/`));
  const first = await dispatch(home, { deadlineMs: 0 });
  expect(first.sent).toBeLessThan(1000);
  await dispatch(home);
  expect(new Set(sent.map(({ resourceId }) => resourceId)).size).toBe(1000);
  expect(sent).toHaveLength(1000);
});

test("a send that fails leaves its visits due, and says how overdue they are", async () => {
  const { home } = await deployment(onHost(3));
  await expect(dispatch({ ...home, queue: { send: () => Promise.reject(new Error("no queue")) } })).rejects.toThrow();
  home.clock.advance(HOUR_MS);
  expect(await dispatch(home)).toMatchObject({ sent: 3, overdueMs: HOUR_MS });
});

test.each([
  { name: "a paused collection", change: ({ call, id }) => call("updateCollection", { id, paused: true }) },
  { name: "a paused link", change: ({ call, ids }) => call("updateResource", { id: ids[0], paused: true }) },
  {
    name: "a host that is left alone",
    change: ({ call }) => call("setHostRule", { host: "big.example", leaveAlone: true }),
  },
])("nothing is sent for $name", async ({ change }) => {
  const world = await deployment(onHost(1));
  await change(world);
  expect(await world.rounds(2)).toMatchObject([{ sent: 0 }, { sent: 0, overdueMs: 0 }]);
});

test("a visit that loses its host becomes due again, and sends no message", async () => {
  const { home, pages, sent, rounds, ids } = await deployment(onHost(2));
  pages.set("https://big.example/*", { body: guide(), tookMs: 9000 });
  await rounds(1);
  expect(
    await fetchVisits(
      home,
      sent.map(({ body }, i) => ({ id: String(i), body })),
    ),
  ).toEqual([]);
  expect(sent).toHaveLength(2);
  const waiting = await dues.getMany(
    home.table,
    ids.map((resourceId) => ({ resourceId })),
  );
  expect(waiting.filter(({ dueAt }) => dueAt < iso(home.clock.nowMs() + HOUR_MS))).toMatchObject([{ reserved: true }]);
});

test("a confirming visit that is asked for before dispatch has moved the due time is not overwritten", async () => {
  const { home, ids } = await deployment(onHost(1));
  const confirmAtMs = home.clock.nowMs() + HOUR_MS;
  const send = ([{ body }]) => visitAgain(home.table, JSON.parse(body), confirmAtMs);
  await dispatch({ ...home, queue: { send } });
  expect(await dues.get(home.table, { resourceId: ids[0] })).toMatchObject({ dueAt: iso(confirmAtMs) });
});

test.each([
  { fetchers: 2, sent: 10_400, lastsMs: ROUND_MS },
  { fetchers: 25, sent: 12_000, lastsMs: 82_000 },
])("a round sends what $fetchers fetch functions can visit, spread at their rate", async ({ fetchers, ...wanted }) => {
  const { home, id: collectionId, sent } = await deployment([]);
  const dueAt = iso(home.clock.nowMs());
  const dueOf = (_, n) =>
    dues.toRow({ resourceId: `${n}`, collectionId, host: `${n}.example`, address: `${n}`, dueAt });
  await home.table.putMany(Array.from({ length: 12_000 }, dueOf));
  await dispatch(home, { fetchers });
  expect(sent.length).toBeGreaterThanOrEqual(wanted.sent - 400);
  expect(sent.length).toBeLessThanOrEqual(wanted.sent + 400);
  expect(Math.abs(sent.at(-1).atMs - sent[0].atMs - wanted.lastsMs)).toBeLessThan(6000);
});
