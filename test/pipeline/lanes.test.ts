import { expect, test } from "vitest";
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
