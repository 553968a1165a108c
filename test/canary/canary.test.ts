// Follows secrets through every command, operation and screen. The lists come from the product's own registries, so
// a new one is covered as soon as it exists.
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { requestFor } from "../../lib/api/wire.ts";
import { operations } from "../../lib/app/registry.ts";
import { buildProgram } from "../../lib/cli/program.ts";
import { idFor, inOrder, REFUSED, SAMPLES } from "../api/samples.ts";
import { testConsole } from "../support/console.ts";
import { until } from "../support/wait.ts";
import { makeWorld, sightingsIn, textOfFile } from "./world.ts";

const commandsOf = (command, path = []) =>
  command.commands.flatMap((sub) =>
    sub.commands.length > 0
      ? commandsOf(sub, [...path, sub.name()])
      : { name: [...path, sub.name()].join(" "), args: sub.registeredArguments.map((arg) => arg.name()) },
  );

/** These serve until they are stopped, and the next test covers what they show. */
const SERVERS = ["serve", "demo"];
/** These make what others read. */
const FIRST = ["export", "backup", "member add"];
/** These take away what others need. */
const LAST = ["replace", "pause", "resume", "unfollow", "unsubscribe", "remove"];
/** This world has no topic, no labels and no suggestions, so it is their refusals that are searched. */
const REFUSING = [
  "topic train",
  "topic show",
  "topic score",
  "discover",
  "evaluate",
  "accept",
  "reject",
  "bootstrap",
  "restore",
  "job cancel",
  "token revoke",
  "feed revoke",
  "mark",
  "vouch",
  "replace-list",
  "replace-elsewhere",
  "repeat-elsewhere",
];

/** The arguments of each call of a command. One that is not here is given arguments by their names. */
function callsOf({ cli, site, link, list, hook, shown, incident, batch }) {
  const out = (name) => join(cli.dir, `out-${name}`);
  const warc = out("copies.warc.gz");
  const backup = join(cli.dir, "backup");
  const byName = {
    ...{ collection: "guides", url: shown.link, "url-or-file": link, "url-or-warc": link, "warc-or-wacz": warc, warc },
    ...{ email: "ann@example.org", host: "example.org", id: "none", incident: incident.id, batch },
    ...{ "on-or-off": "off", "adaptive-or-fixed": "fixed" },
  };
  const byCommand = {
    export: [
      ...["report.csv", "report.xlsx", "report.json", "copies.warc.gz", "all.wacz"].map((name) => [
        "guides",
        out(name),
      ]),
      ["guides", out("change.html"), "--incident", incident.id],
    ],
    original: [["guides", shown.link, "--out", out("original")]],
    changes: [["guides"], ["guides", "--output", out("changes.xlsx")]],
    backup: [[backup]],
    restore: [[backup]],
    add: [
      ["guides", link, shown.link],
      ["guides", out("report.csv")],
    ],
    import: [
      ["guides", list],
      ["guides", shown.list, "--dry-run"],
    ],
    scan: [
      ["scanned", list, "--kind", "document"],
      ["scanned", link, "--dry-run"],
      ["scanned", link],
    ],
    fix: [["guides", "--dry-run"], ["catalogue"], ["catalogue", "--history"], ["catalogue", "--undo"]],
    connect: [["guides"], ["catalogue", "koha", "--remove"]],
    sources: [["guides"], ["scanned"]],
    citations: [["guides"], ["guides", shown.link], ["scanned"]],
    follow: [["guides"], ["guides", shown.list, "--every", "6"]],
    "replace-list": [["guides", shown.list, "none.csv", "--dry-run"]],
    unfollow: [["guides", shown.list]],
    subscribe: [["guides", hook, "--test"]],
    owners: [["guides", "--address", "Ann=ann@example.org", "--digest", "daily"]],
    readers: [["guides", "--on", "--out", out("readers.js")]],
    report: [["guides", "--out", out("report.html")]],
    unsubscribe: [["guides", "desk@example.org"]],
    backfill: [["guides"], ["guides", "--url", shown.link]],
    bootstrap: [["guides", "file", list]],
    date: [[link], [shown.link], [shown.link, "--collection", "guides"]],
    dynamics: [["guides", "--pages"]],
    profile: [["guides", "--archives", "--social", "--report", out("profile.html")]],
    label: [["problem", incident.id]],
    moves: [["guides"]],
    triage: [["snooze", incident.id]],
    rewrite: [
      ["guides", "api_key=", "plain=", "--dry-run"],
      ["guides", "/twin", "/triplet"],
    ],
    replace: [["guides", shown.link, `${site.origin}/staff/new?api_key=REDACTED`]],
    pause: [["guides", `${site.origin}/staff/new?api_key=REDACTED`]],
    resume: [["guides", `${site.origin}/staff/new?api_key=REDACTED`]],
    remove: [["guides", `${site.origin}/staff/new?api_key=REDACTED`]],
    run: [["--all"]],
    "member add": [["ann@example.org", "--role", "viewer"]],
    "member link": [[]],
    "token create": [["--role", "viewer"]],
  };
  return ({ name, args }) =>
    byCommand[name] ?? [args.map((arg) => byName[arg] ?? expect.fail(`Say what to give "${name}" as <${arg}>.`))];
}

test("the search finds a canary that is encoded or cut short", () => {
  expect(["a Can4ryPa…", `Basic ${btoa("staff:Can4ryPass")}`].map((text) => sightingsIn(text).length)).toEqual([1, 1]);
});

test("no command shows a secret, writes it in a file, or sends it where it does not belong", async () => {
  const world = await makeWorld();
  const calls = callsOf(world);
  const turnOf = ({ name }) => (FIRST.includes(name) ? -1 : LAST.indexOf(name) + 1);
  const commands = commandsOf(buildProgram({}, () => {})).filter(({ name }) => !SERVERS.includes(name));
  const refused = [];
  for (const command of commands.sort((a, b) => turnOf(a) - turnOf(b))) {
    for (const args of calls(command)) {
      const { status, stderr } = await world.run(...command.name.split(" "), ...args);
      if (status === 2 && !REFUSING.includes(command.name)) refused.push(`${command.name}: ${stderr}`);
    }
  }
  await world.run("activity", "guides");
  for (const name of readdirSync(world.cli.dir)) if (name.startsWith("out-")) world.showFile(join(world.cli.dir, name));
  world.expectNoLeak();
  expect(refused).toEqual([]);
});

async function served(world) {
  const [{ token }] = (await world.cli.run("token", "create", "--role", "admin")).rows;
  const { output } = world.cli.start(["serve", "--port", "0"]);
  const origin = await until(() => output.stderr.match(/http:\/\/127\.0\.0\.1:\d+/)?.[0]);
  async function send(address, options = {}) {
    const response = await fetch(new URL(address, origin), { redirect: "manual", ...options });
    const { status, headers } = response;
    const bytes = Buffer.from(await response.arrayBuffer());
    const text = textOfFile(bytes);
    world.show(address, `${[...headers]} ${text}`);
    return { status, headers, bytes, text };
  }
  function ask(name, input) {
    const { target, body } = requestFor(operations[name], input);
    return send(target, { method: operations[name].method, body, headers: { Authorization: `Bearer ${token}` } });
  }
  const call = async (name, input = {}) => JSON.parse((await ask(name, input)).text);
  const finished = ({ id }) => until(async () => (await call("getJob", { id })).endedAt && id, 200);
  const { collectionId: collection, resourceId: link, visitId: visit, id: incident } = world.incident;
  const job = await finished(await call("startExport", { id: collection }));
  return { site: world.site, collection, link, visit, incident, job, send, ask, call, finished, output };
}

/** The screens of pictures and jobs that this world cannot make. Like all others, they show only what operations answer. */
const UNOPENED = ["/visits/:id/picture/file", "/collections/:id/topic/scores/:job"];

/** Opens every route of the console that needs only the ids at hand, and the screens of these jobs. */
async function browse(api, email, jobs) {
  const { url } = await api.call("createSignInLink", { email });
  const { headers } = await api.send(url, { method: "POST", headers: { "Sec-Fetch-Site": "same-origin" } });
  const cookie = headers
    .getSetCookie()
    .map((line) => line.split(";")[0])
    .join("; ");
  const routes = testConsole().screens.routes.filter(({ method }) => method === "GET");
  const unopened = [];
  for (const path of new Set(routes.map((route) => route.path))) {
    if (/^\/(assets|feeds|oidc|sign-in|worklist|unsubscribe)\b/.test(path)) continue;
    const statuses = [];
    for (const job of path.includes(":job") || (path.includes(":id") && !idFor(api, path)) ? jobs : [""]) {
      const address = path
        .replace(":id", idFor(api, path) ?? job)
        .replace(":job", job)
        .replace(":source", "Browsed");
      statuses.push((await api.send(address, { headers: { cookie } })).status);
    }
    if (statuses.every((status) => status >= 400)) unopened.push(path);
  }
  return unopened;
}

test("no operation, screen, download or log line shows a secret", async () => {
  const world = await makeWorld();
  const api = await served(world);
  const { collection: id, call, finished } = api;
  const jobs = [api.job];
  for (const [name, input] of [
    ["startImport", { url: world.list }],
    ["startImport", { url: world.list, dryRun: true }],
    ["rewriteResources", { find: "/staff/", replace: "/team/", dryRun: true }],
    ["compareLists", {}],
    ["replaceList", { earlier: "list.csv", later: "none.csv", dryRun: true }],
    ["startFix", { dryRun: true }],
    ["startBackfill", {}],
    ["startBootstrap", { source: "wikipedia", query: "Tide" }],
    ["measureProfile", { archives: true, social: true }],
    ["measureDynamics", {}],
    ["measureStatistics", {}],
    ["makeReport", {}],
    ["exportChanges", {}],
    ["findReplacements", { id: api.link }],
    ["startResourceBatch", { action: "check", ids: [api.link] }],
  ]) {
    const job = await finished(await call(name, { id, ...input }));
    jobs.push(job);
    await call("listJobRows", { id: job });
  }
  expect((await api.send((await call("createChangeFeed", { id })).url)).text).toContain("api_key=REDACTED");
  const snapshots = await finished(await call("startExport", { id, content: "snapshots" }));
  const { bytes: warc } = await api.send((await call("getDownload", { id: snapshots })).url);
  const { upload, url } = await call("createUpload", { id, sizeBytes: warc.byteLength, content: "captures" });
  await api.send(url, { method: "PUT", body: warc });
  jobs.push(await finished(await call("startBackfill", { id, uploads: [{ upload }] })));
  await finished((await call("setReadersScript", { id, enabled: true })).job);
  // A page of one item has a cursor, which says where in the order of addresses it ended.
  for (const name of ["listResources", "listDynamics", "listIncidents"]) {
    let cursor: string | undefined;
    do ({ cursor } = await call(name, { ...(name !== "listIncidents" && { id }), limit: 1, cursor }));
    while (cursor);
  }

  await finished(await call("startScan", { id, url: world.list, kind: "document", name: "Browsed" }));
  expect(await browse(api, undefined, jobs)).toEqual(UNOPENED);
  await call("setMember", { id, email: "viewer@example.org", role: "viewer" });
  expect(await browse(api, "viewer@example.org", jobs)).not.toContain("/resources/:id");

  const refused = [];
  for (const name of inOrder(operations)) {
    const { status } = await api.ask(name, { id: idFor(api, operations[name].path), ...(await SAMPLES[name]?.(api)) });
    if (status >= 400 && !REFUSED[name]) refused.push(name);
  }
  world.show("the log", api.output.stdout + api.output.stderr);
  world.expectNoLeak();
  expect(refused).toEqual(["findCopy"]);
});
