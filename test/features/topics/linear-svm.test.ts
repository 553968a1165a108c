import { expect, test } from "vitest";
import { linearMargin, trainLinearSvm } from "../../../lib/features/topics/classifier/linear-svm.ts";

const at = (x: number) => new Map([["x", x]]);
const example = (x: number, positive: boolean) => ({ vector: at(x), positive });

// Worked by hand. With room to spare, 3w + b = 1 and w + b = -1. With a cost of 0.01 every α is at its ceiling, so
// w = 0.01 Σ yx and b = 0.01 Σ y; balancing scales the ceilings by 3/2 and 3/4.
test.each([
  { name: "the widest margin", options: { cost: 100 }, weight: 1, bias: -2 },
  { name: "a low cost", options: { cost: 0.01 }, weight: 0.02, bias: -0.01 },
  { name: "balanced classes", options: { cost: 0.01, balanced: true }, weight: 0.0375, bias: 0 },
])("$name", ({ options, weight, bias }) => {
  const model = trainLinearSvm([example(3, true), example(1, false), example(0, false)], options);
  expect(model.weights.get("x")).toBeCloseTo(weight, 2);
  expect(model.bias).toBeCloseTo(bias, 2);
});

test("a key never seen in training counts for nothing", () => {
  const model = trainLinearSvm([example(1, true), example(-1, false)]);
  expect(linearMargin(model, new Map([...at(2), ["new", 9]]))).toBeCloseTo(2, 2);
});
