import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { writeWarc } from "../../../lib/formats/warc/write.ts";
import { collect } from "../../../lib/ports/many.ts";
import { testCli } from "../../support/cli.ts";
import { guide } from "../../support/pages.ts";

const ODD_NAME = "<i>Listed</i>";

async function twoCollections() {
  const cli = testCli();
  const headers = { "content-type": "text/html", "last-modified": "Sat, 01 Mar 2014 00:00:00 GMT" };
  const captures = [0, 4, 8].map((n) => ({ url: `https://a.example/${n}`, timeMs: 15e11, headers, body: guide(n) }));
  await cli.run("replay", cli.file("a.warc.gz", Buffer.concat(await collect(writeWarc(captures)))), "--into", "kept");
  await cli.run("add", ODD_NAME, "https://a.example/", "https://b.example/");
  return cli;
}

test("a row for each collection, with the distances between them", async () => {
  const { status, rows } = await (await twoCollections()).run("profile", "kept", ODD_NAME, "KEPT");
  expect(status).toBe(0);
  expect(rows).toMatchObject([
    {
      collection: "kept",
      metrics: { hostnameDiversity: 0, contentDiversity: expect.any(Number), readability: expect.any(Number) },
      publicationEvidence: { header: 3 },
      distances: [{ collection: ODD_NAME, distance: expect.closeTo(Math.sqrt(2 / 4), 3), metrics: 4 }],
    },
    { collection: ODD_NAME, metrics: { hostnameDiversity: 1, contentDiversity: null, archivalRate: null } },
  ]);
  expect(rows[0].topics).toHaveLength(10);
});

test("the table, the CSV and the report show what is missing as missing", async () => {
  const cli = await twoCollections();
  const report = join(cli.dir, "profiles.html");
  const { stdout, stderr } = await cli.text("profile", "kept", ODD_NAME, "--report", report);
  expect(stderr).toMatch(/Listed<\/i>: 2 links.*\n +Missing\. Content diversity/);
  expect(stdout).toMatch(/Content diversity +0\.\d\d +missing/);
  expect((await cli.text("profile", ODD_NAME, "--last", "--format", "csv")).stdout).toContain(",2,0,,,1,1,1,0,,,,1,");
  const html = readFileSync(report, "utf8");
  expect(html).toContain('<td class="missing">missing</td>');
  expect(html).toContain("&lt;i&gt;Listed");
  expect(html).not.toMatch(/<i>|<script|src=|href=|NaN|undefined/);
});

test.each([
  { args: ["nowhere"], message: /no collection "nowhere"/ },
  { args: ["links", "--last"], message: /no profile yet/ },
  { args: ["links", "--report", "notes.txt"], message: /must end in .html/ },
  { args: Array(21).fill("links"), message: /At most 20/ },
])("refuses with $message", async ({ args, message }) => {
  const cli = testCli();
  await cli.run("add", "links", "https://a.example/");
  expect(await cli.run("profile", ...args)).toMatchObject({ status: 2, stderr: expect.stringMatching(message) });
});
