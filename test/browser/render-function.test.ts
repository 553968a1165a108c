// The render function's own program, with a stand-in for Lambda's runtime interface, driven as fetch drives it.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import { afterAll, expect, test } from "vitest";
import { textOf } from "../../lib/page/text.ts";
import { html, json, redirect, reply, startSite } from "../support/server.ts";
import { openWeb } from "../web/support.ts";

const TEXT = "Ferns and mosses are kept in the north room, where the air is cooler. ".repeat(20).trim();
const script = (code) => reply(code, { type: "text/javascript" });
const shell = (code) => html("Herbarium", `<div id="app"></div><script type="module">${code}</script>`);

const runtime = createServer().listen(0, "127.0.0.1");
await once(runtime, "listening");
let nextRequest = once(runtime, "request");
const program = spawn(process.execPath, ["dist/functions/render/main.js"], {
  env: { PATH: process.env.PATH, AWS_LAMBDA_RUNTIME_API: `127.0.0.1:${runtime.address().port}` },
  stdio: "inherit",
});
afterAll(() => {
  program.kill();
  runtime.close().closeAllConnections();
});

async function takeRequest() {
  const taken = await nextRequest;
  nextRequest = once(runtime, "request");
  return taken;
}

let invocations = 0;
async function renderFunction(round: string) {
  const [, next] = await takeRequest();
  const id = ++invocations;
  const headers = { "Lambda-Runtime-Aws-Request-Id": id, "Lambda-Runtime-Deadline-Ms": Date.now() + 60_000 };
  next.writeHead(200, headers).end(JSON.stringify(round));
  const [posted, accepted] = await takeRequest();
  const body = JSON.parse(await text(posted));
  accepted.writeHead(202).end();
  expect(posted.url).toBe(`/2018-06-01/runtime/invocation/${id}/response`);
  return body;
}

const render = (url) =>
  openWeb({ settings: { allowPrivate: ["127.0.0.1"] }, renderFunction }).web.render(url, { patienceMs: 10_000 });

test("a page is drawn in rounds, and its site is asked for each part once", async () => {
  const other = await startSite({ "*": json({}) }, { address: "127.0.0.2" });
  const site = await startSite({
    "/old": redirect("/app/"),
    "/app/": shell('import "./main.js"; import "./also.js"'),
    "/app/also.js": script(`fetch("${other.origin}/").catch(() => {});`),
    "/app/main.js": script(`const body = JSON.stringify({ id: crypto.randomUUID() });
      const { text } = await (await fetch("/api?_=" + Date.now(), { method: "POST", body })).json();
      app.textContent = text + " " + location.hash;`),
    "*": json({ text: TEXT }),
    "/robots.txt": reply(""),
  });
  const { page, exchange } = await render(`${site.origin}/old#/ferns`);
  expect(textOf(page)).toBe(`${TEXT} #/ferns`);
  expect(exchange).toMatchObject({ status: 200, finalUrl: `${site.origin}/app/#/ferns` });
  const paths = site.paths().map((path) => path.replace(/\?.*/, ""));
  expect(paths.sort()).toEqual(["/api", "/app/", "/app/also.js", "/app/main.js", "/old", "/robots.txt"]);
  // The address guard holds, because fetch makes every request.
  expect(other.paths()).toEqual([]);
});

test("a picture is taken in rounds, with the image that only its style sheet names", async () => {
  const image = reply('<svg xmlns="http://www.w3.org/2000/svg" width="90" height="90"/>', { type: "image/svg+xml" });
  const site = await startSite({
    "/": html("Ferns", `<p>${TEXT}</p><img src="/fern.svg">`, '<link rel="stylesheet" href="/a.css">'),
    "/a.css": reply("p { height: 1500px; background: url(/moss.svg) }", { type: "text/css" }),
    "/fern.svg": image,
    "/moss.svg": image,
  });
  const { web } = openWeb({ settings: { allowPrivate: ["127.0.0.1"] }, renderFunction });
  const { jpeg, height, boxes, partsMissing } = await web.picture(site.origin, { patienceMs: 10_000 });
  expect([jpeg[0], jpeg[1], height > 1500, boxes.length, partsMissing]).toEqual([0xff, 0xd8, true, 2, 0]);
  expect(site.paths().sort()).toEqual(["/", "/a.css", "/fern.svg", "/moss.svg", "/robots.txt"]);
});

test("a script's redirect is followed", async () => {
  const site = await startSite({ "/": shell('location.href = "/new"'), "/new": html("Ferns", `<p>${TEXT}</p>`) });
  const { page, exchange } = await render(site.origin);
  expect([textOf(page), exchange.finalUrl]).toEqual([TEXT, `${site.origin}/new`]);
});

test("a page that is still empty when its rounds run out is not reported as empty", async () => {
  const chain = `for (let n = 0; n < 20; n++) await fetch("/part" + n); app.textContent = ${JSON.stringify(TEXT)};`;
  const site = await startSite({ "/": shell(chain), "*": json({}), "/robots.txt": reply("") });
  const before = invocations;
  expect(await render(site.origin)).toBeUndefined();
  expect(invocations - before).toBe(8);
});
