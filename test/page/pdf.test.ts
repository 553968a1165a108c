import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { expect, test } from "vitest";
import { readPdf } from "../../lib/page/pdf.ts";
import { pdfOf, read, textsOf } from "./reading.ts";

const TEXT = "BT /F 12 Tf 14 TL 20 800 Td (Tower clocks) ' (The keeper winds) ' (them daily.) ' ET";
const LIMITS = { pages: 100, timeMs: 60_000, memoryMb: 384 };

test("a PDF gives its title, text and links, whatever it is called", async () => {
  const page = await read(pdfOf(TEXT, { title: "Clocks" }), { contentType: "application/octet-stream" });
  expect(page.links).toEqual([{ url: "https://bells.example/", text: "" }]);
  expect([page.kind, page.title, textsOf(page)]).toEqual([
    "pdf",
    "Clocks",
    ["Tower clocks", "The keeper winds them daily."],
  ]);
});

const KEY = `<${"ab".repeat(32)}>`;
test.each([
  { name: "broken", body: "%PDF-1.4\nnothing more" },
  { name: "scanned", body: pdfOf("0 0 9 9 re f") },
  {
    name: "encrypted",
    body: pdfOf(TEXT, { trailer: `/ID[<01><01>]/Encrypt<</Filter/Standard/V 1/R 2/P -4/O${KEY}/U${KEY}>>` }),
  },
  { name: "cut short", body: pdfOf(TEXT), cutShort: true },
])("a PDF that is $name is watched by hash", async ({ body, cutShort }) => {
  expect(await read(body, { cutShort })).toMatchObject({ kind: "other", blocks: [] });
});

test("pages past the limit are left unread", async () => {
  const content = await readPdf(pdfOf(TEXT, { pages: 3 }), { ...LIMITS, pages: 2 });
  expect([content.blocks.length, content.cutShort]).toEqual([4, true]);
});

test.each([
  { name: "time", limit: { timeMs: 1 } },
  { name: "memory", limit: { memoryMb: 8 } },
])("a PDF past the limit on $name is given up, and the rest are read", async ({ limit }) => {
  const bomb = pdfOf(`${" ".repeat(30e6)}${TEXT}`, { pages: 50 });
  // The limit is on the growth of the whole process, which freeing the garbage of earlier tests would hide.
  const script = `const { readPdf } = await import(${JSON.stringify(new URL("../../dist/lib/page/pdf.js", import.meta.url))});
    const [bomb, sound] = process.argv.slice(1).map((text) => Buffer.from(text, "base64"));
    const read = await Promise.all([readPdf(bomb, ${JSON.stringify({ ...LIMITS, ...limit })}), readPdf(sound), readPdf(sound)]);
    console.log(read.map((content) => content?.blocks.length ?? "given up").join());`;
  const files = [bomb, pdfOf(TEXT)].map((bytes) => bytes.toString("base64"));
  const { stdout } = await promisify(execFile)(process.execPath, ["--input-type=module", "-e", script, ...files]);
  expect(stdout).toBe("given up,2,2\n");
});
