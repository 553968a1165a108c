import { createSocket } from "node:dgram";
import { once } from "node:events";
import { chmodSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { setHostRule } from "../../dist/lib/web/host-rules.js";
import { createWeb } from "../../dist/lib/web/web.js";
import { textOf } from "../../lib/page/text.ts";
import { html, json, redirect, reply, startSite } from "../support/server.ts";
import { openWeb } from "../web/support.ts";
import { chromiumPath, remoteChromium } from "./chromium.ts";

const TEXT = "Ferns and mosses are kept in the north room, where the air is cooler. ".repeat(20).trim();
const script = (code) => reply(code, { type: "text/javascript" });
const shell = (code, head = "") =>
  html("Herbarium", `<div id="app"></div><script type="module">${code}</script>`, head);
const WRITE = `app.textContent = ${JSON.stringify(TEXT)};`;

function openRenderer({ settings = {}, ...options } = {}) {
  const opened = openWeb({
    // The driver is a process, which runs the built code.
    create: createWeb,
    settings: { allowPrivate: ["127.0.0.1"], browser: chromiumPath(), ...settings },
    ...options,
  });
  return { ...opened, render: (url) => opened.web.render(url, { patienceMs: 10_000 }) };
}

function useTemporaryFolder(prefix) {
  const folder = mkdtempSync(join(tmpdir(), prefix));
  vi.stubEnv("TMPDIR", folder);
  onTestFinished(() => {
    vi.unstubAllEnvs();
    rmSync(folder, { recursive: true });
  });
  return folder;
}

test("reads what a page's scripts write, fetching only what text needs", async () => {
  const site = await startSite({
    "/old": redirect("/app/"),
    "/app/": reply(shell('import "./main.js"', '<link rel="stylesheet" href="/a.css"><img src="/a.png">'), {
      "set-cookie": "seen=1; Path=/",
    }),
    "/app/main.js": script(`const { text } = await (await fetch("/api", { method: "POST", body: "ferns" })).json();
      app.textContent = text + " " + location.hash;`),
    "/api": json({ text: TEXT }),
  });
  const { page, exchange } = await openRenderer().render(`${site.origin}/old#/ferns`);
  expect(textOf(page)).toBe(`${TEXT} #/ferns`);
  expect(exchange).toMatchObject({ status: 200, finalUrl: `${site.origin}/app/#/ferns` });
  expect(site.paths()).toEqual(["/robots.txt", "/old", "/app/", "/app/main.js", "/api"]);
  expect(site.requests.at(-1)).toMatchObject({
    body: "ferns",
    headers: { cookie: "seen=1", "user-agent": expect.stringMatching(/^linkdrift/) },
  });
});

test("a page's scripts do not tell another site the key in its address", async () => {
  const counter = await startSite({ "*": json({}, { "access-control-allow-origin": "*" }) }, { address: "127.0.0.2" });
  const code = `await fetch("${counter.origin}/count?page=" + encodeURIComponent(location.href)).catch(() => {});
    await fetch("${counter.origin}/plain"); ${WRITE}`;
  const site = await startSite({ "/": shell(code, '<meta name="referrer" content="unsafe-url">') });
  const { render } = openRenderer({ settings: { allowPrivate: ["loopback"] } });
  expect(textOf((await render(`${site.origin}/?api_key=k3y9f86`)).page)).toBe(TEXT);
  expect(counter.paths()).toContain("/plain");
  expect(JSON.stringify(counter.requests)).not.toContain("k3y9f86");
});

test("follows a script to another page, and reports that page's status", async () => {
  const site = await startSite({ "/": shell('location = "/next"'), "/next": redirect("/gone") });
  const { exchange } = await openRenderer().render(site.origin);
  expect(exchange).toMatchObject({ status: 404, finalUrl: `${site.origin}/gone` });
});

test.each(["started by us", "remote"])("a browser that is %s reaches nothing by itself", async (kind) => {
  const barred = await startSite({}, { address: "127.0.0.2" });
  const udp = createSocket("udp4");
  await once(udp.bind(0, "127.0.0.2"), "listening");
  onTestFinished(() => void udp.close());
  let contacts = 0;
  barred.server.on("connection", () => contacts++);
  udp.on("message", () => contacts++);

  const [to, socket] = [barred.origin, barred.origin.replace("http", "ws")];
  const attempts = [
    `fetch("${to}/fetch")`,
    'fetch("/bounce")',
    `navigator.sendBeacon("${to}/beacon")`,
    `new WebSocket("${socket}")`,
    `new EventSource("${to}/events")`,
    `open("${to}/popup")`,
    'new Worker("/worker.js")',
    'new SharedWorker("/worker.js")',
    'navigator.serviceWorker.register("/worker.js")',
    `{ const peer = new frames[0].RTCPeerConnection({ iceServers: [{ urls: "stun:127.0.0.2:${udp.address().port}" }] });
       peer.createDataChannel("a"); peer.setLocalDescription(); }`,
  ];
  const hints = ["prefetch", "preconnect", "prerender"].map((rel) => `<link rel="${rel}" href="${to}/${rel}">`);
  const site = await startSite({
    "/": shell(
      WRITE + attempts.map((attempt) => `try { ${attempt} } catch {}`).join("\n"),
      `${hints.join("")}<script type="speculationrules">{"prefetch":[{"urls":["${to}/rule"]}]}</script>
       <iframe></iframe><iframe src="${to}/frame"></iframe><script src="${to}/script.js"></script>`,
    ),
    "/bounce": redirect(`${to}/bounced`),
    "/worker.js": script(`fetch("${to}/worker"); new WebSocket("${socket}");`),
  });
  // A remote browser could reach loopback by itself.
  const settings = kind === "remote" ? { browser: await remoteChromium() } : {};
  const { page } = await openRenderer({ settings }).render(site.origin);
  expect(textOf(page)).toBe(TEXT);
  expect(contacts).toBe(0);
});

test("a script cannot read another origin's page", async () => {
  const other = await startSite({ "/notes": "private" });
  const read = (url) => `await fetch("${url}").then((answer) => answer.text(), () => "refused")`;
  const site = await startSite({
    "/": shell(`${WRITE} app.append(" ", ${read(`${other.origin}/notes`)}, " ", ${read("/bounce")})`),
    "/bounce": redirect(`${other.origin}/notes`),
  });
  expect(textOf((await openRenderer().render(site.origin)).page)).toBe(`${TEXT} refused refused`);
});

test("gives nothing when robots.txt keeps a part from the page, or the host's rule is status only", async () => {
  const site = await startSite({
    "/robots.txt": "User-agent: *\nDisallow: /api",
    "/": shell('fetch("/api").catch(() => { app.textContent = "Something went wrong" })'),
    "/whole": shell(WRITE),
  });
  const { render, ports } = openRenderer();
  expect(await render(site.origin)).toBeUndefined();
  await setHostRule(ports.table, { host: "127.0.0.1", statusOnly: true });
  expect(await render(`${site.origin}/whole`)).toBeUndefined();
  expect(site.paths()).toEqual(["/robots.txt", "/"]);
});

test("gives up on a script that never ends", async () => {
  const site = await startSite({ "/": shell("for (;;);") });
  const { render, ports } = openRenderer({ limits: { renderMs: 3000 } });
  expect(await render(site.origin)).toBeUndefined();
  expect(ports.logged).toMatchObject([{ message: expect.stringMatching(/did not finish/) }]);
});

const HUGE = "String.fromCharCode(1).repeat(9.2e7)";

// The browser's own memory is watched only on Linux.
test.runIf(process.platform === "linux").each([
  { name: "logs more than a string can hold", code: `console.log(${HUGE})` },
  { name: "answers with more than a string can hold", code: `String.prototype.slice = () => ${HUGE}` },
  {
    name: "fills the memory with buffers",
    code: "for (self.kept = []; kept.length < 20; ) kept.push(new Uint8Array(1e8).fill(1))",
  },
])("gives up on a page that $name, and spoils no other", async ({ code }) => {
  const [hostile, healthy] = [
    await startSite({ "/": shell(`${code}; ${WRITE}`) }),
    await startSite({ "/": shell(WRITE) }, { address: "127.0.0.2" }),
  ];
  const { render, ports } = openRenderer({ settings: { allowPrivate: ["loopback"] } });
  const [givenUp, beside] = await Promise.all([render(hostile.origin), render(healthy.origin)]);
  expect(givenUp).toBeUndefined();
  expect(ports.logged).toMatchObject([{ message: expect.stringMatching(/did not finish/) }]);
  for (const { page } of [beside, await render(healthy.origin)]) expect(textOf(page)).toBe(TEXT);
});

test("a browser that cannot be started is reported once, and leaves nothing behind", async () => {
  const folder = useTemporaryFolder("linkdrift-");
  const site = await startSite({ "/": shell(WRITE) });
  const { render, ports } = openRenderer({ settings: { browser: join(folder, "none") } });
  expect(await Promise.all([render(site.origin), render(site.origin)])).toEqual([undefined, undefined]);
  expect(ports.logged).toMatchObject([{ message: expect.stringMatching(/could not be started/) }]);
  expect(readdirSync(folder)).toEqual([]);
});

test("the browser is not run as root, and is first tried with its sandbox", async () => {
  const folder = mkdtempSync("/tmp/linkdrift-");
  onTestFinished(() => rmSync(folder, { recursive: true }));
  chmodSync(folder, 0o777);
  const [browser, starts] = [join(folder, "browser"), join(folder, "starts")];
  writeFileSync(browser, `#!/bin/sh\necho "$(id -u) $(id -G) $*" >> ${starts}\nexec ${chromiumPath()} "$@"\n`);
  chmodSync(browser, 0o755);
  const site = await startSite({ "/": shell(WRITE) });
  expect(textOf((await openRenderer({ settings: { browser } }).render(site.origin)).page)).toBe(TEXT);
  const lines = readFileSync(starts, "utf8").trim().split("\n");
  for (const line of lines) expect(line.split(" --")[0].split(" ")).not.toContain("0");
  expect(lines[0]).not.toContain("--no-sandbox");
});

test("starts even where the temporary folder has a long path", async () => {
  useTemporaryFolder("linkdrift-".repeat(6));
  const site = await startSite({ "/": shell(WRITE) });
  expect(textOf((await openRenderer().render(site.origin)).page)).toBe(TEXT);
});

test("gives nothing when a page posts more than the limit, and shows its error", async () => {
  const post = 'fetch("/api", { method: "POST", body: "x".repeat(20_000) })';
  const site = await startSite({ "/": shell(`${post}.catch(() => { app.textContent = "Something went wrong" })`) });
  expect(await openRenderer({ limits: { bodyBytes: 10_000 } }).render(site.origin)).toBeUndefined();
  expect(site.paths()).not.toContain("/api");
});
