// Evidence as others see it: in Webrecorder's replay code, and as pictures in the console.
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { expect, test } from "vitest";
import { runProgram } from "../../dist/lib/cli/program.js";
import { guidance } from "../features/changes/site.ts";
import { openWacz, sha256 } from "../features/evidence/wacz.ts";
import { testCli } from "../support/cli.ts";
import { html, redirect, reply, startSite } from "../support/server.ts";
import { chromiumPath } from "./chromium.ts";
import { audit, downloadBy, follow, press, see, signIn, startServe, useBrowser } from "./console.ts";

const openPage = useBrowser();
const REPLAY_WORKER = join(dirname(createRequire(import.meta.url).resolve("@webrecorder/wabac")), "sw.js");

const withRanges = (bytes) => (response, request) => {
  const [, start, end] = request.headers.range?.match(/(\d+)-(\d*)/) ?? [];
  const part = bytes.subarray(Number(start ?? 0), end ? Number(end) + 1 : undefined);
  const range = start && { "content-range": `bytes ${start}-${Number(start) + part.length - 1}/${bytes.length}` };
  response
    .writeHead(start ? 206 : 200, { "accept-ranges": "bytes", "content-length": part.length, ...range })
    .end(part);
};

async function loadArchive() {
  const { serviceWorker } = navigator;
  await serviceWorker.register("/sw.js");
  if (!serviceWorker.controller)
    await new Promise((resolve) => serviceWorker.addEventListener("controllerchange", resolve));
  await new Promise((resolve, reject) => {
    serviceWorker.onmessage = ({ data }) =>
      data.error ? reject(data.error) : data.msg_type === "collAdded" && resolve();
    const file = { sourceUrl: `${location.origin}/evidence.wacz` };
    serviceWorker.controller.postMessage({ msg_type: "addColl", name: "evidence", file });
  });
  return (await (await fetch("/w/api/c/evidence?all=1")).json()).pages;
}

test("Webrecorder's replay shows each version, through its redirect, and the failures", async () => {
  const version = (words) => guidance(1, { main: `<p>The weir is ${words}.</p>` });
  const site = await startSite({ "/old": redirect("/weir", 301) });
  const cli = testCli();
  await cli.run("add", "guides", `${site.origin}/old`);
  const gone = reply(html("Not found", "<p>We have no such page.</p>"), { status: 404 });
  for (const answer of [version("open"), version("open"), version("shut"), gone, (response) => response.destroy()]) {
    site.routes["/weir"] = answer;
    await cli.run("run", "--all");
    // The replay tells captures apart by their second.
    await setTimeout(1000);
  }
  await cli.run("export", "guides", join(cli.dir, "evidence.wacz"));
  const bytes = readFileSync(join(cli.dir, "evidence.wacz"));
  const { ofType } = await openWacz(bytes);
  site.close();

  const replay = await startSite({
    "/": html("Replay"),
    "/sw.js": reply(readFileSync(REPLAY_WORKER), { type: "text/javascript" }),
    "/evidence.wacz": withRanges(bytes),
  });
  const page = await openPage(replay.origin);
  await page.goto("/");
  const pages = (await page.evaluate(loadArchive)).sort((a, b) => a.ts - b.ts);
  const at = (time, how, url) => `/w/evidence/${new Date(time).toISOString().replace(/\D/g, "")}${how}_/${url}`;
  const replayed = (address) =>
    page.evaluate((it) => fetch(it).then(async (got) => [got.status, await got.text()]), address);
  const shown = [];
  for (const { ts, url } of pages) shown.push(await replayed(at(ts, "mp", url)));
  expect(shown).toEqual([
    [200, expect.stringContaining("The weir is open.")],
    [200, expect.stringContaining("The weir is shut.")],
    [404, expect.stringContaining("We have no such page.")],
    [200, expect.stringContaining("No page came.")],
  ]);
  const [{ date, url }] = ofType("revisit");
  expect(await replayed(at(date, "id", url))).toEqual([200, version("open")]);
});

const STYLE = "body{font:18px/1.6 serif;margin:0 auto;max-width:900px}h1{color:#fff;background:#14615c;padding:1em}";
const drawing = (fill) =>
  reply(
    `<svg xmlns="http://www.w3.org/2000/svg" width="300" height="90"><rect width="300" height="90" fill="${fill}"/></svg>`,
    { type: "image/svg+xml" },
  );

test("a collection keeps pictures within the rules, and the console shows them and saves evidence", async () => {
  const outside = await startSite({ "*": drawing("red") }, { address: "127.0.0.2" });
  const version = (main) =>
    guidance(1, {
      top: '<link rel="stylesheet" href="/a.css">',
      main,
      foot: `<img src="/private/a.svg"><img src="${outside.origin}/b.svg">`,
    });
  const [before, after] = [
    '<img src="/map.svg"><p>Canoes may pass the weir.</p>',
    '<img src="/map.svg"><p>Nobody may pass the weir.</p><p>Ask at the lock.</p>',
  ].map(version);
  const site = await startSite({
    "/robots.txt": reply("User-agent: *\nDisallow: /private", { type: "text/plain" }),
    "/weir": before,
    "/a.css": reply(STYLE, { type: "text/css" }),
    "/map.svg": drawing("steelblue"),
  });
  const cli = testCli({ LINKDRIFT_ALLOW_PRIVATE: "127.0.0.1" });
  // The browser's driver is a process, which runs the built code.
  async function visit() {
    const environment = { ...cli.environment, LINKDRIFT_BROWSER: chromiumPath() };
    await runProgram(["run", "--all"], {
      environment,
      stdout: { write() {} },
      stderr: { write() {} },
      onInterrupt() {},
    });
  }
  await cli.run("add", "guides", `${site.origin}/weir`);
  await cli.run("set", "guides", "--sensitivity", "every-change");
  await cli.run("pictures", "guides", "on");
  await visit();
  Object.assign(site.routes, { "/weir": after, "/map.svg": drawing("goldenrod") });
  await visit();
  expect(site.paths().filter((path) => /weir$|a\.css|private/.test(path))).toEqual([
    "/weir",
    "/a.css",
    "/weir",
    "/a.css",
  ]);
  expect(outside.paths()).toEqual([]);

  const { origin, signInUrl } = await startServe({ LINKDRIFT_DATA: cli.dataDir });
  const page = await openPage(origin);
  await signIn(page, signInUrl);
  await follow(page, "River guidance 1");
  const pictures = page.getByRole("img", { name: /^The page (before, with 2|after, with 3) changed regions marked/ });
  expect(await pictures.evaluateAll((all) => all.map(({ naturalWidth }) => naturalWidth))).toEqual([1280, 1280]);
  await see(page, "It lacks 2 parts");
  await audit(page);

  async function save(button) {
    await press(page, button);
    const download = await downloadBy(page.getByRole("link", { name: "Download" }));
    const path = join(cli.dir, download.suggestedFilename());
    await download.saveAs(path);
    return path;
  }
  const incident = page.url();
  const { ofType } = await openWacz(readFileSync(await save("Save as WACZ")));
  expect(ofType("resource").map(({ url }) => url)).toEqual([
    `urn:fullPage:${site.origin}/weir`,
    `urn:fullPage:${site.origin}/weir`,
  ]);

  await page.goto(incident);
  await follow(page, "Snapshot from before");
  await see(page, sha256(before));
  await audit(page);
  const snapshot = page.url();
  expect(readFileSync(await save("Save the original"), "utf8")).toBe(before);

  await page.goto(snapshot);
  await follow(page, "Compare");
  expect(await pictures.count()).toBe(2);
  await audit(page);
  const saved = await save("Save as a page");
  await follow(page, "Settings");
  await follow(page, "Pictures");
  await press(page, "Stop taking pictures");
  await audit(page);
  await follow(page, "Changes");
  await see(page, "Save as WACZ");
  await audit(page);

  await page.goto(`file://${saved}`);
  expect(await pictures.count()).toBe(2);
  await audit(page);
});
