// Installs the package as users do, from its tarball and from git, in empty folders, and tries what it offers there.
// The tarball takes dist/ as it stands, and the git install builds the last commit. With NODE_24 set to a path, each is
// tried on that Node as well.
import assert from "node:assert/strict";
import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { basename, delimiter, dirname, join, resolve } from "node:path";
import { createInterface } from "node:readline";
import { promisify } from "node:util";
import { variableFor } from "../dist/lib/web/service.js";
import { SERVICES } from "../dist/lib/web/services.js";

const root = resolve(import.meta.dirname, "..");
const scratch = mkdtempSync(join(tmpdir(), "linkdrift-install-"));
const { devDependencies } = JSON.parse(readFileSync(join(root, "package.json"), "utf8"));
// npm tells its scripts where the project is, and an install in another folder must not be told that.
const env = Object.fromEntries(
  Object.entries(process.env).filter(([name]) => !/^npm_(config_local_prefix|package_|lifecycle_)/.test(name)),
);
for (const name of Object.keys(SERVICES)) env[variableFor(name)] = "off";
Object.assign(env, { LINKDRIFT_ALLOW_PRIVATE: "loopback", LINKDRIFT_HOST_DELAY: "0" });

const run = async (cwd, program, ...args) =>
  (await promisify(execFile)(program, args, { cwd, env, timeout: 600_000, maxBuffer: 2 ** 26 })).stdout;
const install = (cwd, ...specs) => run(cwd, "npm", "install", "--no-audit", "--no-fund", "--prefer-offline", ...specs);

const APP = `
import { App, Stack } from "aws-cdk-lib";
import { judgePage } from "linkdrift";
import { Linkdrift } from "linkdrift/cdk";
const app = new App({ outdir: "cdk.out" });
new Linkdrift(new Stack(app, "Library"), "Links", { adminEmail: "admin@example.org", render: true });
const { Resources } = app.synth().getStackByName("Library").template;
console.log(typeof judgePage, Object.values(Resources).map(({ Type }) => Type).join());
`;

const PAGE = `<title>Opening hours</title><h1>Opening hours</h1><p>The reading room is open from Tuesday to Saturday,
from nine until five. Book a desk a week ahead, and bring proof of your address on your first visit.</p>`;
const site = createServer(({ url }, response) => response.writeHead(url === "/hours" ? 200 : 404).end(PAGE)).listen(
  0,
  "127.0.0.1",
);
await once(site, "listening");

/** Starts a server, signs in by the link that it prints, and answers with its first screen. */
async function firstScreenOf(cwd, bin, ...args) {
  // A store in which someone has signed in prints no link.
  const child = spawn(bin, [...args, "--port", "0", "--data", mkdtempSync(join(cwd, "data-"))], {
    cwd,
    env,
    stdio: ["ignore", "ignore", "pipe"],
    timeout: 180_000,
  });
  const closed = once(child, "close");
  const said = [];
  try {
    for await (const line of createInterface({ input: child.stderr })) {
      said.push(line);
      const [link] = line.match(/http:\S+\/sign-in\/\S+/) ?? [];
      if (!link) continue;
      const entered = await fetch(link, {
        method: "POST",
        headers: { Origin: new URL(link).origin },
        redirect: "manual",
      });
      const screen = await fetch(new URL("/", link), {
        headers: { Cookie: entered.headers.get("Set-Cookie").split(";")[0] },
      });
      assert.equal(screen.status, 200);
      return await screen.text();
    }
    throw new Error(`${args[0]} printed no link to sign in:\n${said.join("\n")}`);
  } finally {
    child.stderr.resume();
    child.kill();
    await closed;
  }
}

async function tryCommands(cwd, withDemo) {
  const bin = join(cwd, "node_modules/.bin/linkdrift");
  const data = mkdtempSync(join(cwd, "data-"));
  async function rows(...args) {
    // A command that finds a broken link exits with 1.
    const said = await run(cwd, bin, ...args, "--format", "jsonl", "--data", data).catch((failure) =>
      failure.code === 1 ? failure.stdout : Promise.reject(failure),
    );
    return said.split("\n").flatMap((line) => (line ? JSON.parse(line) : []));
  }
  const [sound, gone] = ["hours", "gone"].map((path) => `http://127.0.0.1:${site.address().port}/${path}`);
  assert.equal((await rows("check", sound))[0].condition, "ok");
  await rows("add", "guides", sound, gone);
  await rows("run");
  const conditions = Object.fromEntries((await rows("status", "guides")).map((row) => [row.url, row.condition]));
  assert.deepEqual(conditions, { [sound]: "ok", [gone]: "not-found" });
  const outcomes = Object.fromEntries((await rows("doctor")).map((row) => [row.check, row.outcome]));
  assert.deepEqual([outcomes.folder, outcomes.store, outcomes.schedule], ["pass", "pass", "pass"]);
  assert.ok(!Object.values(outcomes).includes("fail"), JSON.stringify(outcomes));
  if (withDemo) assert.match(await firstScreenOf(cwd, bin, "demo"), /This is a demonstration.*canal-society\.example/s);
  assert.match(await firstScreenOf(cwd, bin, "serve"), /Sign out/);
}

const NODES = [...new Set([process.execPath, process.env.NODE_24 ?? process.execPath])];
const PEERS = ["aws-cdk-lib", "constructs"];

/** The demonstration plays months of history, so each install runs it on one Node only. Answers with its folder. */
async function tryInstall(name, spec, demoNode) {
  const cwd = join(scratch, name);
  mkdirSync(cwd);
  writeFileSync(join(cwd, "package.json"), JSON.stringify({ private: true, type: "module" }));
  await install(cwd, spec);
  assert.ok(!existsSync(join(cwd, "node_modules/aws-cdk-lib")), "the command line alone must not bring the CDK");

  for (const node of NODES) {
    // The command's first line finds Node on the path.
    env.PATH = [dirname(node), process.env.PATH].join(delimiter);
    await tryCommands(cwd, node === demoNode);
    console.log(`From ${name}, on Node ${(await run(cwd, "node", "--version")).trim()}: the commands work.`);
  }
  env.PATH = process.env.PATH;
  return cwd;
}

async function tryConstruct(cwd) {
  writeFileSync(join(cwd, "app.js"), APP);
  assert.match(await run(cwd, process.execPath, "app.js"), /^function .*AWS::Lambda::Function/);
  console.log(`From ${basename(cwd)}: the construct works.`);
}

try {
  await run(root, "npm", "pack", "--ignore-scripts", "--pack-destination", scratch);
  const { name, version } = JSON.parse(readFileSync(join(root, "package.json"), "utf8"));
  const commit = (await run(root, "git", "rev-parse", "HEAD")).trim();
  const fromTarball = await tryInstall("tarball", join(scratch, `${name}-${version}.tgz`), NODES[0]);
  const fromGit = await tryInstall("git", `git+file://${root}#${commit}`, NODES.at(-1));

  // The CDK is large, so the two installs share one copy.
  await install(fromTarball, ...PEERS.map((peer) => `${peer}@${devDependencies[peer]}`));
  for (const peer of PEERS) symlinkSync(join(fromTarball, "node_modules", peer), join(fromGit, "node_modules", peer));
  for (const cwd of [fromTarball, fromGit]) await tryConstruct(cwd);
} finally {
  site.close().closeAllConnections();
  rmSync(scratch, { recursive: true, force: true });
}
