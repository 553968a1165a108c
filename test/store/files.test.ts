// Files that change where their text does not, and what an export may claim of the bytes that were served.
import { createHash } from "node:crypto";
import { expect, test } from "vitest";
import { WARCParser } from "warcio";
import { capturesOf } from "../../lib/app/exports/snapshots.ts";
import { bytesSource } from "../../lib/formats/source.ts";
import { readCaptures } from "../../lib/formats/warc/read.ts";
import { writeWarc } from "../../lib/formats/warc/write.ts";
import { fingerprintOf } from "../../lib/page/fingerprint.ts";
import { readPage } from "../../lib/page/read.ts";
import { collect } from "../../lib/ports/many.ts";
import { visits, visitsOf } from "../../lib/store/records/visit.ts";
import { loadBody } from "../../lib/store/snapshots.ts";
import { PROSE, paragraphs, pdfOf } from "../page/reading.ts";
import { testHome } from "../support/home.ts";

const FILE = "https://example.org/clocks";
const sha256 = (body) => `sha256:${createHash("sha256").update(body).digest("hex")}`;
const text = PROSE.map((line) => `(${line}) '`).join(" ");
const pdf = ({ drawing = "", ...options } = {}) => pdfOf(`BT /F 9 Tf 12 TL 20 800 Td ${text} ET ${drawing}`, options);
const typed = (type, body, headers) => ({ body, headers: { "content-type": type, ...headers } });
const asPdf = (body) => typed("application/pdf", body);

async function watching() {
  const world = testHome();
  const { ids } = await world.collect([FILE]);
  return {
    ...world,
    id: ids[0],
    async visit(answer) {
      world.pages.set(FILE, answer);
      return (await world.pass(25, 25))[0].verdict;
    },
    visits: () => collect(visits.all(world.home.table, visitsOf(ids[0]))),
  };
}

const long = pdfOf(`BT /F 9 Tf 20 800 Td (${PROSE[0]}) Tj ET`, { pages: 150 });
const lastPageTurned = long.toString("latin1").replace(/(155 0 obj\n<<\/Type\/Page)/, "$1/Rotate 90");
const table = (end) => `${"1,2\n".repeat(600_000)}${end}`;

test.each([
  { name: "page 150 of a PDF", type: "application/pdf", before: long, after: Buffer.from(lastPageTurned, "latin1") },
  { name: "a PDF's picture", type: "application/pdf", before: pdf(), after: pdf({ drawing: "0 0 50 50 re f" }) },
  { name: "the end of a long text", type: "text/plain", before: table("3"), after: table("4") },
  { name: "a time in a table", type: "text/csv", before: "ants,1 May 9:41:01\n", after: "ants,1 May 9:41:02\n" },
])("a change in $name is noticed, and the new file kept", async ({ type, before, after }) => {
  const { visit, visits, home } = await watching();
  await visit(typed(type, before));
  expect(await visit(typed(type, after))).toBe("normal-change");
  const kept = await Promise.all((await visits()).map((each) => loadBody(home.blobs, each)));
  expect(kept.map(sha256)).toEqual([before, after].map(sha256));
});

test("a PDF that is only stamped anew has not changed", async () => {
  const { visit } = await watching();
  const stamped = (day) => asPdf(pdf({ trailer: `/ID[<0${day}><0${day}>]/ModDate(D:2025010${day})` }));
  await visit(stamped(1));
  expect(await visit(stamped(2))).toBe("no-change");
});

test("a file too large to read whole changes with its validator, or with any byte that is read", async () => {
  const { visit } = await watching();
  const large = (etag, byte) => ({
    ...typed("application/zip", Buffer.alloc(9000).fill(byte, 8000), { etag, "content-length": "99000000" }),
    cut: "size",
  });
  await visit(large("a", 1));
  const verdicts = [await visit(large("a", 1)), await visit(large("b", 1)), await visit(large("b", 2))];
  expect(verdicts).toEqual(["no-change", "normal-change", "normal-change"]);
});

test("a PDF that was stored under the fingerprint of its text changes only when its bytes do", async () => {
  const { visit, home } = await watching();
  const { visit: fetch } = home.web;
  home.web.visit = async (request) => {
    const seen = await fetch(request);
    return { ...seen, page: { ...seen.page, fingerprint: fingerprintOf(seen.page) } };
  };
  await visit(asPdf(pdf()));
  home.web.visit = fetch;
  expect(await visit(asPdf(pdf()))).toBe("no-change");
  expect(await visit(asPdf(pdf({ trailer: "/ID[<01><01>]" })))).toBe("no-change");
  await visit({ status: 500, body: "" });
  expect(await visit(asPdf(pdf()))).toBe("no-change");
  expect(await visit(asPdf(pdf({ drawing: "0 0 50 50 re f" })))).toBe("normal-change");
});

async function exported({ home, id }) {
  const warc = Buffer.concat(await collect(writeWarc(capturesOf(home, [{ id }]))));
  const records = [];
  for await (const record of new WARCParser([warc])) records.push(record);
  records.sort((a, b) => a.warcDate.localeCompare(b.warcDate));
  return { records, captures: await collect(readCaptures([bytesSource("export", warc)])) };
}

const clock = (second, more = "") =>
  `<title>Clocks</title>${paragraphs()}${more}<footer>Server time: 9:41:0${second}</footer>`;

test("an export gives a digest only to bytes that were served, and still replays every visit", async () => {
  const world = await watching();
  const served = [clock(1), clock(2), clock(3, "<p>Closed today.</p>"), clock(4), clock(4)];
  for (const body of served) await world.visit(typed("text/html", body, { etag: "e" }));
  await world.visit({ status: 304, body: "" });
  const { records, captures } = await exported(world);
  expect(records.map((record) => record.warcHeader("WARC-Profile")?.split(/[:/]/).at(-1) ?? record.warcType)).toEqual([
    ...["response", "same-content", "response", "response", "identical-payload-digest", "server-not-modified"],
  ]);
  expect(records.map((record) => record.warcPayloadDigest)).toEqual([
    sha256(served[0]),
    null,
    ...served.slice(2).map(sha256),
    null,
  ]);
  const bodies = await Promise.all(captures.map(async ({ body }) => String(await body())));
  expect(bodies).toEqual([clock(1), clock(1), served[2], clock(4), clock(4), clock(4)]);
});

test("a copy that no visit is known to have been served is no response", async () => {
  const world = await watching();
  await world.visit(clock(1));
  const [visit] = await world.visits();
  await world.home.table.put(visits.toRow({ ...visit, rendered: true }));
  const { records, captures } = await exported(world);
  expect(records).toMatchObject([{ warcType: "resource", warcPayloadDigest: null }]);
  expect(String(await captures[0].body())).toBe(clock(1));
});

test("a long PDF that was kept whole is not exported as cut off", async () => {
  const world = await watching();
  await world.visit(asPdf(long));
  const [{ body, cutShort }] = (await exported(world)).captures;
  expect(await readPage(await body(), { url: FILE, cutShort })).toMatchObject({ kind: "pdf" });
});
