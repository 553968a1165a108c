import { randomBytes } from "node:crypto";
import { brotliCompressSync, deflateRawSync, deflateSync, gzipSync } from "node:zlib";
import fc from "fast-check";
import { zipSync } from "fflate";
import { expect, test } from "vitest";
import { WARCParser } from "warcio";
import { bytesSource, fileSource } from "../../../lib/formats/source.ts";
import { MOST_BODY_BYTES } from "../../../lib/formats/warc/http.ts";
import { readCaptures } from "../../../lib/formats/warc/read.ts";
import { warcInfo, writeWarc } from "../../../lib/formats/warc/write.ts";
import { RefusalError } from "../../../lib/ports/errors.ts";
import { collect } from "../../../lib/ports/many.ts";

const join = (...parts) => Buffer.concat(parts.map((part) => Buffer.from(part)));
const date = (day) => `2024-01-0${day}T00:00:00Z`;

function record({ type = "response", path = "a", day = 1, fields = "", status = 200, headers = "", body = "", block }) {
  const content = join(block ?? join(`HTTP/1.1 ${status} X\r\n${headers}\r\n`, body));
  const head = `WARC-Type: ${type}\r\nWARC-Target-URI: http://example.org/${path}\r\nWARC-Date: ${date(day)}\r\n`;
  return join(`WARC/1.0\r\n${head}${fields}Content-Length: ${content.length}\r\n\r\n`, content, "\r\n\r\n");
}

async function read(files, options = {}) {
  const problems = [];
  const sources = files.map((bytes, i) => bytesSource(`file${i}`, bytes));
  const captures = await collect(readCaptures(sources, { ...options, onProblem: (p) => problems.push(p.message) }));
  const bodies = await Promise.all(captures.map(async ({ body }) => (await body())?.toString()));
  return { captures, bodies, problems };
}

const three = [
  record({ day: 2, body: "two" }),
  record({ type: "request", block: "GET / HTTP/1.1\r\n\r\n" }),
  record({ path: "b", body: "other" }),
  record({ day: 1, body: "one" }),
];
const members = three.map((bytes) => gzipSync(bytes));

test.each([
  { name: "plain", files: [join(...three)] },
  { name: "gzipped record by record", files: [join(...members)] },
  { name: "gzipped whole", files: [gzipSync(join(...three))] },
  {
    name: "gzipped in arbitrary pieces",
    files: [join(gzipSync(join(...three).subarray(0, 99)), gzipSync(join(...three).subarray(99)))],
  },
  { name: "over several files", files: members },
  { name: "a WACZ", files: [zipSync({ "archive/data.warc.gz": [join(...members), { level: 0 }] })] },
  { name: "a WACZ that compresses its WARC", files: [zipSync({ "archive/data.warc": join(...three) })] },
])("captures come by URL and in time order: $name", async ({ files }) => {
  expect(await read(files)).toMatchObject({ bodies: ["one", "two", "other"], problems: [] });
});

const TEXT = "A page. ".repeat(50);
const chunked = (bytes) =>
  join(
    "3;x=y\r\n",
    bytes.subarray(0, 3),
    `\r\n${(bytes.length - 3).toString(16)}\r\n`,
    bytes.subarray(3),
    "\r\n0\r\n\r\n",
  );

test.each([
  { name: "gzip", headers: "Content-Encoding: gzip\r\n", body: gzipSync(TEXT) },
  { name: "Brotli", headers: "Content-Encoding: br\r\n", body: brotliCompressSync(TEXT) },
  { name: "gzip with no label", headers: "Content-Type: text/html\r\n", body: gzipSync(TEXT) },
  {
    name: "gzip twice",
    headers: "Content-Type: text/html\r\nContent-Encoding: gzip\r\n",
    body: gzipSync(gzipSync(TEXT)),
  },
  { name: "gzip called deflate", headers: "Content-Encoding: deflate\r\n", body: gzipSync(TEXT) },
  {
    name: "gzip with a comment after it",
    headers: "Content-Encoding: gzip\r\n",
    body: join(gzipSync(TEXT), "<!-- cached -->"),
  },
  { name: "deflate", headers: "Content-Encoding: deflate\r\n", body: deflateSync(TEXT) },
  { name: "raw deflate", headers: "Content-Encoding: deflate\r\n", body: deflateRawSync(TEXT) },
  {
    name: "chunked gzip",
    headers: "Content-Encoding: gzip\r\nTransfer-Encoding: chunked\r\n",
    body: chunked(gzipSync(TEXT)),
  },
  {
    name: "headers that outlived their encodings",
    headers: "Content-Encoding: gzip\r\nTransfer-Encoding: chunked\r\n",
    body: TEXT,
  },
  { name: "after 100 Continue", block: `HTTP/1.1 100 Continue\r\n\r\nHTTP/2 200\nServer: x\n\n${TEXT}` },
])("a body is decoded: $name", async (response) => {
  expect(await read([record(response)])).toMatchObject({
    bodies: [TEXT],
    captures: [{ status: 200, cutShort: false }],
  });
});

test.each([
  {
    name: "a compression bomb",
    file: () => record({ headers: "Content-Encoding: gzip\r\n", body: gzipSync(Buffer.alloc(3 * MOST_BODY_BYTES)) }),
  },
  {
    name: "a long member",
    file: () => gzipSync(record({ body: join(randomBytes(4_500_000), Buffer.alloc(MOST_BODY_BYTES)) }), { level: 1 }),
  },
])("$name is cut short, and the next record is read", async ({ file }) => {
  const first = file();
  const next = first[0] === 0x1f ? members[2] : three[2];
  const [long, other] = await collect(readCaptures([bytesSource("long", join(first, next))]));
  expect([long.cutShort, (await long.body()).length, String(await other.body())]).toEqual([
    true,
    MOST_BODY_BYTES,
    "other",
  ]);
});

const original = record({ fields: "WARC-Record-ID: <urn:x:1>\r\nWARC-Payload-Digest: sha1:AAA\r\n", body: "kept" });
const revisit = (more) => record({ type: "revisit", day: 2, ...more });

test.each([
  { name: "by digest, from another URL", file: revisit({ path: "b", fields: "WARC-Payload-Digest: sha1:AAA\r\n" }) },
  { name: "by record id, with no HTTP head", file: revisit({ fields: "WARC-Refers-To: <urn:x:1>\r\n", block: "" }) },
  { name: "by date", file: revisit({ fields: `WARC-Refers-To-Date: ${date(1)}\r\n` }) },
  { name: "a 304 revisit", file: revisit({ status: 304, fields: "WARC-Profile: x/server-not-modified\r\n" }) },
  { name: "a 304 response", file: record({ day: 2, status: 304 }) },
])("a revisit has its original's body: $name", async ({ file }) => {
  const { captures, bodies } = await read([file, original]);
  expect(bodies).toEqual(["kept", "kept"]);
  expect(captures).toMatchObject([0, 1].map(() => ({ status: 200, digest: "sha1:aaa" })));
});

test("an original need not be among the URLs that are kept, and a revisit without one has no body", async () => {
  const revisits = ["AAA", "BBB"].map((sum) => revisit({ path: "b", fields: `WARC-Payload-Digest: sha1:${sum}\r\n` }));
  expect((await read([original, ...revisits], { keep: (url) => url.endsWith("b") })).bodies).toEqual([
    "kept",
    undefined,
  ]);
});

const spoilt = (bytes) => Buffer.from(bytes).fill(7, 30, 40);
const overstated = gzipSync(String(three[2]).replace(/Length: \d+/, "Length: 99999"));

test.each([
  { name: "a cut-off file", parts: [three[0], three[3], three[2].subarray(0, -9)] },
  { name: "a cut-off gzip", parts: [members[0], members[3], members[2].subarray(0, -30)] },
  { name: "rubbish between records", parts: [three[0], "", "rubbish", three[3]] },
  { name: "a spoilt member", parts: [members[0], "", spoilt(members[2]), members[3]] },
  { name: "an overstated length", parts: [members[0], "", overstated, members[3]] },
])("$name gives the other records and names the place", async ({ parts }) => {
  const { bodies, problems } = await read([join(...parts)]);
  expect(bodies).toEqual(["one", "two"]);
  expect(problems[0]).toContain(`file0, at byte ${parts[0].length + parts[1].length}:`);
});

test.each([
  { name: "text", file: join("https://example.org/"), message: /not a WARC/ },
  { name: "gzipped text", file: gzipSync("hello"), message: /not a WARC/ },
  { name: "an empty file", file: join(""), message: /is empty/ },
  { name: "another kind of ZIP", file: zipSync({ "a.txt": join("a") }), message: /no WARC in it/ },
  { name: "a cut-off WACZ", file: zipSync({ "a.warc": three[0] }).subarray(0, 80), message: /damaged ZIP/ },
  { name: "a ZIP bomb", file: zipSync({ "a.warc": Buffer.alloc(2_000_000) }), message: /times its size/ },
])("$name is refused", async ({ file, message }) => {
  await expect(read([file])).rejects.toThrow(message);
});

test("a missing file and a folder are refused", async () => {
  await expect(fileSource("no-such.warc")).rejects.toThrow(/no file no-such.warc/);
  await expect(fileSource(".")).rejects.toThrow(/not a file/);
});

test("damage anywhere gives captures or a refusal", async () => {
  const files = [
    join(...three),
    join(...members),
    gzipSync(join(...three)),
    join(zipSync({ "a.warc": join(...three) })),
  ];
  const edits = fc.array(fc.tuple(fc.nat(), fc.nat(255)), { maxLength: 5 });
  const property = fc.asyncProperty(fc.constantFrom(...files), edits, fc.nat(60), async (file, changes, cut) => {
    const bytes = Buffer.from(file);
    for (const [at, byte] of changes) bytes[at % bytes.length] = byte;
    const outcome = await read([bytes.subarray(0, bytes.length - (cut % 2) * cut)]).catch((error) => error);
    if (outcome instanceof Error) expect(outcome).toBeInstanceOf(RefusalError);
    else expect(outcome.captures.length).toBeLessThanOrEqual(3);
  });
  await fc.assert(property, { seed: 1, numRuns: 600 });
});

test("what is written is read back, by warcio too", async () => {
  const headers = { "Content-Type": "text/html\r\nX-Injected: 1", "Content-Encoding": "gzip" };
  const captures = ["é", "b", "é"].map((body, day) => ({
    url: "http://example.org/",
    timeMs: day * 1500,
    headers,
    body,
  }));
  const file = join(warcInfo(0, { isPartOf: "Trial" }), ...(await collect(writeWarc(captures))));
  const ours = await read([file]);
  expect(ours.bodies).toEqual(["é", "b", "é"]);
  expect(ours.captures[2]).toMatchObject({ timeMs: 3000, headers: { "content-type": "text/html X-Injected: 1" } });
  const theirs = [];
  for await (const each of new WARCParser([file])) theirs.push([each.warcType, await each.contentText()]);
  expect(theirs.slice(1)).toEqual([
    ["response", "é"],
    ["response", "b"],
    ["revisit", ""],
  ]);
});

test("an upload whose index would fill the memory is refused", async () => {
  const member = gzipSync(record({ fields: `WARC-Record-ID: <urn:x:${"a".repeat(250_000)}>\r\n` }));
  await expect(read([Buffer.concat(Array(1000).fill(member))], { isUpload: true })).rejects.toThrow(
    /too many captures/,
  );
});
