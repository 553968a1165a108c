import { describe, expect, test } from "vitest";
import { readPage } from "../../../lib/page/read.ts";
import { FORECASTS } from "../../../lib/research/reference/filters.ts";
import {
  decodeTrack,
  encodeTrack,
  type Setup,
  stepPipeline,
  type Track,
} from "../../../lib/research/reference/pipeline.ts";
import { productsOfCommonKeys, type Sketch, sketchOf } from "../../../lib/research/reference/sketch.ts";
import { range } from "../../../lib/stats/descriptive.ts";
import { newsOn, TAKEN_OVER } from "../../support/news.ts";

const sketched = async (html: string) =>
  sketchOf(await readPage(Buffer.from(html), { url: "https://example.org/", contentType: "text/html" }));

function run(sketches: Sketch[], setup?: Setup) {
  let track: Track | undefined;
  const readings = sketches.map((sketch) => {
    const stepped = stepPipeline(track, sketch, setup);
    track = stepped.track;
    return stepped.reading;
  });
  return { track: track as Track, readings };
}

describe("forecasts", () => {
  // With P₀ = Q = R the gains are 2/3 and 5/8: 0 → 2 → 2 + 5/8 × (10 − 2).
  test("Kalman, by hand", () => expect(FORECASTS.kalman([0, 3, 10])).toBeCloseTo(7));

  const calm = [10, 11, 9, 10, 11, 10, 9];
  test.each([
    { name: "shrugs off one odd value", tail: [60, 10], near: 10 },
    { name: "follows a jump that lasts", tail: [20, 21, 20, 19], near: 20 },
  ])("the particle filter $name", ({ tail, near }) => {
    expect(Math.abs(FORECASTS.particle([...calm, ...tail]) - near)).toBeLessThan(1.5);
  });
});

test("a key that only one version has is dropped", () => {
  const vectors = [[1, 2], [1], [1, 3]].map((keys) => new Map(keys.map((key) => [key, 2])));
  expect(productsOfCommonKeys(vectors, 2).flat()).toEqual(Array(9).fill(4));
});

test("the whole pipeline, by hand, on one feature", () => {
  // One key of `punctuation`, whose weight is level / 32 / √16. The Kalman gains are 2/3, 5/8, 13/21 and 34/55.
  const none = { bigrams: [], trigrams: [], terms: [], readability: [], structure: [] };
  const { readings, track } = run([10, 13, 20, 17, 17, 145].map((level) => ({ ...none, punctuation: [256 + level] })));
  expect(track.errors.map((error) => error * 128)).toEqual([3, 8, 0, 0, 128].map((error) => expect.closeTo(error, 2)));
  expect(readings.at(-1)?.standardized).toBeCloseTo((128 - 2.75) / Math.sqrt(42.75 / 3), 1);
  expect(readings.slice(0, 5).map((reading) => reading?.standardized)).toEqual([undefined, 0, 0, 0, 0]);
});

describe("on a news page", async () => {
  const days = await Promise.all(range(60).map((day) => sketched(newsOn(day))));
  const takenOver = await sketched(TAKEN_OVER);

  test.each(["kalman", "particle"] as const)("a takeover stands out under the %s filter", (filter) => {
    const errors = run([...days, takenOver], { filter }).readings.map((reading) => reading?.standardized ?? 0);
    expect(errors.at(-1)).toBeGreaterThan(8);
    expect(Math.max(...errors.slice(20, -1))).toBeLessThan(4);
  });

  test("what is remembered is bounded, and is the same once decoded", () => {
    const { track } = run(days);
    expect([track.recent.length, track.errors.length]).toEqual([12, 40]);
    expect(encodeTrack(track).length).toBeLessThan(16_000);
    expect(decodeTrack(encodeTrack(track))).toEqual(track);
  });

  test("empty pages give finite readings", async () => {
    const empty = await sketched("");
    expect(JSON.stringify(run(Array(8).fill(empty)).readings.slice(1))).not.toContain("null");
  });
});
