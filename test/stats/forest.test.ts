import { expect, test } from "vitest";
import { indexOfMax, mean, range, sum } from "../../lib/stats/descriptive.ts";
import { forestProbabilities } from "../../lib/stats/forest.ts";
import { seededRandom } from "../../lib/stats/random.ts";
import { trainForest } from "../../scripts/lib/forest-training.mjs";

const random = seededRandom(3);
const rowsOf = (count: number) => range(count).map(() => range(4).map(random));
/** No single feature separates classes 0 and 1, and the last feature is noise. */
const classOf = ([x = 0, y = 0, z = 0]: number[]) => (z > 0.8 ? 2 : Number(x > 0.5 !== y > 0.5));

test("learns an interaction of features, and survives being saved as JSON", () => {
  const rows = rowsOf(1000);
  const forest = JSON.parse(JSON.stringify(trainForest(rows, rows.map(classOf), { trees: 20 })));
  const hits = rowsOf(300).map((row) => Number(indexOfMax(forestProbabilities(forest, row)) === classOf(row)));
  expect(mean(hits)).toBeGreaterThan(0.93);
  expect(sum(forestProbabilities(forest, [0.5, 0.5, 0.8, 0]))).toBeCloseTo(1);
});

test("the seed decides the forest", () => {
  const rows = rowsOf(50);
  const grown = (seed: number) => trainForest(rows, rows.map(classOf), { trees: 3, seed });
  expect(grown(1)).toEqual(grown(1));
  expect(grown(1)).not.toEqual(grown(2));
});

test.each([
  { name: "rows that look alike give their classes' shares", balanced: false, expected: 0.1 },
  { name: "balanced classes weigh the same", balanced: true, expected: 0.5 },
])("$name", ({ balanced, expected }) => {
  const classes = range(400).map((row) => Number(row < 40));
  const rows = classes.map(() => [1]);
  expect(forestProbabilities(trainForest(rows, classes, { balanced }), [1])[1]).toBeCloseTo(expected, 1);
});

test.each([
  { name: "a rare value", low: 0, high: 1 },
  { name: "values that differ in their last digit", low: 1, high: 1 + Number.EPSILON },
])("splits on $name", ({ low, high }) => {
  const classes = range(1000).map((row) => Number(row < 8));
  const rows = classes.map((value) => [value ? high : low]);
  const forest = trainForest(rows, classes, { trees: 5 });
  expect([forestProbabilities(forest, [low]), forestProbabilities(forest, [high])]).toEqual([
    [1, 0],
    [0, 1],
  ]);
});
