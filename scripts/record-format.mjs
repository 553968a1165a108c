// Writes test/fixtures/format-N for the present format: a small store, its backup, and what both must go on saying.
// Run it once for each new format, after `npm run build`.
import { cpSync, createWriteStream, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pipeline } from "node:stream/promises";
import { gzipSync } from "node:zlib";
import { systemClock } from "../dist/lib/adapters/clock.js";
import { openLocal } from "../dist/lib/adapters/local/open.js";
import { OPERATOR } from "../dist/lib/app/access.js";
import { backUp } from "../dist/lib/app/backup/backup.js";
import { callAs } from "../dist/lib/app/registry.js";
import { runOnce } from "../dist/lib/pipeline/embedded/run.js";
import { DAY_MS, iso } from "../dist/lib/ports/clock.js";
import { FORMAT } from "../dist/lib/ports/records.js";
import { readSettings } from "../dist/lib/settings/settings.js";
import { createWeb } from "../dist/lib/web/web.js";
import { passage, SUBJECTS } from "../test/support/prose.mjs";

const folder = join(import.meta.dirname, `../test/fixtures/format-${FORMAT}`);
mkdirSync(join(folder, ".."), { recursive: true });
// This fails if they exist, since fixtures are never written again.
mkdirSync(folder);

const DAYS = 6;
const PARKED = "<title>This domain is for sale</title><h1>This domain is for sale</h1><p>Buy this domain.</p>";
const guide = (edition) =>
  `<title>Parish registers</title><h1>Parish registers</h1>${[0, 1, 2, 3, 4, 5].map((i) => `<p>${passage(SUBJECTS.history, edition + i).text}</p>`).join("")}`;
const LINKS = [
  { url: "https://lively.example/", on: (day) => guide(day), verdict: "normal-change" },
  { url: "https://still.example/", on: () => guide(40), verdict: "no-change" },
  { url: "https://sold.example/", on: (day) => (day < 3 ? guide(60) : PARKED), verdict: "abnormal-content" },
];

let day = 0;
// The store drops expired rows by the true time, so a store from the far future keeps them all.
const clock = { ...systemClock, nowMs: () => Date.UTC(2099, 0, 1) + day * DAY_MS + Math.floor(performance.now()) };
const dataDir = mkdtempSync(join(tmpdir(), "format-"));
const ports = {
  ...(await openLocal({ dataDir, log: { info() {}, warn: console.warn, error: console.error } })),
  clock,
  mail: { send: async () => "sent" },
};
const settings = { ...readSettings({}), hostDelayMs: 0, services: {} };
async function transport({ url }) {
  const page = LINKS.find((link) => link.url === url)?.on(day);
  return { status: page ? 200 : 404, headers: { "content-type": "text/html" }, body: Buffer.from(page ?? "") };
}
const home = { ...ports, settings, web: createWeb(ports, settings, { transport }) };
const call = callAs({ home, actor: OPERATOR });

const { id } = await call("createCollection", { name: "Guides", watching: { phrases: ["Parish"] } });
const urls = LINKS.map(({ url }, i) => ({
  url,
  tags: ["history"],
  owner: "curator@example.org",
  citedBy: { recordId: `b${i}` },
}));
const { items: links } = await call("addResources", { id, urls, source: "guides.csv" });
await call("setMember", { id, email: "curator@example.org", role: "curator" });
await call("createSubscription", { id, channel: "email", target: "curator@example.org" });
await call("createToken", { role: "viewer", name: "dashboard" });
await call("setHostRule", { host: "journals.example", dailyBudget: 100 });
for (; day < DAYS; day++) await runOnce(home);
day--;
const [incident] = (await call("listIncidents", {})).items;
await call("decideIncident", { id: incident.id, action: "problem" });

const questions = [
  ...["listCollections", "listIncidents", "listPeople", "listTokens", "listHostRules"].map((name) => [name, {}]),
  ...["listResources", "listSubscriptions", "listActivity", "listDeliveries"].map((name) => [name, { id }]),
  ...links.flatMap((link) => ["getResource", "listVisits"].map((name) => [name, { id: link.id }])),
  ["getSnapshot", { id: incident.goodVisitId }],
];
// Sentences that are made on the spot may be worded better later, and the time of asking is not stored.
const stored = (name, value) => (["summary", "rhythm", "listedAt"].includes(name) ? undefined : value);
const answers = await Promise.all(
  questions.map(async ([name, input]) => ({ name, input, output: await call(name, input) })),
);
const nextDay = LINKS.map(({ url, on, verdict }) => ({ url, page: on(DAYS), verdict }));
writeFileSync(
  join(folder, "expected.json"),
  `${JSON.stringify({ madeAt: iso(clock.nowMs()), answers, nextDay }, stored, 1)}\n`,
);

await pipeline(backUp(home), createWriteStream(join(folder, "linkdrift.backup")));
await ports.close();
cpSync(join(dataDir, "blobs"), join(folder, "store/blobs"), { recursive: true });
writeFileSync(join(folder, "store/store.sqlite.gz"), gzipSync(readFileSync(join(dataDir, "store.sqlite"))));
rmSync(dataDir, { recursive: true });
