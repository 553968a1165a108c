import { availableParallelism } from "node:os";
import { expect, onTestFinished, test } from "vitest";
import { JudgeThread } from "../../lib/judge/judge-thread.ts";
import { encodeModel, step } from "../../lib/judge/step.ts";
import { readPage } from "../../lib/page/read.ts";
import { DAY_MS } from "../../lib/ports/clock.ts";

const url = "https://example.org/mills/guide";
const MILL = "<p>The mill ground barley and oats for the farms of the valley until the river was dammed.</p>";
const VERSIONS = [MILL, `${MILL}<p>Its wheel was mended last spring by a millwright from the coast.</p>`];

async function observation(body, day) {
  const page = await readPage(Buffer.from(`<title>The mill</title>${body}`), { url, contentType: "text/html" });
  return { condition: "ok", reasons: [], timeMs: day * DAY_MS, url, fingerprint: page.fingerprint, page };
}

test.skipIf(availableParallelism() < 2)("the built thread takes a rush of steps, with the same outcomes", async () => {
  const thread = new JudgeThread(new URL("../../dist/command/judging-thread.js", import.meta.url));
  onTestFinished(() => thread.close());
  const comparable = ({ model, ...outcome }) => ({ ...outcome, model: model && Buffer.from(encodeModel(model)) });
  let state = {};
  for (const [day, body] of [...VERSIONS, `<p>This page has been retracted.</p>${MILL}`].entries()) {
    const seen = await observation(body, day);
    const rush = await Promise.all(Array.from({ length: 12 }, () => thread.step(state, seen, {})));
    expect(comparable(rush.at(-1))).toEqual(comparable(step(state, seen, {})));
    state = { track: rush.at(-1).track, model: rush.at(-1).model ?? state.model };
  }
  expect(state.track.suspicion).toBeDefined();
});

test("a single step starts no thread", async () => {
  expect(await new JudgeThread().step({}, await observation(MILL, 0), {})).toBeUndefined();
});
