// What the real stages cost on AWS: they run on metered ports and a simulated web, batched as the template says.
// docs/administrators/cost.md gives the method. Run `npm run build` first.
import "./lib/inline-brotli.mjs";
import { mkdtempSync, readdirSync, rmSync, statSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { App } from "aws-cdk-lib";
import { addStack } from "../dist/cdk/stack.js";
import { openMemory } from "../dist/lib/adapters/local/open.js";
import { OPERATOR } from "../dist/lib/app/access.js";
import { runJobs } from "../dist/lib/app/jobs/run.js";
import { callAs } from "../dist/lib/app/registry.js";
import { analyze } from "../dist/lib/pipeline/analyze.js";
import { dispatch, ROUND_MS } from "../dist/lib/pipeline/dispatch.js";
import { fetchVisits } from "../dist/lib/pipeline/fetch.js";
import { sweep } from "../dist/lib/pipeline/sweep.js";
import { DAY_MS, HOUR_MS } from "../dist/lib/ports/clock.js";
import { chunks, groupBy, mapLimited } from "../dist/lib/ports/many.js";
import { readSettings } from "../dist/lib/settings/settings.js";
import { seededRandom } from "../dist/lib/stats/random.js";
import { createWeb } from "../dist/lib/web/web.js";
import { DATA_OPTION, histories } from "./lib/data.mjs";
import { metered, simulatedClock } from "./lib/meter.mjs";
import { MONTHLY_PRICES, PRICES, priced } from "./lib/prices.mjs";

const number = (value) => ({ type: "string", default: String(value) });
const { values: given } = parseArgs({
  options: {
    ...DATA_OPTION,
    links: number(1000),
    pollers: number(5),
    latency: number(400),
    verbose: { type: "boolean" },
  },
});
const [LINKS, POLLERS, MEDIAN_LATENCY_MS] = [given.links, given.pollers, given.latency].map(Number);

const LATENCY = { tableMs: 6, blobMs: 30 };
/** Each page changes this often before it is measured, so that its model has grown. */
const WARM_UP_DAYS = 5;
/** Lambda gives a whole core at this size. */
const FULL_CORE_MB = 1769;
const COLD_START = { share: 0.02, ms: 700 };

function readTemplate() {
  const outdir = mkdtempSync(join(tmpdir(), "linkdrift-"));
  const app = new App({ outdir, context: { adminEmail: "admin@example.org", "aws:cdk:disable-asset-staging": true } });
  addStack(app);
  const resources = Object.entries(app.synth().stacks[0].template.Resources);
  rmSync(outdir, { recursive: true });
  const all = (type, stage = "") =>
    resources
      .filter(([id, { Type }]) => Type.endsWith(type) && id.startsWith(`Linkdrift${stage}`))
      .map(([, { Properties }]) => Properties);
  return {
    alarms: all("::Alarm"),
    memoryMb: (stage) => all("::Function", stage)[0].MemorySize,
    trigger: (stage) => all("Mapping", stage)[0],
  };
}

/** A third of the links are alone on their host. The rest share hosts whose sizes fall as 1/rank from 5% of all links. */
function linkUrls() {
  const hosts = [];
  for (let rank = 1; hosts.length < (2 * LINKS) / 3; rank++)
    hosts.push(...Array(Math.max(2, Math.round(LINKS / 20 / rank))).fill(`shared${rank}`));
  return Array.from({ length: LINKS }, (_, n) => `https://www.${hosts[n] ?? `alone${n}`}.example/pages/${n}`);
}

const template = readTemplate();
const random = seededRandom(1);
const clock = simulatedClock(Date.parse("2026-01-05T12:00:00Z"));
const pages = [...histories(given.data)].map(({ bodies }) => bodies.slice(0, WARM_UP_DAYS + 2));
let [version, tally] = [0, {}];

function count(item, amount) {
  tally[item] = (tally[item] ?? 0) + amount;
}

/** Latency is log-normal. No page has validators, and half carry a token that differs at each visit. */
async function transport({ url, signal }) {
  count("webRequests", 1);
  const normal = Math.sqrt(-2 * Math.log(1 - random())) * Math.cos(2 * Math.PI * random());
  await clock.sleep(MEDIAN_LATENCY_MS * Math.exp(0.7 * normal), signal);
  const [, link] = /\/pages\/(\d+)$/.exec(url) ?? [];
  const headers = { "content-type": "text/html; charset=utf-8" };
  if (!link) return { status: 404, headers, body: Buffer.from("Not found") };
  const versions = pages[link % pages.length];
  const token = Math.floor(link / pages.length) % 2 ? `<!-- ${random()} -->` : "";
  return {
    status: 200,
    headers,
    body: Buffer.concat([Buffer.from(versions[version % versions.length]), Buffer.from(token)]),
  };
}

const memory = openMemory({ clock });
/** The sweep logs a failure and goes on, which would be priced as if it were the usual work. */
function stopAtError(message) {
  console.error(message);
  process.exit(1);
}
const log = { ...memory.log, error: stopAtError };
const ports = { ...metered(memory, count, LATENCY), log, topic: { publish: async () => {} } };
const settings = readSettings({ LINKDRIFT_BROWSER: "off", LINKDRIFT_RDAP_URL: "off" });
/** Each batch meets a new instance, with nothing cached. */
const newHome = () => ({ ...ports, settings, web: createWeb(ports, settings, { transport }) });

/** Bills the waiting and the computing one after the other, though in Lambda they overlap. */
async function invoke(stage, atMs, run) {
  clock.setMs(atMs);
  const startCpu = process.cpuUsage();
  await run(newHome());
  const { user, system } = process.cpuUsage(startCpu);
  const [cpuMs, memoryMb] = [(user + system) / 1000, template.memoryMb(stage)];
  const billedMs =
    clock.nowMs() - atMs + cpuMs * Math.max(1, FULL_CORE_MB / memoryMb) + COLD_START.share * COLD_START.ms;
  count("invocations", 1);
  count(`${stage} invocations`, 1);
  count("cpuMs", cpuMs);
  for (const item of ["gbSeconds", `gbSeconds of ${stage}`]) count(item, (billedMs / 1000) * (memoryMb / 1024));
}

/** What a trigger hands over: each window's items, dealt among its readers, in batches. */
function batchesOf(stage, items, readers) {
  const { BatchSize, MaximumBatchingWindowInSeconds } = template.trigger(stage);
  const windowMs = MaximumBatchingWindowInSeconds * 1000;
  const windows = [...groupBy(items, ({ atMs }) => Math.floor(atMs / windowMs))].sort(([a], [b]) => a - b);
  return windows.flatMap(([window, arrived]) =>
    // A receive takes up to ten messages, and the pollers take turns.
    [...groupBy(chunks(arrived, 10).entries(), ([turn]) => turn % readers).values()]
      .flatMap((turns) =>
        chunks(
          turns.flatMap(([, received]) => received),
          BatchSize,
        ),
      )
      .map((batch) => ({ batch, atMs: (window + 1) * windowMs })),
  );
}

async function round(startMs, withChores) {
  await invoke("Dispatch", startMs, dispatch);
  const wakeUps = [];
  for (const { batch, atMs } of batchesOf("Fetch", ports.sent.splice(0), POLLERS)) {
    count("messages", batch.length);
    count("queueRequests", 2 * Math.ceil(batch.length / 10));
    await invoke("Fetch", atMs, async (home) => {
      if ((await fetchVisits(home, batch)).length > 0) throw new Error("A visit failed.");
    });
    const woken = await memory.feed.peek("analyze", LINKS);
    await memory.feed.acknowledge(
      "analyze",
      woken.map(({ id }) => id),
    );
    wakeUps.push(...woken.map(({ key }) => ({ key, atMs: clock.nowMs() })));
  }
  count("visits", wakeUps.length);
  // A new on-demand table has four partitions, so its stream has four shards.
  for (const shard of groupBy(wakeUps.entries(), ([at]) => at % 4).values())
    for (const { batch, atMs } of batchesOf(
      "Analyze",
      shard.map(([, wakeUp]) => wakeUp),
      1,
    ))
      await invoke("Analyze", atMs, (home) => mapLimited(batch, 16, ({ key }) => analyze(home, key)));
  if (!withChores) return;
  await invoke("Notify", startMs + ROUND_MS - 1000, sweep);
  for (let minute = 0; minute < ROUND_MS / 60_000; minute++) await invoke("Jobs", startMs + minute * 60_000, runJobs);
}

let dayMs = clock.nowMs();
async function day({ warmUp = false } = {}) {
  tally = {};
  for (let atMs = dayMs; atMs < dayMs + DAY_MS; atMs += ROUND_MS)
    await round(atMs, !warmUp || atMs % (3 * HOUR_MS) === 0);
  dayMs += DAY_MS;
  return { ...tally };
}

/** The weighted sum of tallies. */
function mix(...terms) {
  const items = new Set(terms.flatMap(([, counts]) => Object.keys(counts)));
  return Object.fromEntries(
    [...items].map((item) => [item, terms.reduce((sum, [weight, counts]) => sum + weight * (counts[item] ?? 0), 0)]),
  );
}

const call = callAs({ home: newHome(), actor: OPERATOR });
const { id } = await call("createCollection", { name: "Measured" });
await day({ warmUp: true });
const idleDay = await day();
clock.setMs(dayMs - 1000);
for (const urls of chunks(linkUrls(), 100)) await call("addResources", { id, urls });
for (version = 0; version <= WARM_UP_DAYS; version++) await day({ warmUp: true });
const changingDay = mix([1, await day()], [-1, idleDay]);
const stillDay = mix([1, await day()], [-1, idleDay]);

const unchanged = mix([1 / stillDay.visits, stillDay]);
// Some new versions differ only in what is not text. A visit has changed when it stores a snapshot.
const changes = changingDay.snapshots;
const changed = mix([1 / changes, changingDay], [-(changingDay.visits - changes) / changes, unchanged]);

const idleMonth = mix([30, idleDay], [(5 * 30 * DAY_MS) / 20_000, { queueRequests: 1 }]);
const watching = {
  alarms: template.alarms.length,
  metrics: new Set(
    template.alarms.flatMap(({ Namespace, MetricName }) => (Namespace === "linkdrift" ? MetricName : [])),
  ).size,
};
const idleDollars = priced(idleMonth, PRICES) + priced(watching, MONTHLY_PRICES);
const visitsOfMonth = mix([30 * 8000, unchanged], [30 * 2000, changed]);
const storageDollars = priced(visitsOfMonth, MONTHLY_PRICES);

const bundleMb = (name) => {
  const folder = `dist/lambda/${name}`;
  return (
    readdirSync(folder).reduce(
      (sum, file) => sum + (file.endsWith(".mjs") ? statSync(join(folder, file)).size : 0),
      0,
    ) / 1e6
  );
};

const round2 = (value = 0) => Number(value.toFixed(2));
const shown = given.verbose
  ? Object.keys(changed).sort()
  : [...Object.keys(PRICES), "tableRequests", "cpuMs", "tableBytes", "blobBytes"];
const perVisit = (item) => ({
  unchanged: round2(unchanged[item]),
  changed: round2(changed[item]),
  ...(PRICES[item] && {
    "$/M unchanged": round2(1e6 * PRICES[item] * (unchanged[item] ?? 0)),
    "$/M changed": round2(1e6 * PRICES[item] * (changed[item] ?? 0)),
  }),
});
console.table(Object.fromEntries(shown.map((item) => [item, perVisit(item)])));
console.log(`${LINKS} links on ${new Set(linkUrls().map((url) => new URL(url).host)).size} hosts; ${changes} changed.`);
console.log(`A fetch batch holds ${round2(stillDay.messages / stillDay["Fetch invocations"])} visits on average.`);
console.log(`Each month of 10,000 links adds $${round2(storageDollars)} to the monthly bill for storage.`);

const results = [
  ["$ per million unchanged visits", 1e6 * priced(unchanged, PRICES), 7],
  ["$ per million changed visits", 1e6 * priced(changed, PRICES), 25],
  ["$ a month when idle", idleDollars, 3],
  [
    "$ a month for 10,000 links daily, a fifth changing",
    idleDollars + priced(visitsOfMonth, PRICES) + storageDollars,
    7,
  ],
  ["MB in the fetch bundle", bundleMb("fetch"), 2],
  ["MB in the analyze bundle", bundleMb("analyze"), 2],
];
console.table(
  Object.fromEntries(
    results.map(([name, value, target]) => [name, { measured: round2(value), target, met: value < target }]),
  ),
);
process.exitCode = results.every(([, value, target]) => value < target) ? 0 : 1;
