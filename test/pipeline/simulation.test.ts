// Drives the real stages as AWS would, on a virtual clock, while every call to a port may go wrong.
// SEEDS=1000 runs more of them.
import crypto from "node:crypto";
import { syncBuiltinESMExports } from "node:module";
import { expect, onTestFinished, test, vi } from "vitest";
import { analyze } from "../../lib/pipeline/analyze.ts";
import { dispatch } from "../../lib/pipeline/dispatch.ts";
import { fetchVisits } from "../../lib/pipeline/fetch.ts";
import { relearn } from "../../lib/pipeline/relearn.ts";
import { sweep } from "../../lib/pipeline/sweep.ts";
import { DAY_MS, HOUR_MS } from "../../lib/ports/clock.ts";
import { GuardFailedError, StoreUnavailableError } from "../../lib/ports/errors.ts";
import { chunks, collect } from "../../lib/ports/many.ts";
import { range } from "../../lib/stats/descriptive.ts";
import { seededRandom, shuffled } from "../../lib/stats/random.ts";
import { linksOf } from "../../lib/store/catalogue/read.ts";
import { addLinks } from "../../lib/store/links.ts";
import { memberIds, membershipPks } from "../../lib/store/memberships.ts";
import { migrate } from "../../lib/store/migration/migrate.ts";
import { CITATION_PREFIX } from "../../lib/store/records/citation.ts";
import { heads, models } from "../../lib/store/records/head.ts";
import { INCIDENT_PREFIX, incidents } from "../../lib/store/records/incident.ts";
import { linkPk } from "../../lib/store/records/link.ts";
import { visits, visitsOf } from "../../lib/store/records/visit.ts";
import { createWeb } from "../../lib/web/web.ts";
import { dyingAt, unreliable } from "../support/faults.ts";
import { testHome } from "../support/home.ts";
import { fillWithFormatOne, RECORDED } from "../support/overlap.ts";
import { GONE, guide, PARKED } from "../support/pages.ts";
import { START_MS } from "../support/ports.ts";

const STORMY_DAYS = 5;
const CALM_DAYS = 1;
const ROUND_HOURS = 3;
/** Faults delay a visit by rounds. One that is lost leaves a gap of two whole intervals. */
const LOST_VISIT_GAP_MS = 2 * DAY_MS - HOUR_MS;

/** What each link answers on a day, and the incident that it must end with. */
const LINKS = {
  "https://a.example/lively": { on: (day) => guide(day) },
  "https://a.example/still": { on: () => guide(50) },
  "https://a.example/gone": { on: (day) => (day < 2 ? guide(60) : GONE), problem: "not-found" },
  "https://b.example/sold": { on: (day) => (day < 3 ? guide(70 + day) : PARKED), problem: "parked" },
};

/** Ids decide the order of work, so they too must follow from the seed. */
function seedEverything(random) {
  const spies = [
    vi.spyOn(Math, "random").mockImplementation(random),
    vi.spyOn(crypto, "randomBytes").mockImplementation((size) => Buffer.from(range(size).map(() => random() * 256))),
  ];
  syncBuiltinESMExports();
  onTestFinished(() => {
    for (const spy of spies) spy.mockRestore();
    syncBuiltinESMExports();
  });
}

/** With `isUpgrade`, it starts from a store of format 1, which is migrated meanwhile by processes that keep dying. */
async function simulate(seed, isUpgrade = false) {
  const random = seededRandom(seed);
  seedEverything(random);
  const world = testHome();
  const { home: calm, pages, network } = world;
  const weather = { chance: 0.005 + 0.025 * random() };
  const queue = [];
  const send = async (messages) =>
    queue.push(...messages.map(({ body, delayMs = 0 }) => ({ id: `${random()}`, body, delayMs })));
  const workers = range(3).map(() => {
    const ports = unreliable({ ...calm, queue: { send } }, random, weather);
    return { ...ports, web: createWeb(ports, calm.settings, { transport: network.transport }) };
  });
  const anyWorker = () => workers[Math.floor(random() * workers.length)];
  const mortalWorker = () =>
    isUpgrade && weather.chance > 0 && random() < 0.3 ? dyingAt(anyWorker(), 1 + random() * 6) : anyWorker();
  const redelivered = (items) =>
    shuffled(
      items.flatMap((item) => (random() < weather.chance * 8 ? [item, item] : [item])),
      random,
    );

  /** Whether the work went through. Any error but an injected one is a fault. */
  const survived = (work) =>
    work.then(
      () => true,
      (error) =>
        error instanceof StoreUnavailableError || error instanceof GuardFailedError ? false : Promise.reject(error),
    );

  async function fetchBatch(batch) {
    await calm.clock.sleep(random() < 0.5 ? batch[0].delayMs : 0);
    const failed = await fetchVisits(anyWorker(), batch);
    queue.push(...batch.filter(({ id }) => failed.includes(id)));
  }
  async function wakeAnalyze() {
    const wakeUps = (await calm.feed.peek("analyze", 100)).filter(() => random() >= weather.chance * 8);
    await Promise.all(
      redelivered(wakeUps).map(
        async ({ id, key }) => (await survived(analyze(mortalWorker(), key))) && calm.feed.acknowledge("analyze", [id]),
      ),
    );
  }

  let [isMigrated, kills] = [!isUpgrade, 0];
  /** Two may run at once. They live longer as the days pass, so that the migration lasts into the days of the incidents. */
  async function migrating(hour) {
    if (isMigrated) return;
    const attempt = async () =>
      (await survived(migrate(dyingAt(anyWorker(), 1 + random() * (2 + hour / 10))))) || void kills++;
    isMigrated = (await Promise.all(redelivered([0]).map(attempt))).includes(true);
  }

  async function fill() {
    if (isUpgrade) return fillWithFormatOne(calm).then(() => RECORDED.ids);
    const { id } = await world.collect([]);
    const entries = Object.keys(LINKS).map((url) => ({ url, cited: url, where: "" }));
    while (!(await survived(addLinks(anyWorker(), id, entries))));
    // With odd seeds a second collection has the same addresses, so the two share messages and answers.
    return seed % 2 ? [id, (await world.collect(Object.keys(LINKS), "Twin")).id] : [id];
  }

  const [id, ...twins] = await fill();
  for (let hour = 0; hour < (STORMY_DAYS + CALM_DAYS) * 24; hour += ROUND_HOURS) {
    calm.clock.advance(Math.max(0, START_MS + hour * HOUR_MS - calm.clock.nowMs()));
    const day = Math.floor(hour / 24);
    if (day === STORMY_DAYS) weather.chance = 0;
    for (const [url, { on }] of Object.entries(LINKS)) pages.set(url, on(day));
    // Dispatch really runs every five minutes, so one that fails is soon followed by another.
    while (!(await Promise.all(redelivered([0]).map(() => survived(dispatch(anyWorker()))))).includes(true));
    // The queue and the stream retry within minutes, so each gets a few turns before the next round.
    for (let turn = 0; turn < 3; turn++) {
      await Promise.all([
        ...chunks(redelivered(queue.splice(0)), 2).map(fetchBatch),
        wakeAnalyze(),
        turn === 0 && migrating(hour),
      ]);
    }
    await Promise.all(redelivered([0]).map(() => survived(sweep(mortalWorker()))));
  }
  return { ...world, id, twins, isMigrated, kills };
}

async function expectNothingLostOrDoubled({ home, id, twins, network }) {
  const { table } = home;
  const catalogue = await collect(linksOf(home, id));
  expect(catalogue.map(({ url }) => url)).toEqual(Object.keys(LINKS).sort());
  for (const twin of twins) catalogue.push(...(await collect(linksOf(home, twin))));

  for (const { id: resourceId, url, standing } of catalogue) {
    const history = await collect(visits.all(table, visitsOf(resourceId)));
    const times = [START_MS, ...history.map(({ time }) => Date.parse(time)), home.clock.nowMs()];
    expect(Math.max(...times.slice(1).map((time, i) => time - times[i])), `a lost visit to ${url}`).toBeLessThan(
      LOST_VISIT_GAP_MS,
    );
    expect(history.filter(({ judged }) => !judged)).toEqual([]);

    // A clean replay of the visits arrives at the same state only if each was stepped exactly once.
    const state = async () => {
      const [{ track, visits }, model] = [
        await heads.get(table, { resourceId }),
        await models.get(table, { resourceId }),
      ];
      return { track, visits, model: Buffer.from(model.bytes).toString("hex") };
    };
    const reached = await state();
    await relearn(home, resourceId);
    expect(reached, url).toEqual({ ...(await state()), visits: history.length });

    const problems = [LINKS[url].problem ?? []].flat();
    const stored = await collect(incidents.all(table, { pk: linkPk(resourceId), prefix: INCIDENT_PREFIX }));
    expect(
      stored.map(({ problem }) => problem),
      url,
    ).toEqual(problems);
    expect(standing.incident?.problem).toBe(problems[0]);
    // A message may come twice, but then under the same id.
    expect(new Set(home.mail.sent.filter(({ text }) => text.includes(url)).map((letter) => letter.id)).size, url).toBe(
      (1 + twins.length) * problems.length,
    );
  }
  for (const host of ["a.example", "b.example"])
    expect(Math.min(...network.gapsMs(host)), host).toBeGreaterThanOrEqual(1000);
  expect(
    home.logged.filter(({ details }) => details?.error && !/throttled|was lost|killed/.test(details.error.message)),
  ).toEqual([]);
}

const seeds = (usual) => range(Number(process.env.SEEDS ?? usual));

test.each(seeds(8))("seed %i loses nothing and does nothing twice", async (seed) => {
  await expectNothingLostOrDoubled(await simulate(seed));
});

test.each(seeds(4))("seed %i does the same while a store of format 1 is migrated", async (seed) => {
  const world = await simulate(seed, true);
  const { home, id, twins, isMigrated, kills } = world;
  expect([isMigrated, kills > 3]).toEqual([true, true]);
  await expectNothingLostOrDoubled(world);
  for (const collectionId of [id, ...twins]) {
    expect((await home.table.query({ pk: membershipPks(collectionId)[0] })).items).toEqual([]);
    const { ids } = await memberIds(home.table, collectionId, 100);
    expect(ids).toHaveLength(Object.keys(LINKS).length);
    for (const link of ids)
      expect((await home.table.query({ pk: linkPk(link), prefix: CITATION_PREFIX })).items).toHaveLength(1);
  }
});

test("a seed always gives the same run", async () => {
  const requestsOf = async (seed) => (await simulate(seed)).network.requests.map(({ startMs }) => startMs);
  expect(await requestsOf(1)).toEqual(await requestsOf(1));
});
