import { expect, test } from "vitest";
import { crfMarginals, trainCrf } from "../../../lib/features/passages/crf.ts";
import { indexOfMax, range, sum } from "../../../lib/stats/descriptive.ts";

const crf = {
  emission: [[1], [-0.5]],
  transition: [
    [0.3, -1],
    [0.8, 0.1],
  ],
};

test("marginals agree with adding up every labelling", () => {
  const rows = [[0.5], [-2], [1], [0]];
  const labellings = range(16).map((bits) => rows.map((_, at) => (bits >> at) & 1));
  const weightOf = (labels) =>
    Math.exp(
      sum(
        labels.map((label, at) => crf.emission[label][0] * rows[at][0] + (at && crf.transition[labels[at - 1]][label])),
      ),
    );
  for (const [at, [first]] of crfMarginals(crf, rows).entries()) {
    expect(first).toBeCloseTo(
      sum(labellings.filter((labels) => labels[at] === 0).map(weightOf)) / sum(labellings.map(weightOf)),
      10,
    );
  }
});

test("a sequence may be empty, or very long", () => {
  expect(crfMarginals(crf, [])).toEqual([]);
  expect(
    crfMarginals(
      crf,
      range(5000).map(() => [900]),
    )[4999],
  ).toEqual([1, 0]);
});

test("it learns that neighbours agree, and overrules one weak reading", () => {
  const run = (label) => ({
    rows: [1, 1, -0.2, 1, 0, 1].map((value) => [label ? -value : value]),
    labels: range(6).map(() => label),
  });
  const learnt = trainCrf([run(0), run(1)], { labelCount: 2 });
  expect(crfMarginals(learnt, [[1], [-0.3], [1]]).map(indexOfMax)).toEqual([0, 0, 0]);
  expect(crfMarginals(learnt, [[-0.3]]).map(indexOfMax)).toEqual([1]);
});

test("with its emission held, it learns only the transitions", () => {
  const emission = [[1], [-1]];
  const run = (label) => ({ rows: range(6).map(() => [0]), labels: range(6).map(() => label) });
  const learnt = trainCrf([run(0), run(1)], { labelCount: 2, emission });
  expect(learnt.emission).toEqual([[1], [-1]]);
  expect(crfMarginals(learnt, [[1], [-0.3], [1]]).map(indexOfMax)).toEqual([0, 0, 0]);
});
