import { describe, expect, test, vi } from "vitest";
import { classifying } from "../../../lib/research/reference/classifiers.ts";
import { fixed } from "../../../lib/research/reference/detector.ts";
import { DETECTORS } from "../../../lib/research/reference/detectors.ts";
import { majority, weighted } from "../../../lib/research/reference/ensembles.ts";
import { DETECTOR_NAMES } from "../../../lib/research/reference/names.ts";
import { range } from "../../../lib/stats/descriptive.ts";
import { readingAt } from "../../support/readings.ts";

const fine = (deviations: number) => ({ reading: readingAt(deviations), abnormal: false });
const wrong = (deviations: number) => ({ reading: readingAt(deviations), abnormal: true });

describe.each(DETECTOR_NAMES)("%s", (name) => {
  const examples = range(30).flatMap((at) => [fine(at / 15 - 1), ...(at % 3 === 0 ? [wrong(6 + at / 5)] : [])]);
  test.each([
    { state: "untaught", detector: DETECTORS[name] },
    { state: "taught", detector: DETECTORS[name].learn(examples) },
  ])("$state, it flags a huge error and passes a usual one", ({ detector }) => {
    expect([12, 0.2].map((deviations) => detector.margin(readingAt(deviations)) > 0)).toEqual([true, false]);
  });
});

// Worked by hand from the paper's section 6.1, with a step of 0.1 and "just" as 0.01.
test.each([
  { name: "static", after: "false alarms", examples: [fine(3), fine(-3)], below: 2, above: 2 },
  { name: "constant-step", after: "two false alarms", examples: [fine(9), fine(9)], below: 2, above: 2.2 },
  { name: "constant-step", after: "a miss below the mean", examples: [wrong(-1)], below: 1.9, above: 2 },
  { name: "constant-step", after: "right answers", examples: [fine(1), wrong(3)], below: 2, above: 2 },
  { name: "limits", after: "a false alarm and a miss", examples: [fine(5), wrong(-1)], below: 0.99, above: 5.01 },
  { name: "limits", after: "a miss on a page too new to judge", examples: [wrong(0)], below: 2, above: 2 },
] as const)("the bounds of $name after $after", ({ name, examples, below, above }) => {
  const { margin } = DETECTORS[name].learn(examples);
  expect([margin(readingAt(-below)), margin(readingAt(above))]).toEqual([expect.closeTo(0), expect.closeTo(0)]);
});

test("a cosine baseline takes the level that would have done best", () => {
  const at = (cosineToFirst: number) => ({ ...readingAt(0), cosineToFirst });
  const examples = [0.95, 0.85, 0.75].map((similarity) => ({ reading: at(similarity), abnormal: similarity < 0.8 }));
  expect(DETECTORS["cosine-absolute"].learn(examples).margin(at(0.7))).toBeCloseTo(0.8 - 0.7);
});

describe("ensembles", () => {
  const [sound, mute] = [DETECTORS.static, fixed(() => -1)];
  const examples = [wrong(5), wrong(5), fine(0)];

  test("a majority outvotes its only good member", () => {
    expect(majority([sound, mute, mute]).learn(examples).margin(readingAt(5))).toBeCloseTo(-1 / 3);
  });

  test("weights of 5, 1/3 and 1/3 do not", () => {
    expect(weighted([sound, mute, mute]).learn(examples).margin(readingAt(5))).toBeCloseTo(13 / 17);
  });
});

test("a classifier's training set is bounded, keeps rare examples, and is seldom retrained on", () => {
  const train = vi.fn((_: readonly { positive: boolean }[]) => () => 0);
  const examples = [wrong(5), wrong(6), wrong(7), ...range(5000).map(() => fine(1))];
  examples.reduce((detector, example) => detector.learn([example]), classifying(train));
  const [samples] = train.mock.lastCall ?? [];
  expect([samples?.length, samples?.filter(({ positive }) => positive).length]).toEqual([123, 3]);
  expect(train.mock.calls.length).toBeLessThan(130);
});
