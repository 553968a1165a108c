// Times the console's pages on one very large collection, each as the first page of a new process. Linux only.
// The store is built in --data and kept, so a second run only measures, and a build that was stopped goes on.
// With --status, it instead times `status` straight after `add`, at each of the sizes given.
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { openLocal } from "../dist/lib/adapters/local/open.js";
import { tuneForManyLinks } from "../dist/lib/cli/tuning.js";
import { DAY_MS, iso } from "../dist/lib/ports/clock.js";
import { mapLimited } from "../dist/lib/ports/many.js";
import { range } from "../dist/lib/stats/descriptive.js";
import { updateCatalogue } from "../dist/lib/store/catalogue/update.js";
import { editCollection, findCollection, newCollection } from "../dist/lib/store/collections.js";
import { commit, requireLinkState } from "../dist/lib/store/link-state.js";
import { addLinks } from "../dist/lib/store/links.js";
import { migrate } from "../dist/lib/store/migration/migrate.js";
import { publicIdOf } from "../dist/lib/store/records/visit.js";
import { linkdrift, start, usageIn } from "./lib/command.mjs";

const { values: options } = parseArgs({
  options: {
    links: { type: "string", default: "1000000" },
    data: { type: "string", default: join(tmpdir(), "linkdrift-catalogue") },
    status: { type: "string" },
  },
});
const LINKS_A_STEP = 20_000;
const WORDS = "parish registers harbour census maps letters railway orchard mill chapel estate school".split(" ");
const PROBLEMS = ["not-found", "parked", "unreachable", "soft-404", "spam"];
const settingsFor = (data) => ({ env: { LINKDRIFT_DATA: data }, preload: ["./usage.mjs"] });

/** The hosts' sizes fall as 1/rank, and the links come in no order of address. */
function linkNumber(n) {
  const host = Math.floor(200_000 ** ((n * 0.6180339887) % 1));
  const [a, b] = [WORDS[n % 12], WORDS[Math.floor(n / 12) % 11]];
  const url = `https://www.library-${host}.example/collections/${a}/${b}-${n}.html`;
  return {
    url,
    cited: url,
    where: "",
    title: `A guide to the ${a} and the ${b}, part ${n}`,
    owner: `desk-${n % 9}@example.org`,
    tags: [a],
  };
}

/** One link in twenty has an incident, and one in fifty could not be checked. The commit is the one that ends a visit. */
async function recordOutcome({ table }, { id: resourceId, url }, n) {
  const linkState = await requireLinkState(table, resourceId);
  if (n % 20 !== 7) return commit(table, linkState, { head: { condition: "disallowed" } });
  const [dueAt, problem] = [iso(Date.now()), PROBLEMS[Math.floor(n / 20) % PROBLEMS.length]];
  const times = { since: dueAt, openedAt: dueAt, shownAt: dueAt };
  const { collectionId } = linkState.link;
  const incident = {
    id: publicIdOf({ resourceId, dueAt }),
    collectionId,
    resourceId,
    url,
    problem,
    reasons: [],
    ...times,
  };
  return commit(table, linkState, { head: { condition: problem }, incident: linkState.incident ?? incident });
}

/** The links are added a year from now, so none is due and `serve` visits nothing. */
async function build(links) {
  // The commands `import`, `run` and `serve` collect garbage in the same way.
  tuneForManyLinks();
  const opened = await openLocal({ dataDir: options.data, log: console });
  const ports = { ...opened, clock: { ...opened.clock, nowMs: () => Date.now() + 365 * DAY_MS } };
  await migrate(ports);
  const { id, description = "0" } =
    (await findCollection(ports.table, "all")) ?? (await newCollection(ports, { name: "all" }));
  for (let from = Number(description); from < links; from += LINKS_A_STEP) {
    const numbers = range(Math.min(LINKS_A_STEP, links - from)).map((n) => from + n);
    const added = await addLinks(ports, id, numbers.map(linkNumber));
    const troubled = numbers.filter((n) => n % 20 === 7 || n % 50 === 0);
    await mapLimited(troubled, 200, (n) => recordOutcome(ports, added[n - from], n));
    await editCollection(ports.table, id, (collection) => ({ ...collection, description: `${from + numbers.length}` }));
    console.error(`${from + numbers.length} links`);
  }
  await updateCatalogue(ports, id);
  await opened.close();
  const { user, system } = process.cpuUsage();
  console.log(
    `Building took ${Math.round((user + system) / 1e6)} CPU s and ${Math.round(process.resourceUsage().maxRSS / 1024)} MB.`,
  );
}

/** The kernel counts in hundredths of a second. */
function cpuMsOf({ pid }) {
  const [user, system] = readFileSync(`/proc/${pid}/stat`, "utf8").split(" ").slice(13, 15);
  return 10 * (Number(user) + Number(system));
}

async function serving(work) {
  const { child, ended } = start(["serve", "--port", "0"], settingsFor(options.data));
  let said = "";
  while (!/to sign in/.test(said)) said += (await once(child.stderr, "data")).join("");
  const result = await work(said.match(/http:\/\/[\d.:]+/)[0], child).finally(() => child.kill());
  return { ...result, MB: Math.round(usageIn((await ended).stderr).peakMb) };
}

async function signIn(origin, path) {
  const entered = await fetch(origin + path, { method: "POST", headers: { Origin: origin }, redirect: "manual" });
  return entered.headers.get("Set-Cookie").split(";")[0];
}

async function timePages(paths) {
  // The first `serve` makes the administrator.
  await serving(async () => ({}));
  const table = {};
  for (const [name, path] of Object.entries(paths)) {
    const { rows } = await linkdrift(["member", "link"], settingsFor(options.data));
    table[name] = await serving(async (origin, child) => {
      const Cookie = await signIn(origin, new URL(rows[0].url).pathname);
      const times = {};
      for (const turn of ["first", "second"]) {
        const [startMs, startCpuMs] = [performance.now(), cpuMsOf(child)];
        const response = await fetch(origin + path, { headers: { Cookie } });
        if (!(await response.text()).includes("www.library-"))
          throw new Error(`The ${name} shows no link (${response.status}).`);
        times[`${turn} ms`] = Math.round(performance.now() - startMs);
        times[`${turn} CPU ms`] = cpuMsOf(child) - startCpuMs;
      }
      return times;
    });
  }
  console.table(table);
}

async function timeStatus(size) {
  const dir = mkdtempSync(join(tmpdir(), "status-"));
  try {
    writeFileSync(
      join(dir, "links.txt"),
      range(size)
        .map((n) => linkNumber(n).url)
        .join("\n"),
    );
    await linkdrift(["add", "all", join(dir, "links.txt")], settingsFor(join(dir, "data")));
    const { rows, stderr } = await linkdrift(["status", "all"], settingsFor(join(dir, "data")));
    if (rows.length !== size) throw new Error(`status listed ${rows.length} of ${size} links.`);
    const { cpuSeconds, peakMb } = usageIn(stderr);
    console.log(`status at ${size} links: ${cpuSeconds.toFixed(1)} CPU s, ${Math.round(peakMb)} MB`);
  } finally {
    rmSync(dir, { recursive: true });
  }
}

if (options.status) for (const size of options.status.split(",")) await timeStatus(Number(size));
else {
  await build(Number(options.links));
  await timePages({
    inbox: "/",
    overview: "/collections/all",
    "page of links": "/collections/all/links",
    search: "/collections/all/links?q=harbour+777",
  });
}
