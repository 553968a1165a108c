import { type Cli, command, option } from "../../cli/command.ts";
import { refuseUnwritable } from "../../cli/reports.ts";
import type { Session } from "../../cli/session.ts";
import type { Evaluation } from "../evaluation/evaluate.ts";
import type { Labels } from "../evaluation/labels.ts";
import type { Result } from "../evaluation/trial.ts";

type Options = Readonly<{ labels: string; allExtractors?: boolean; report?: string }>;

const SCORES = ["accuracy", "precision", "recall", "f1"] as const;

const rounded = <Row extends Result>(row: Row): Row => ({
  ...row,
  ...Object.fromEntries(SCORES.map((score) => [score, Number(row[score].toFixed(3))])),
});

async function labelsIn(path: string): Promise<Labels> {
  const [{ fileSource, readRange }, { MOST_LABELS_BYTES, readLabels }] = await Promise.all([
    import("../../formats/source.ts"),
    import("../evaluation/labels.ts"),
  ]);
  return readLabels(path, await readRange(await fileSource(path), { start: 0, end: MOST_LABELS_BYTES + 1 }));
}

async function evaluateFiles(session: Session, paths: readonly string[], options: Options): Promise<Evaluation> {
  const [{ fileSource }, { readCaptures }, { evaluate }, { EXTRACTOR_SETS }] = await Promise.all([
    import("../../formats/source.ts"),
    import("../../formats/warc/read.ts"),
    import("../evaluation/evaluate.ts"),
    import("../evaluation/extractors.ts"),
  ]);
  const labels = await labelsIn(options.labels);
  const sources = await Promise.all(paths.map(fileSource));
  const totals = { captures: 0, sets: EXTRACTOR_SETS.length };
  const captures = readCaptures(sources, {
    onCount: (count) => Object.assign(totals, { captures: count }),
    onProblem: ({ file, offset, message }) => session.say(`${file}, at byte ${offset}: ${message}`),
  });
  return evaluate(captures, labels, {
    allExtractors: options.allExtractors,
    onProgress: (what, done) => session.progress.show(`${what} tried`, done, totals[what]),
  });
}

async function show(session: Session, evaluation: Evaluation): Promise<void> {
  const { pages, visits, abnormalVisits, results, bySet, comparisons } = evaluation;
  const { findingOf, titleOf, withEverySet } = await import("../evaluation/extractors.ts");
  if (bySet.length === 0) await session.print(["detector", ...SCORES], results.map(rounded));
  else await session.print(["detector", ...SCORES, "extractors"], withEverySet(results, bySet).map(rounded));
  session.say(`Pages: ${pages}. Visits: ${visits}. Labelled abnormal: ${abnormalVisits}.`);
  for (const comparison of comparisons) session.say(`${titleOf(comparison)}: ${findingOf(comparison)}`);
}

async function saveReport(path: string, evaluation: Evaluation): Promise<void> {
  const [{ writeFile }, { reportOf }] = await Promise.all([
    import("node:fs/promises"),
    import("../evaluation/report.tsx"),
  ]);
  await writeFile(path, reportOf(evaluation));
}

export function declareEvaluate(cli: Cli): void {
  command<[string[]], Options>(cli, {
    usage: "evaluate <warc...>",
    summary: "compare the default judge and the reference detectors on labelled captures",
    group: "Research",
    examples: [
      "evaluate *.warc.gz --labels labels.csv",
      "evaluate *.warc.gz --labels labels.csv --all-extractors --report report.html",
    ],
    options: [
      option(
        "--labels <file>",
        "a table of url, time and label; a capture that is not listed is normal",
      ).makeOptionMandatory(),
      option("--all-extractors", "also try all 63 sets of extractors, with ANOVA and Tukey's test"),
      option("--report <file.html>", "also write a report with charts"),
    ],
    local: true,
    async run(session, [paths], options) {
      if (options.report !== undefined) await refuseUnwritable(options.report);
      const evaluation = await evaluateFiles(session, paths, options);
      await show(session, evaluation);
      if (options.report === undefined) return;
      await saveReport(options.report, evaluation);
      session.say(`Wrote ${options.report}.`);
    },
  });
}
