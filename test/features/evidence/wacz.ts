// Reads a WACZ with other people's code, and holds it to what the WACZ 1.1.1 specification requires.
import { createHash } from "node:crypto";
import { unzipSync } from "fflate";
import { expect } from "vitest";
import { getSurt, WARCParser } from "warcio";

export const sha256 = (bytes) => createHash("sha256").update(bytes).digest("hex");
const linesOf = (bytes) => Buffer.from(bytes).toString().split("\n").filter(Boolean);
const RFC_3339 = /^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(\.\d+)?Z$/;

async function recordsIn(bytes) {
  const records = [];
  for await (const record of new WARCParser([bytes], { keepHeadersCase: true })) {
    const body = Buffer.from(await record.readFully());
    const { warcType: type, warcTargetURI: url, warcDate: date, warcPayloadDigest: digest, httpHeaders } = record;
    if (digest && type === "response") expect(digest).toBe(`sha256:${sha256(body)}`);
    const fields = Object.fromEntries(record.warcHeaders.headers);
    const headers = Object.fromEntries(httpHeaders?.headers ?? []);
    records.push({
      type,
      url,
      date,
      digest: digest ?? null,
      status: httpHeaders?.statusCode,
      headers,
      fields,
      text: body.toString(),
    });
  }
  return records;
}

export async function openWacz(bytes) {
  const stored = [];
  const filter = ({ name, compression }) => compression !== 0 || stored.push(name) > 0;
  const { "datapackage.json": manifest, "datapackage-digest.json": digest, ...files } = unzipSync(bytes, { filter });
  const about = JSON.parse(Buffer.from(manifest));
  expect(about).toMatchObject({
    profile: "data-package",
    wacz_version: "1.1.1",
    created: expect.stringMatching(RFC_3339),
  });
  expect(JSON.parse(Buffer.from(digest))).toEqual({ path: "datapackage.json", hash: `sha256:${sha256(manifest)}` });
  expect(about.resources).toEqual(
    Object.entries(files).map(([path, file]) => ({
      name: path.split("/")[1],
      path,
      type: "file",
      hash: `sha256:${sha256(file)}`,
      bytes: file.length,
    })),
  );
  const warcs = Object.keys(files).filter((path) => path.startsWith("archive/"));
  expect(warcs.length).toBeGreaterThan(0);
  expect(warcs.filter((path) => !path.endsWith(".warc.gz") || !stored.includes(path))).toEqual([]);

  const [heading, ...pages] = linesOf(files["pages/pages.jsonl"]).map((line) => JSON.parse(line));
  expect(heading.format).toBe("json-pages-1.0");
  const index = linesOf(files["indexes/index.cdx"]);
  expect(index).toEqual(index.toSorted());
  const indexed = new Set();
  for (const line of index) {
    const [, key, timestamp, json] = line.match(/^(\S+) (\d{17}) (.*)$/);
    const { url, filename, offset, length } = JSON.parse(json);
    const [record, another] = await recordsIn(files[`archive/${filename}`].subarray(offset, offset + length));
    expect([key, timestamp, url, another]).toEqual([
      getSurt(record.url),
      record.date.replace(/\D/g, ""),
      record.url,
      undefined,
    ]);
    indexed.add(`${url} ${record.date}`);
  }
  expect(pages.filter(({ url, ts }) => !indexed.has(`${url} ${ts}`))).toEqual([]);

  const records = (await Promise.all(warcs.map((path) => recordsIn(files[path])))).flat();
  const ofType = (type) => records.filter((record) => record.type === type);
  return { about, warcs, pages, records, ofType, accounts: ofType("metadata").map(({ text }) => JSON.parse(text)) };
}
