// Writes test/fixtures/format-1-overlap.gz: a store of format 1, and then every write that the release's functions
// make to it, call by call, as they would while a deployment replaces them. Run it with Node 24, which reads TypeScript:
// node scripts/record-overlap.mjs RELEASE, where RELEASE is a built checkout of the release with format 1.
import { writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { serialize } from "node:v8";
import { gzipSync } from "node:zlib";
import { DAY_MS, iso } from "../lib/ports/clock.ts";
import { collect } from "../lib/ports/many.ts";
import { everyItem } from "../lib/ports/records.ts";
import { GONE, guide, PARKED } from "../test/support/pages.ts";
import { START_MS, testPorts } from "../test/support/ports.ts";

const MODULES = [
  ...["adapters/local/open", "app/access", "app/registry", "web/web"],
  ...["analyze", "dispatch", "fetch", "settings", "sweep", "notify/sweep"].map((name) => `monitor/${name}`),
];
const release = {};
for (const name of MODULES) Object.assign(release, await import(resolve(process.argv[2], `dist/lib/${name}.js`)));

// These are the links of test/pipeline/simulation.test.ts, as they stand on its first day.
const pages = {
  "https://a.example/lively": guide(0),
  "https://a.example/still": guide(50),
  "https://a.example/gone": guide(60),
  "https://b.example/sold": guide(70),
};
async function transport({ url }) {
  const page = pages[url] ?? GONE;
  const { status = 200, body } = typeof page === "string" ? { body: page } : page;
  return { status, headers: { "content-type": "text/html" }, body: Buffer.from(body) };
}

const { clock } = testPorts({ startMs: START_MS - DAY_MS });
const ports = release.openMemory({ clock });
const calls = [];
const queued = [];
const recording = (port, methods) => ({
  ...ports[port],
  ...Object.fromEntries(
    methods.map((method) => [
      method,
      async (...args) => {
        const result = await ports[port][method](...args);
        calls.at(-1).writes.push({ port, method, args });
        return result;
      },
    ]),
  ),
});
const recorded = {
  ...ports,
  table: recording("table", ["put", "update", "delete", "transact", "putMany", "deleteMany"]),
  blobs: recording("blobs", ["put", "deleteMany"]),
  queue: { send: async (messages) => queued.push(...messages.map(({ body }) => ({ id: body, body }))) },
  mail: { send: () => Promise.reject(new Error("The mail server is down.")) },
};
const settings = { ...release.readSettings({ LINKDRIFT_ADMIN_EMAIL: "admin@example.org" }), services: {} };
const home = { ...recorded, settings, web: release.createWeb(recorded, settings, { transport }) };

function invoke(name, work) {
  calls.push({ name, writes: [] });
  clock.advance(10);
  return work();
}
const ask = (name, input) => invoke(name, () => release.callAs({ home, actor: release.OPERATOR })(name, input));
const fetchNext = () => invoke("fetch", () => release.fetchVisits(home, [queued.shift()]));

async function round() {
  await invoke("dispatch", () => release.dispatch(home));
  while (queued.length > 0) await fetchNext();
  for (const { id, key } of await ports.feed.peek("analyze", 100)) {
    await invoke("analyze", () => release.analyze(home, key));
    await ports.feed.acknowledge("analyze", [id]);
  }
}

async function untilIncidents(count) {
  while ((await ask("listIncidents", { collection: id })).items.length < count) {
    clock.advance(DAY_MS);
    await round();
  }
}

const cited = (urls) => urls.map((url, at) => ({ url, citedBy: { recordId: `b${at}` } }));
const ids = [];
for (const name of ["Guides", "Twin"]) {
  const { id } = await ask("createCollection", { name });
  await ask("addResources", { id, urls: cited(Object.keys(pages)), source: "guides.csv" });
  ids.push(id);
}
await round();
await invoke("sweep", () => release.sweep(home));
const keys = await collect(everyItem((cursor) => ports.blobs.list("", cursor)));
const store = {
  rows: await collect(everyItem((cursor) => ports.table.scan(cursor))),
  blobs: await Promise.all(keys.map(async (key) => [key, await ports.blobs.get(key)])),
};
calls.length = 0;

const [id, twin] = ids;
const linkAt = async (collection, url) => (await ask("listResources", { id: collection, url })).items[0].id;
await ask("updateCollection", { id: twin, paused: true });
Object.assign(pages, { "https://c.example/new": guide(80), "https://c.example/moved": guide(0) });
await ask("addResources", {
  id,
  urls: cited(["https://c.example/new", "https://a.example/still"]),
  source: "more.csv",
});
await ask("updateResource", { id: await linkAt(id, "https://a.example/still"), title: "Renamed" });
await ask("updateResource", { id: await linkAt(id, "https://a.example/lively"), url: "https://c.example/moved" });
await ask("deleteResource", { id: await linkAt(twin, "https://a.example/still") });
pages["https://b.example/sold"] = PARKED;
await untilIncidents(1);
// This alert is left in the outbox, and the next one before it has been posted.
await invoke("sweepAlerts", () => release.sweepAlerts(home, { final: true }));
await ask("decideIncident", { id: (await ask("listIncidents", {})).items[0].id, action: "stop" });
await invoke("sweep", () => release.sweep(home));
pages["https://a.example/gone"] = GONE;
await untilIncidents(1);
// One visit is left unjudged, and the others in the queue.
clock.advance(DAY_MS);
await invoke("dispatch", () => release.dispatch(home));
await fetchNext();
const overlap = calls.filter(({ writes }) => writes.length > 0);

const questions = [
  ...ids.map((id) => ["listResources", { id }]),
  ...["listClosedIncidents", "listActivity"].map((name) => [name, { id }]),
  ["listIncidents", {}],
];
const answers = [];
for (const [name, input] of questions) answers.push({ name, input, items: (await ask(name, input)).items });
const fixture = { ids, store, overlap, queued, pages, answers, endedAt: iso(clock.nowMs()) };
const path = join(import.meta.dirname, "../test/fixtures/format-1-overlap.gz");
// JSON would drop the undefined fields by which an update removes a value.
writeFileSync(path, gzipSync(serialize(fixture)));
