import fc from "fast-check";
import { expect, test } from "vitest";
import { decodeModel, encodeModel } from "../../lib/judge/step.ts";
import { CONDITIONS } from "../../lib/judge/terms.ts";
import { ARTICLE, edition, grown, OTHER_SITE, paragraphs, play, site, times } from "./histories.ts";

const SPAM = site(paragraphs(1), {
  extra: `<div hidden>${times(9, (i) => `<a href="https://${"x".repeat(60)}.example/${i}">buy</a>`).join("")}</div>`,
});
const BODIES = [ARTICLE, OTHER_SITE, SPAM, site([]), "", "\0\0\0", ...times(4, grown), ...times(4, edition)];

const rarely = (value) =>
  fc.option(value, { nil: undefined }).chain((drawn) => fc.constantFrom(undefined, undefined, undefined, drawn));
const visit = fc.record({
  body: fc.option(fc.constantFrom(...BODIES), { nil: undefined, freq: 10 }),
  condition: fc.oneof(
    { arbitrary: fc.constant("ok"), weight: 4 },
    { arbitrary: fc.constantFrom(...CONDITIONS), weight: 1 },
  ),
  accepted: rarely(fc.boolean()),
  excused: rarely(fc.boolean()),
  cutShort: rarely(fc.boolean()),
  relevance: rarely(fc.constantFrom(0, 1)),
});
const history = fc
  .array(fc.tuple(visit, fc.integer({ min: 1, max: 4 }), fc.constantFrom(0, 0.04, 1, 1.01, 9, 200)), {
    maxLength: 25,
    size: "max",
  })
  .map((runs) => {
    let day = 0;
    const later = (seen, gap) => {
      day += gap;
      return { ...seen, day };
    };
    return runs.flatMap(([seen, count, gap]) => times(count, () => later(seen, gap)));
  });
const rules = fc.record({
  sensitivity: fc.constantFrom("quiet", "normal", "every-change"),
  phrases: fc.constantFrom([], ["County"], ["absent"]),
});

test("whatever happens, the track stays small and finite, and neither storing nor skipping the page alters a result", async () => {
  await fc.assert(
    fc.asyncProperty(history, rules, async (visits, chosen) => {
      const outcomes = await play(visits, chosen);
      expect(outcomes).toEqual(await play(visits, chosen, { stored: false }));
      for (const { track, score, reasons } of outcomes) {
        expect(JSON.stringify(track).length - (track.odd?.reason.length ?? 0)).toBeLessThan(800);
        expect(JSON.stringify(track)).not.toContain("null");
        expect(score).toBeGreaterThanOrEqual(0);
        expect(score).toBeLessThan(Infinity);
        expect(reasons.join()).not.toMatch(/NaN|undefined|Infinity/);
      }
    }),
    { seed: 2012, numRuns: 40 },
  );
});

test("only a page that has been neither judged good nor reported is read", async () => {
  const outcomes = await play([
    ARTICLE,
    ARTICLE,
    { condition: "not-found" },
    OTHER_SITE,
    OTHER_SITE,
    ARTICLE,
    grown(1),
  ]);
  expect(outcomes.map(({ read }) => read)).toEqual([true, false, false, true, true, false, true]);
  expect(outcomes[4].reasons).toEqual(outcomes[3].reasons);
});

test("the model of each form stays under 7 KB however many words a page has had", async () => {
  const huge = (topic) => site(paragraphs(1, 1500).concat(paragraphs(topic, 5)).reverse());
  const outcomes = await play([
    ...times(60, edition),
    ...times(3, (index) => ({ body: huge(index + 2), accepted: true })),
  ]);
  const forms = outcomes.flatMap(({ model: { other, ...model } }) => [model, other?.model ?? model]);
  expect(Math.max(...forms.map((model) => encodeModel(model).length))).toBeLessThan(7000);
});

test.each([
  { name: "of other features", spoil: (bytes) => Uint8Array.of(0, ...bytes.subarray(1)) },
  { name: "cut short", spoil: (bytes) => bytes.subarray(0, -1) },
  { name: "empty", spoil: () => new Uint8Array() },
])("a model that is $name is not decoded", async ({ spoil }) => {
  const [{ model }] = await play([ARTICLE]);
  expect(decodeModel(encodeModel(model))).toEqual(model);
  expect(decodeModel(spoil(encodeModel(model)))).toBeUndefined();
});
