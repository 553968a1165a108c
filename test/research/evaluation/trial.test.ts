import { expect, test } from "vitest";
import { comparisonsOf, findingOf } from "../../../lib/research/evaluation/extractors.ts";
import { type LabelledVisit, resultOf, tryDetectors } from "../../../lib/research/evaluation/trial.ts";

const NONE = { bigrams: [], trigrams: [], terms: [], readability: [], structure: [] };
/** The pipeline's own test works out these levels by hand: the sixth is 33 deviations out. */
const HABIT = [10, 13, 20, 17, 17];
const JUMP = 145;

const history = (url: string, pages: (number | "unchanged" | "absent")[], abnormalFrom = Infinity): LabelledVisit[] =>
  pages.map((page, timeMs) => ({
    url,
    timeMs,
    abnormal: timeMs >= abnormalFrom,
    page: typeof page === "number" ? { ...NONE, punctuation: [256 + page] } : page,
  }));

test("an unchanged page keeps its answer, and a visit with no page is called normal", () => {
  const visits = history("a", [...HABIT, JUMP, "unchanged", "absent", "unchanged"], 5);
  expect(tryDetectors(visits, ["static"])).toMatchObject([
    { truePositives: 3, falseNegatives: 1, falsePositives: 0, trueNegatives: 5, f1: 6 / 7 },
  ]);
});

test("a visit is tested before its label is learnt, and what one page teaches serves the next", () => {
  const visits = ["a", "b"].flatMap((url) => history(url, [...HABIT, JUMP]));
  expect(tryDetectors(visits, ["static", "limits"]).map(({ falsePositives }) => falsePositives)).toEqual([2, 1]);
});

test("a comparison ranks the groups and says which are worse than the best", () => {
  const f1s = { terms: [0.1, 0.2, 0.3], structure: [0.7, 0.8, 0.9], bigrams: [0.6, 0.7, 0.8] };
  const results = Object.entries(f1s).flatMap(([extractors, values]) =>
    values.map((f1, detector) => ({ ...resultOf(`${detector}`, []), extractors, f1 })),
  );
  // The mean squares are 0.31 between the sets and 0.01 within them.
  expect(findingOf(comparisonsOf(results)[0])).toBe(
    "ANOVA gives F(2, 6) = 31.00, p < 0.001. The best is structure, with a mean of 0.800. " +
      "Tukey's test finds 1 of the other 2 worse at p < 0.05.",
  );
});
