import { expect, test } from "vitest";
import { decodeModel, encodeModel } from "../../lib/judge/step.ts";
import { ARTICLE, edition, eventsOf, grown, OTHER_SITE, paragraphs, play, site, times } from "./histories.ts";

const calledFine = (body) => [body, body, { body, accepted: true }];
const ALLOWED = [...times(10, ARTICLE), ...calledFine(OTHER_SITE)];
const FIRST = ["11 opened abnormal-content", "12 settled abnormal-content"];

test.each([
  { name: "goes back to what it was", visits: times(3, ARTICLE) },
  { name: "goes back, edited", visits: times(3, grown(1)) },
  { name: "goes back and forth", visits: times(4, [...times(3, ARTICLE), ...times(3, OTHER_SITE)]).flat() },
  { name: "does it again a year later", visits: [ARTICLE, { day: 380, body: OTHER_SITE }, OTHER_SITE] },
])("a page whose second form was called fine raises no alert when it $name", async ({ visits }) => {
  expect(eventsOf(await play([...ALLOWED, ...visits]))).toEqual(FIRST);
});

test("a news page may come back with a new edition", async () => {
  const visits = [...times(30, edition), ...calledFine(OTHER_SITE), ...times(5, (day) => edition(40 + day))];
  expect(eventsOf(await play(visits))).toEqual(["31 opened abnormal-content", "32 settled abnormal-content"]);
});

test("a third form is an alert, even where the second is too new to be known", async () => {
  const notice = site(paragraphs(2), { title: "Closed" });
  const visits = [
    ...times(50, ARTICLE),
    ...calledFine(notice),
    ARTICLE,
    ...times(2, site(paragraphs(3), { title: "Closed" })),
  ];
  expect(eventsOf(await play(visits)).at(-1)).toBe("55 opened topic-shift");
});

test("a form that has not been seen for over 400 days is forgotten", async () => {
  const outcomes = await play([...ALLOWED, ARTICLE, { day: 420, body: OTHER_SITE }, OTHER_SITE]);
  expect(eventsOf(outcomes).at(-1)).toBe("421 opened abnormal-content");
});

test("both forms are stored, and never a third", async () => {
  const { model } = (await play([...ALLOWED, ...calledFine(site(paragraphs(3)))])).at(-1);
  expect(model.other.model.other).toBeUndefined();
  expect(decodeModel(encodeModel(model))).toEqual(model);
  expect(decodeModel(encodeModel(model).subarray(0, -1))).toBeUndefined();
});
