import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { writeWarc } from "../../lib/formats/warc/write.ts";
import { DAY_MS, iso } from "../../lib/ports/clock.ts";
import { collect } from "../../lib/ports/many.ts";
import { DETECTOR_NAMES } from "../../lib/research/reference/names.ts";
import { range } from "../../lib/stats/descriptive.ts";
import { testCli } from "../support/cli.ts";
import { newsOn, TAKEN_OVER } from "../support/news.ts";

const URL = "https://example.org/news";
const dayMs = (day: number) => Date.UTC(2024, 0, 1, 9) + day * DAY_MS;

/** Ten days of news with one bad day among them, and then three of another site. */
async function files(cli: ReturnType<typeof testCli>) {
  const captures = range(13).map((day) => ({
    url: URL,
    timeMs: dayMs(day),
    status: day === 3 ? 503 : 200,
    headers: { "content-type": "text/html" },
    body: day < 10 ? newsOn(day) : TAKEN_OVER,
  }));
  const labels = ["url,time,label", ...[10, 11, 12].map((day) => `${URL},${iso(dayMs(day))},abnormal-content`)];
  return {
    warc: cli.file("news.warc.gz", Buffer.concat(await collect(writeWarc(captures)))),
    labels: cli.file("labels.csv", labels.join("\n")),
  };
}

describe("evaluate", () => {
  test("gives a row for the default judge and for each reference detector", async () => {
    const cli = testCli();
    const { warc, labels } = await files(cli);
    const { status, rows } = await cli.run("evaluate", warc, "--labels", labels);
    expect([status, rows.map(({ detector }) => detector)]).toEqual([0, ["default", ...DETECTOR_NAMES]]);
    const perfect = { accuracy: 1, precision: 1, recall: 1, f1: 1, truePositives: 3, trueNegatives: 10 };
    expect(rows.filter(({ detector }) => ["default", "grubbs"].includes(detector))).toMatchObject([perfect, perfect]);
  });

  test("tries every set of extractors, and writes a report that stands alone", async () => {
    const cli = testCli();
    const { warc, labels } = await files(cli);
    const report = join(cli.dir, "report.html");
    const { rows, stderr } = await cli.run(
      "evaluate",
      warc,
      "--labels",
      labels,
      "--all-extractors",
      "--report",
      report,
    );
    expect(rows).toHaveLength(5 + 63 * 17);
    expect(new Set(rows.slice(5).map(({ extractors }) => extractors)).size).toBe(63);
    expect(stderr).toMatch(/F1 by set of extractors: ANOVA gives F\(62, 1008\) = \d/);
    const html = readFileSync(report, "utf8");
    expect(html.match(/<svg /g)).toHaveLength(5);
    expect(html).not.toMatch(/<script|src=|href=|NaN|undefined/);
  });

  test.each([
    { name: "no labels file", args: ["--labels", "absent.csv"], message: "There is no file absent.csv" },
    { name: "a report in no folder", args: ["--report", "absent/report.html"], message: "Make that folder" },
    { name: "a report over another kind of file", args: ["--report", "labels.csv"], message: "must end in .html" },
  ])("exits 2 for $name", async ({ args, message }) => {
    const cli = testCli();
    const { warc, labels } = await files(cli);
    const result = await cli.run("evaluate", warc, "--labels", labels, ...args);
    expect(result).toMatchObject({ status: 2, rows: [], stderr: expect.stringContaining(message) });
  });
});

test("label takes the id of an incident or of a visit, and detector shows what was learnt", async () => {
  const cli = testCli();
  await cli.run("replay", (await files(cli)).warc, "--into", "news");
  const [incident] = (await cli.run("incidents")).rows;
  const { id } = (await cli.run("history", "news", URL)).rows.find(({ verdict }) => verdict === "normal-change");

  const labelled = await cli.run("label", "fine", incident.id, "absent", id);
  expect(labelled).toMatchObject({
    status: 2,
    rows: [{ label: { label: "fine" } }, { id }],
    stderr: expect.stringContaining("absent"),
  });
  expect((await cli.run("incidents")).rows).toEqual([]);
  expect((await cli.run("detector", "news")).rows).toEqual([{ detector: "default", labels: 2, threshold: 1 }]);

  await cli.run("label", "undo", incident.id);
  expect((await cli.run("incidents")).rows).toMatchObject([{ id: incident.id }]);
  expect((await cli.run("detector", "news", "--use", "3nn")).rows).toEqual([{ detector: "3nn", labels: 0 }]);
});
