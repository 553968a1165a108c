import { gzipSync } from "node:zlib";
import fc from "fast-check";
import { zipSync } from "fflate";
import { expect, test } from "vitest";
import { MOST_LINKS, MOST_LIST_BYTES } from "../../../lib/formats/links/gatherer.ts";
import { readLinks } from "../../../lib/formats/links/read.ts";
import { RefusalError } from "../../../lib/ports/errors.ts";
import { LINK_LIMITS } from "../../../lib/store/links.ts";
import { A, B, SAMPLES, xlsx } from "./samples.ts";

const read = (file, options) => readLinks(Buffer.from(file), options);
const urlsIn = async (file) => (await read(file)).entries.flatMap(({ url }) => url ?? []);

test.each(SAMPLES)("$name is read, whatever the file is called", async ({ file, format, entries, more }) => {
  const expected = entries.map((entry) => (entry.problem ? { problem: expect.stringMatching(entry.problem) } : entry));
  const list = await read(file, { name: "links.txt" });
  expect(list).toMatchObject({ format, entries: expected });
  expect(list.more).toEqual(more);
});

const texts = SAMPLES.filter(({ file, format }) => typeof file === "string" && format !== "pdf");

test.each([
  { name: "with Windows line ends", save: (text) => text.replaceAll("\n", "\r\n") },
  { name: "with old Mac line ends", save: (text) => text.replaceAll("\n", "\r") },
  { name: "with no-break spaces", save: (text) => text.replaceAll(" ", "\u00a0") },
  { name: "in a code fence", save: (text) => ["```text", text, "```", ""].join("\n") },
  { name: "with a byte-order mark", save: (text) => `\ufeff${text}` },
  { name: "as UTF-16", save: (text) => Buffer.from(`\ufeff${text}`, "utf16le") },
  { name: "as UTF-16 with no mark", save: (text) => Buffer.from(text, "utf16le").swap16(), encoding: "UTF-16BE" },
  { name: "gzipped", save: (text) => gzipSync(text) },
])("every format gives the same when saved $name", async ({ save, encoding }) => {
  for (const { file } of texts) {
    expect(await read(save(file), { encoding })).toEqual({ ...(await read(file)), encoding: expect.any(String) });
  }
});

test.each([
  { name: "semicolons", file: `Title;URL\nAnts, red;${A}\nBees, wild;${B}` },
  { name: "Excel's sep line", file: `sep=|\nTitle|URL\nAnts|${A}\nBees|${B}` },
  { name: "a title row and empty rows", file: `Links,\n,\n\nTitle,Web Address\nAnts,${A}\n,\nBees,${B}\n` },
  { name: "stray spaces and no scheme", file: `Title , URL\n"Ants" , " ${A} "\nBees, example.net/b ` },
  { name: "headings that we do not know", file: `Nimi,Osoite\nAnts,${A}\nBees,example.net/b` },
  { name: "one quoted column", file: `"url"\n"${A}"\n"${B}"` },
  { name: "two links in a cell", file: `Title,URL\nBoth,"${A}; ${B}"` },
  { name: "a link checker's redirects", file: `URL,Redirects to,Final URL\n${A},${A}/new,${A}/new\n${B},,` },
  { name: "a repeated header", file: `Title,URL\nAnts,${A}\nTitle,URL\nBees,${B}` },
])("a table with $name gives the same links", async ({ file }) => {
  expect((await read(file)).entries.map(({ url }) => url)).toEqual([A, B]);
});

test.each([
  ["https://example.org/Annual report 2020.pdf", "https://example.org/Annual%20report%202020.pdf"],
  ["https://example.org/report.pdf see also notes.txt", "https://example.org/report.pdf"],
  ["https://example.org/about About us", "https://example.org/about"],
  ["Title,URL\nReport,https://example.org/a b.pdf", "https://example.org/a%20b.pdf"],
  ["Title,URL,ID,source.id\nReport,https://example.org/a,1,2", "https://example.org/a"],
])("%j cites %s alone", async (file, url) => {
  expect(await urlsIn(file)).toEqual([url]);
});

test.each([
  { format: "html", file: `<a href="/a">Ants</a> | <a href="/b">Bees</a>` },
  { format: "markdown", file: "[A link](/a), [URL](/b)" },
])("a line of $format links is not taken for a table's header", async ({ format, file }) => {
  expect(await read(file, { baseUrl: A })).toMatchObject({ format, entries: [{ cited: "/a" }, { cited: "/b" }] });
});

test("a list's details are cut where a link's are, and no sooner", async () => {
  const long = "x".repeat(5000);
  const cell = Array.from({ length: 60 }, (_, i) => i + long.slice(0, 200)).join(";");
  const { entries } = await read(`URL,Title,Notes,Owner,Tags\n${A},${long},${long},${long},${cell}`);
  const [{ title, notes, owner, tags }] = entries;
  expect(LINK_LIMITS).toMatchObject({
    titleChars: title.length,
    notesChars: notes.length,
    ownerChars: owner.length,
    tags: tags.length,
    tagChars: tags[0].length,
  });
});

test.each([
  { name: "too many links", file: () => "x\n".repeat(MOST_LINKS + 1), message: /more than 100,000 links/ },
  { name: "too many bytes", file: () => Buffer.alloc(MOST_LIST_BYTES + 1), message: /larger than 50 MB/ },
  {
    name: "a gzip bomb",
    file: () => Buffer.concat(Array(60).fill(gzipSync(Buffer.alloc(2 ** 20)))),
    message: /larger than 50 MB/,
  },
  {
    name: "a ZIP bomb",
    file: () => zipSync({ "a.xml": [Buffer.alloc(MOST_LIST_BYTES + 1), { level: 0 }] }),
    message: /larger than 50 MB/,
  },
  {
    name: "one string in every cell",
    file: () => xlsx('<row><c t="s"><v>0</v></c></row>'.repeat(999), `<si><t>${"a".repeat(200_000)}</t></si>`),
    message: /Split it/,
  },
  { name: "YAML of brackets", file: () => `url: ${A}\na: ${"[".repeat(2_000_000)}`, message: /100,000 brackets/ },
  { name: "Markdown of brackets", file: () => `[a](${A})\n${"[".repeat(3_900_000)}`, message: /400,000 brackets/ },
  { name: "deep JSON", file: () => `${'{"a":'.repeat(5000)}1${"}".repeat(5000)}`, message: /nests over/ },
  { name: "deep XML", file: () => `<urlset>${"<a>".repeat(100_000)}`, message: /nests over/ },
  {
    name: "a ZIP that is no workbook",
    file: () => zipSync({ "word/document.xml": Buffer.from("<a/>") }),
    message: /not an XLSX/,
  },
  { name: "an XLS file", file: () => Buffer.from("d0cf11e0a1b11ae1", "hex"), message: /Save it as XLSX/ },
  {
    name: "an image",
    file: () => Buffer.from("89504e470d0a1a0a0000000d49484452000000010000", "hex"),
    message: /not a list of links/,
  },
  { name: "other XML", file: () => '<?xml version="1.0"?><ead/>', message: /<ead>/ },
  { name: "a damaged PDF", file: () => "%PDF-1.4\n", message: /damaged/ },
  { name: "an OAI-PMH error", file: () => '<OAI-PMH><error code="badVerb"/></OAI-PMH>', message: /badVerb/ },
])("$name is refused, naming the file", async ({ file, message }) => {
  const error = await read(file(), { name: "mine" }).catch((thrown) => thrown);
  expect(error).toBeInstanceOf(RefusalError);
  expect(error.message).toMatch(new RegExp(`^mine: .*${message.source}`));
});

const doubling = (line) => Array.from({ length: 40 }, (_, level) => line(level + 1, level)).join("\n");

test.each([
  {
    name: "XML entities",
    file: `<!DOCTYPE rss [<!ENTITY e0 "ha">${doubling((n, m) => `<!ENTITY e${n} "&e${m};&e${m};">`)}]><rss><item><title>&e40;</title><link>${B}</link></item></rss>`,
  },
  {
    name: "YAML aliases",
    file: `url: ${B}\ne0: &e0 [ha]\n${doubling((n, m) => `e${n}: &e${n} [*e${m}, *e${m}]`)}\ntags: *e40`,
  },
  {
    name: "BibTeX macros",
    file: `@string{e0 = "ha"}\n${doubling((n, m) => `@string{e${n} = e${m} # e${m}}`)}\n@misc{a, title = e40, url = {${B}}}`,
  },
  { name: "nested YAML", file: `url: ${B}\n---\na: ${"[".repeat(20_000)}` },
  { name: "nested HTML", file: `<html>${"<div>".repeat(50_000)}<a href="${B}">` },
])("$name do not multiply", async ({ file }) => {
  expect(await urlsIn(file)).toEqual([B]);
});

test("a damaged file gives entries or a refusal, and every entry has an address or a reason", async () => {
  const files = SAMPLES.filter(({ format }) => format !== "pdf").map(({ file }) => Buffer.from(file));
  const edit = fc.tuple(
    fc.nat(),
    fc.nat(12),
    fc.string({ unit: fc.constantFrom(...'<>{}"\\@#&,;=:/\n\t\x1e\x1f%a1'), maxLength: 4 }),
  );
  const property = fc.asyncProperty(
    fc.constantFrom(...files),
    fc.array(edit, { maxLength: 6 }),
    async (file, edits) => {
      const damaged = edits.reduce((bytes, [place, lost, added]) => {
        const at = place % (bytes.length + 1);
        return Buffer.concat([bytes.subarray(0, at), Buffer.from(added), bytes.subarray(at + lost)]);
      }, file);
      const outcome = await read(damaged).catch((error) => error);
      if (outcome instanceof Error) expect(outcome).toBeInstanceOf(RefusalError);
      else
        for (const { url, problem } of outcome.entries)
          expect(problem ? url === undefined : /^https?:/.test(url)).toBe(true);
    },
  );
  await fc.assert(property, { seed: 1, numRuns: 2000 });
});
