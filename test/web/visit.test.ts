import { once } from "node:events";
import { createServer } from "node:net";
import { brotliCompressSync, deflateRawSync, deflateSync, gzipSync } from "node:zlib";
import { describe, expect, onTestFinished, test } from "vitest";
import { html, notFound, redirect, reply, startSite } from "../support/server.ts";
import { article, openWeb } from "./support.ts";

const TITLE = "The herbarium";
const SMALL = { answerMs: 5000, totalMs: 5000, bodyBytes: 200_000 };

async function visitRoutes(routes, { path = "/page", limits = SMALL, ...request } = {}) {
  const site = await startSite(routes);
  const { visit } = openWeb({ limits });
  const again = (more = {}) => visit(site.origin + path, { thorough: false, ...request, ...more });
  return { site, again, ...(await again()) };
}

async function rawSite(answer) {
  const server = createServer((socket) =>
    socket.on("error", () => {}).once("data", () => socket.end(answer, "latin1")),
  );
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close());
  return `http://127.0.0.1:${server.address().port}/page`;
}

describe("the request", () => {
  test("is a GET that says who is asking", async () => {
    const site = await startSite({ "/page": article() });
    const { exchange, page } = await openWeb({ settings: { contact: "curator@example.org\r\n" } }).visit(
      `${site.origin}/page`,
    );
    expect(exchange).toMatchObject({ status: 200, finalUrl: `${site.origin}/page` });
    expect(page.title).toBe(TITLE);
    for (const { method, headers } of site.requests) {
      expect(method).toBe("GET");
      expect(headers["user-agent"]).toMatch(/^linkdrift\/[\d.]+ \(link monitor; curator@example\.org%0D%0A\)$/);
    }
  });

  test.each([
    ["/a%2B1", "/a%2B1"],
    ["/a%5cb%2Fc", "/a%5cb%2Fc"],
    ["/a b", "/a%20b"],
    ["/Join_(SQL)?q=a+b|c", "/Join_(SQL)?q=a+b|c"],
    ["/100%", "/100%"],
    ["//twice?", "//twice?"],
    ["/app#/route", "/app"],
  ])("sends %s as %s", async (path, sent) => {
    const { site } = await visitRoutes({}, { path });
    expect(site.paths().at(-1)).toBe(sent);
  });

  test.each(["mailto:curator@example.org", "not an address", `http://${"a.".repeat(200)}test/`])(
    "refuses address %#",
    async (url) => {
      expect((await openWeb().visit(url)).exchange.failure.kind).toBe("invalid");
    },
  );

  test("gives an address's credentials to its own origin only", async () => {
    const other = await startSite({ "/end": article() });
    const site = await startSite({ "/next": redirect(`${other.origin}/end`) });
    site.routes["/page"] = redirect(`${site.origin}/next`);
    const { exchange } = await openWeb().visit(`http://reader:p%40ss@127.0.0.1:${site.port}/page`, {
      ignoreRobots: true,
      thorough: false,
    });
    expect(site.requests.map(({ headers }) => headers.authorization)).toEqual(
      Array(2).fill(`Basic ${btoa("reader:p@ss")}`),
    );
    expect(other.requests[0].headers.authorization).toBeUndefined();
    expect(exchange.finalUrl).toBe(`${other.origin}/end`);
  });
});

describe("statuses", () => {
  test.each([403, 404, 410, 500, 999, 204, 302])("%i is an observation", async (status) => {
    const { exchange } = await visitRoutes({ "/page": reply("No", { status }) });
    expect(exchange.status).toBe(status);
    expect(exchange.failure).toBeUndefined();
  });

  test("a challenge is told by its header", async () => {
    const { exchange } = await visitRoutes({ "/page": reply("", { status: 403, "cf-mitigated": "challenge" }) });
    expect(exchange.challenge).toBe("Cloudflare");
  });
});

describe("redirects", () => {
  const refresh = (content) => article("Moved", `<meta http-equiv="refresh" content="${content}">`);
  const chain = (length) => ({
    "/page": redirect("/1"),
    ...Object.fromEntries(
      Array.from({ length }, (_, i) => [`/${i + 1}`, i + 1 < length ? redirect(`/${i + 2}`) : article()]),
    ),
  });
  const needsCookie = (response, { headers }) =>
    (headers.cookie === "seen=1" ? reply(article()) : redirect("/page", 302, { "set-cookie": "seen=1; Path=/" }))(
      response,
    );
  const latin1 = (text) => Buffer.from(text).toString("latin1");

  test.each([
    { name: "ten in a row", routes: chain(10), end: "/10", redirects: 10 },
    { name: "to itself, to set a cookie", routes: { "/page": needsCookie }, end: "/page", redirects: 1 },
    { name: "a meta refresh", routes: { "/page": refresh("0; URL='/new'") }, end: "/new", redirects: 1 },
    { name: "a Refresh header", routes: { "/page": reply("", { refresh: "1;url=/new" }) }, end: "/new", redirects: 1 },
    { name: "a slow refresh is none", routes: { "/page": refresh("900; url=/logout") }, end: "/page" },
    { name: "a refresh to itself is none", routes: { "/page": refresh("5; url=/page") }, end: "/page" },
    {
      name: "a refresh back is none",
      routes: { "/page": refresh("1; url=/b"), "/b": refresh("1; url=/page") },
      end: "/b",
      redirects: 1,
    },
    {
      name: "a Location in UTF-8",
      routes: { "/page": redirect(latin1("/żółw")) },
      end: "/%C5%BC%C3%B3%C5%82w",
      redirects: 1,
    },
    { name: "a Location in Latin-1", routes: { "/page": redirect("/café") }, end: "/caf%E9", redirects: 1 },
    { name: "two Locations", routes: { "/page": redirect(["/new", "/other"]) }, end: "/new", redirects: 1 },
  ])("$name", async ({ routes, end, redirects }) => {
    const { site, exchange } = await visitRoutes({ "*": article(), ...routes });
    expect([exchange.status, exchange.finalUrl, exchange.redirects]).toEqual([200, site.origin + end, redirects]);
  });

  test.each([
    { name: "eleven in a row", routes: chain(11), reason: /more than 10/ },
    { name: "a loop", routes: { "/page": redirect("/page") }, reason: /loop/ },
    { name: "to another scheme", routes: { "/page": redirect("file:///notes.txt") }, reason: /not a web address/ },
  ])("fails on $name", async ({ routes, reason }) => {
    expect((await visitRoutes(routes)).exchange.failure).toEqual({
      kind: "redirects",
      reason: expect.stringMatching(reason),
    });
  });

  test("a page has moved only as far as its permanent redirects go", async () => {
    const routes = {
      "/page": redirect("/a", 301),
      "/a": redirect("/b", 308),
      "/b": redirect("/c"),
      "/c": redirect("/d", 301),
    };
    const { site, exchange } = await visitRoutes({ ...routes, "/d": article() });
    expect(exchange.movedTo).toBe(`${site.origin}/b`);
  });

  test("cookies last for one visit", async () => {
    const { again } = await visitRoutes({ "/page": needsCookie });
    expect((await again()).exchange.redirects).toBe(1);
  });
});

describe("a second visit", () => {
  const tagged =
    (title) =>
    (response, { headers }) =>
      (headers["if-none-match"] === '"v1"' ? reply("", { status: 304 }) : reply(article(title), { etag: '"v1"' }))(
        response,
      );

  test("sends validators only to the address that gave them", async () => {
    const { site, again, ...previous } = await visitRoutes({
      "/page": redirect("/a"),
      "/a": tagged("A"),
      "/b": tagged("B"),
    });
    const same = await again({ previous });
    expect(same).toMatchObject({
      unchanged: true,
      bodyHash: previous.bodyHash,
      exchange: { status: 200, etag: '"v1"' },
    });
    expect(site.requests.slice(-2).map(({ headers }) => headers["if-none-match"])).toEqual([undefined, '"v1"']);
    site.routes["/page"] = redirect("/b");
    expect(await again({ previous: same })).toMatchObject({ unchanged: false, page: { title: "B" } });
  });

  test("sends Last-Modified back, unless it was the moment of the answer", async () => {
    const date = "Mon, 05 Jan 2026 12:00:00 GMT";
    const { site, again, ...previous } = await visitRoutes({ "/page": reply(article(), { "last-modified": date }) });
    site.routes["/page"] = reply(article(), { "last-modified": date, date });
    await again({ previous: await again({ previous }) });
    expect(site.requests.slice(-2).map(({ headers }) => headers["if-modified-since"])).toEqual([date, undefined]);
  });

  test("does not read the same bytes again, unless their status differs", async () => {
    const { site, again, ...previous } = await visitRoutes({ "/page": article() });
    const same = await again({ previous });
    expect([same.unchanged, same.page]).toEqual([true, undefined]);
    site.routes["/page"] = reply(article(), { status: 404 });
    expect((await again({ previous })).unchanged).toBe(false);
  });
});

describe("bodies", () => {
  const plain = Buffer.from(article());

  test.each([
    { name: "gzip", label: "gzip", body: gzipSync(plain) },
    { name: "Brotli", label: "br", body: brotliCompressSync(plain) },
    { name: "deflate", label: "deflate", body: deflateSync(plain) },
    { name: "raw deflate", label: "Deflate", body: deflateRawSync(plain) },
    { name: "stacked", label: "gzip, br", body: brotliCompressSync(gzipSync(plain)) },
    { name: "gzip twice, labelled once", label: "gzip", body: gzipSync(gzipSync(plain)) },
    { name: "gzip with no label", label: "", body: gzipSync(plain) },
    { name: "gzip called deflate", label: "deflate", body: gzipSync(plain) },
    { name: "plain called gzip", label: "gzip", body: plain },
    { name: "plain called Brotli", label: "br", body: plain },
    { name: "a charset for a label", label: "UTF-8", body: plain },
    { name: "gzip without its trailer", label: "gzip", body: gzipSync(plain).subarray(0, -8) },
    {
      name: "gzip with text after it",
      label: "gzip",
      body: Buffer.concat([gzipSync(plain), Buffer.from("<!-- cached -->")]),
    },
  ])("reads $name", async ({ label, body }) => {
    const visited = await visitRoutes({ "/page": reply(body, { "content-encoding": label }) });
    expect(Buffer.from(visited.body).equals(plain)).toBe(true);
    expect(visited.page.cutShort).toBeUndefined();
  });

  const breaksOff = (headers) => (response) =>
    response.writeHead(200, headers).write(plain.subarray(0, 120), () => response.destroy());

  test.each([
    {
      name: "corrupt gzip",
      route: reply(Buffer.from("1f8b0800000000000003ff", "hex"), { "content-encoding": "gzip" }),
    },
    { name: "half a gzip", route: reply(gzipSync(plain).subarray(0, 150), { "content-encoding": "gzip" }) },
    { name: "corrupt Brotli", route: reply(Buffer.alloc(40, 0xff), { "content-encoding": "br" }) },
    { name: "too many layers", route: reply([1, 2, 3, 4, 5].reduce((body) => gzipSync(body), plain)) },
    { name: "less than the declared length", route: breaksOff({ "content-length": plain.length }) },
    { name: "chunks that break off", route: breaksOff({}) },
  ])("$name is unreadable, not an emptied page", async ({ route }) => {
    const { exchange, page } = await visitRoutes({ "/page": route });
    expect([exchange.failure?.kind, page]).toEqual(["unreadable", undefined]);
  });

  test.each([
    { name: "a long page", body: article() + " ".repeat(1e6), headers: {} },
    {
      name: "a bomb",
      body: gzipSync(gzipSync(article() + " ".repeat(2e7))),
      headers: { "content-encoding": "gzip, gzip" },
    },
  ])("$name is alive and cut short", async ({ body, headers }) => {
    const visited = await visitRoutes({ "/page": reply(body, headers) });
    expect(visited.page).toMatchObject({ title: TITLE, cutShort: true, bodyBytes: SMALL.bodyBytes });
    expect(visited.exchange.warnings).toEqual([expect.stringMatching(/too large/)]);
  });

  let sent = 0;
  const endless = (type, start, chunk) => (response) => {
    response.writeHead(200, { "content-type": type }).write(start);
    const timer = setInterval(() => response.write(chunk(sent++)), 2);
    response.on("close", () => clearInterval(timer));
  };

  test.each([
    { name: "radio", route: endless("audio/mpeg", "", (n) => Buffer.alloc(50_000, n)) },
    {
      name: "an unlabelled stream",
      route: endless("application/octet-stream", "", (n) => Buffer.alloc(50_000, n % 8)),
    },
    { name: "events", route: endless("text/event-stream", "", (n) => `data: ${n}\n\n`) },
    { name: "a page that never ends", route: endless("text/html", article().repeat(3), (n) => `<p>${n}</p>`) },
  ])("$name is alive, and the same at the next visit", async ({ route }) => {
    const { again, ...previous } = await visitRoutes({ "/page": route }, { limits: { ...SMALL, totalMs: 2500 } });
    expect([previous.exchange.failure, previous.page.cutShort]).toEqual([undefined, true]);
    expect((await again({ previous })).unchanged).toBe(true);
  });

  test("a large file is watched by its start and its length", async () => {
    const film = (length) => reply(Buffer.alloc(length, 1), { type: "video/mp4", "content-length": length });
    const { site, again, ...previous } = await visitRoutes({ "/page": film(500_000) });
    expect((await again({ previous })).unchanged).toBe(true);
    site.routes["/page"] = film(600_000);
    expect((await again({ previous })).page.fingerprint).not.toBe(previous.page.fingerprint);
  });

  test("a nonsense media type does not matter", async () => {
    expect((await visitRoutes({ "/page": reply(article(), { type: "#<nothing>" }) })).page.kind).toBe("html");
  });
});

describe("sloppy servers", () => {
  const body = html(TITLE);
  const length = `Content-Length: ${body.length}`;

  test.each([
    { name: "bare line feeds", head: "HTTP/1.0 200 OK\nContent-Type: text/html\n\n" },
    { name: "no reason phrase", head: "HTTP/1.1 200\r\n\r\n" },
    { name: "a control character", head: "HTTP/1.1 200 OK\r\nSet-Cookie: a=\x01\r\n\r\n" },
    { name: "a folded header", head: "HTTP/1.1 200 OK\r\nX-Note: a\r\n b\r\n\r\n" },
    { name: "a space before the colon", head: "HTTP/1.1 200 OK\r\nX-Note : a\r\n\r\n" },
    { name: "a line that is no header", head: "HTTP/1.1 200 OK\r\nPowered by steam\r\n\r\n" },
    { name: "the length twice", head: `HTTP/1.1 200 OK\r\n${length}\r\n${length}\r\n\r\n` },
    { name: "a length that is too great", head: "HTTP/1.1 200 OK\r\nContent-Length: 9000\r\n\r\n" },
    { name: "an unasked 100", head: "HTTP/1.1 100 Continue\r\n\r\nHTTP/1.1 200 OK\r\n\r\n" },
    { name: "early hints", head: "HTTP/1.1 103 Early Hints\r\n\r\nHTTP/1.1 200 OK\r\n\r\n" },
    { name: "a radio server's status line", head: "ICY 200 OK\r\n\r\n" },
    { name: "100 KB of headers", head: `HTTP/1.1 200 OK\r\nContent-Security-Policy: ${"a".repeat(100_000)}\r\n\r\n` },
  ])("reads $name", async ({ head }) => {
    const { exchange, page } = await openWeb().visit(await rawSite(head + body), {
      thorough: false,
      ignoreRobots: true,
    });
    expect([exchange.failure, exchange.status, page?.title]).toEqual([undefined, 200, TITLE]);
  });

  test.each([
    { name: "endless headers", answer: `HTTP/1.1 200 OK\r\nX: ${"a".repeat(400_000)}\r\n\r\n`, kind: "unreadable" },
    { name: "another protocol", answer: "220 Ready\r\n", kind: "unreadable" },
    { name: "no answer", answer: "", kind: "connection" },
  ])("names $name", async ({ answer, kind }) => {
    expect((await openWeb().visit(await rawSite(answer))).exchange.failure.kind).toBe(kind);
  });
});

describe("failures", () => {
  test("a name that does not exist", async () => {
    const { exchange } = await openWeb().visit("http://gone.test/page");
    expect(exchange.failure).toEqual({ kind: "dns", reason: "The name gone.test does not exist." });
  });

  test("a closed port", async () => {
    const site = await startSite();
    site.close();
    expect((await openWeb().visit(site.origin)).exchange.failure.reason).toMatch(/refused the connection/);
  });

  test.each([
    { name: "no headers", route: () => {} },
    { name: "no body", route: (response) => response.writeHead(200).flushHeaders() },
  ])("$name in time", async ({ route }) => {
    const { exchange } = await visitRoutes({ "/page": route }, { limits: { answerMs: 200, totalMs: 300 } });
    expect(exchange.failure.kind).toBe("timeout");
  });

  test("one dropped connection is tried again", async () => {
    let asked = 0;
    const { exchange } = await visitRoutes({
      "/page": (response) => (asked++ ? notFound(response) : response.destroy()),
    });
    expect(exchange.status).toBe(404);
  });

  test("an aborted visit learns nothing", async () => {
    const stop = new AbortController();
    const site = await startSite({ "/page": () => stop.abort() });
    expect(await openWeb().ask(`${site.origin}/page`, { signal: stop.signal })).toMatchObject({ outcome: "deferred" });
  });
});
