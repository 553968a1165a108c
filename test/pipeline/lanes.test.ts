import { expect, onTestFinished, test, vi } from "vitest";
import { Lanes } from "../../lib/pipeline/embedded/lanes.ts";

async function orderOf(lanesToAdd) {
  const started = [];
  const lanes = new Lanes(2, async (item) => void started.push(item));
  for (const items of lanesToAdd) lanes.add(items[0], [...items]);
  await lanes.idle();
  return started.join("");
}

test("the longest lane keeps its place while the short ones pass through the other", async () => {
  expect(await orderOf(["aaaa", "b", "c", "d", "e"])).toBe("abacadae");
});

test("long lanes do not keep a short one waiting", async () => {
  expect((await orderOf(["aaaaaa", "bbbbbb", "c"])).indexOf("c")).toBe(3);
});

test("the time that a lane still needs leaves out its slow start", async () => {
  let nowMs = 0;
  const clock = vi.spyOn(performance, "now").mockImplementation(() => nowMs);
  onTestFinished(() => clock.mockRestore());
  const estimates = [];
  const lanes = new Lanes(2, async (tookMs) => {
    estimates.push(lanes.leastMsLeft(() => 5));
    nowMs += tookMs;
  });
  lanes.add("a", [20_000, 10_000, 10_000, 100, 100, 100, 100]);
  await lanes.idle();
  expect(estimates).toEqual([0, 0, 0, 0, 700, 600, 0]);
});
