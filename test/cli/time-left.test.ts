import { expect, test } from "vitest";
import { TimeLeft } from "../../lib/cli/output/time-left.ts";

test.each([
  { name: "nothing in the first moments", readings: [[1, 10]], says: undefined },
  { name: "a steady pace", readings: [[10, 100]], says: "about 2 min left" },
  { name: "the last seconds", readings: [[10, 900]], says: "about 5 s left" },
  { name: "one host that needs longer", readings: [[10, 900]], leastMs: 7_000_000, says: "about 2 h left" },
  {
    name: "a pace that has fallen",
    readings: [
      [10, 800],
      [110, 810],
    ],
    says: "about 32 min left",
  },
])("$name", ({ readings, leastMs, says }) => {
  const left = new TimeLeft();
  const said = [[0, 0], ...readings].map(([seconds, done]) => left.describe(seconds * 1000, done, 1000, leastMs));
  expect(said.at(-1)).toBe(says);
});
