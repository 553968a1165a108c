import { describe, expect, test } from "vitest";
import { datePassages } from "../../../lib/features/passages/date.ts";
import { expressionsIn } from "../../../lib/features/passages/expressions.ts";
import { featuresOf } from "../../../lib/features/passages/features.ts";
import { observeDates } from "../../../lib/features/passages/observed.ts";
import { passagesOf } from "../../../lib/features/passages/passage.ts";
import { creationOf, creationStatistics } from "../../../lib/features/passages/statistics.ts";
import { DAY_MS, iso } from "../../../lib/ports/clock.ts";
import { range } from "../../../lib/stats/descriptive.ts";

const FERNS = "Ferns and mosses are kept apart in the north room, where the air is cooler and drier.";
const LENS = "Students may borrow a lens at the desk, and should turn the sheets with both hands.";
const SHEET = "Each sheet names its collector, the day of gathering and the ground where the plant grew.";
const release = (n) => `Version ${n} of the catalogue is out now, and can be downloaded from the usual place.`;
const KYOTO =
  "京都の植物園は毎朝九時に開園し、温室では熱帯の珍しい植物を一年中観察することができますので、ぜひご家族でお越しください。";

const pageOf = (texts, more = {}) => ({ blocks: texts.map((text) => ({ text, tag: "p", region: "main" })), ...more });
const dayOf = (time) => time && Date.parse(time) / DAY_MS;

describe("observed dates", () => {
  // Each row gives the page on days 0, 1, 2..., and for each passage of the last: [last day without, first day with].
  test.each([
    {
      name: "an addition",
      days: [[FERNS], [FERNS], [FERNS, LENS]],
      expected: [
        [undefined, 0],
        [1, 2],
      ],
    },
    {
      name: "a new order",
      days: [
        [LENS, FERNS],
        [FERNS, LENS],
      ],
      expected: [
        [undefined, 0],
        [undefined, 0],
      ],
    },
    { name: "a reworded passage", days: [[], [FERNS.replace("north", "east")], [FERNS]], expected: [[0, 1]] },
    {
      name: "a rewording without spaces",
      days: [[KYOTO.replace("九時", "十時")], [KYOTO]],
      expected: [[undefined, 0]],
    },
    {
      name: "another text on the subject",
      days: [["The north room keeps the ferns drier than the mosses."], [FERNS]],
      expected: [[0, 1]],
    },
    {
      name: "a split",
      days: [[`${FERNS} ${LENS}`], [FERNS, LENS]],
      expected: [
        [undefined, 0],
        [undefined, 0],
      ],
    },
    { name: "a join", days: [[FERNS, LENS], [`${FERNS} ${LENS}`]], expected: [[undefined, 0]] },
    { name: "a passage that went and came back", days: [[SHEET], [FERNS], [SHEET], [FERNS]], expected: [[0, 1]] },
    {
      name: "a notice like an older one",
      days: [[release(1)], [release(2), release(1)]],
      expected: [
        [0, 1],
        [undefined, 0],
      ],
    },
    {
      name: "a notice whose like has since gone",
      days: [[release(1)], [release(2), release(1)], [release(2)]],
      expected: [[0, 1]],
    },
    {
      name: "one of two repeats reworded",
      days: [
        [LENS, LENS],
        [LENS, `${LENS} Thanks.`],
      ],
      expected: [
        [undefined, 0],
        [undefined, 0],
      ],
    },
    { name: "a short line", days: [[], ["Opening hours"]], expected: [] },
  ])("$name", async ({ days, expected }) => {
    const [latest, ...earlier] = days.map((texts, day) => ({ timeMs: day * DAY_MS, page: pageOf(texts) })).reverse();
    const dated = await observeDates(latest, earlier);
    expect(dated.map(({ after, firstSeen }) => [dayOf(after), dayOf(firstSeen)])).toEqual(expected);
  });

  test("a copy that was cut short proves no absence, and a rewording is dated too", async () => {
    const pages = [pageOf([FERNS, LENS]), pageOf([], { cutShort: true }), pageOf([FERNS.replace("north", "east")])];
    const [latest, ...earlier] = pages.map((page, back) => ({ timeMs: (2 - back) * DAY_MS, page }));
    expect(await observeDates(latest, earlier)).toMatchObject([
      { firstSeen: iso(0), editedAt: iso(2 * DAY_MS) },
      { firstSeen: iso(2 * DAY_MS), after: iso(0), editedAt: undefined },
    ]);
  });
});

const VISIT_MS = Date.UTC(2024, 4, 20, 12);

test.each([
  { text: "on 2024-03-05T10:00:00Z", expected: ["2024-03-05"] },
  { text: "March 5th, 2021 and 6 Sept. 2020", expected: ["2021-03-05", "2020-09-06"] },
  { text: "am 12. Februar 2023, el 3 de julio de 2019", expected: ["2023-02-12", "2019-07-03"] },
  { text: "更新于2022年4月9日", expected: ["2022-04-09"] },
  { text: "25/12/2023, or 05/04/2024", expected: ["2023-12-25", "2024-05-04"] },
  { text: "since 1998; 3 days ago; on Dec 30", expected: ["1998-07-01", "2024-05-17", "2023-12-30"] },
  { text: "weekly at 9:30 for 2 hours", expected: ["set", "time", "duration"] },
  { text: "you may call 120245 or use v1.2.3", expected: [] },
])("temporal expressions: $text", ({ text, expected }) => {
  const found = expressionsIn(text, VISIT_MS);
  expect(found.map(({ type, timeMs }) => (type === "date" ? iso(timeMs).slice(0, 10) : type))).toEqual(expected);
});

test("the 44 features are the same in any year", () => {
  const featuresIn = (year) => {
    const page = pageOf([
      `3 June ${year}`,
      `${FERNS} They were moved on 1 June ${year} and will stay.`,
      "—".repeat(60),
    ]);
    return featuresOf(page, passagesOf(page), Date.UTC(year, 5, 10, 12));
  };
  expect(featuresIn(2015)).toEqual(featuresIn(2041));
  expect(featuresIn(2015).map((row) => row.filter(Number.isFinite).length)).toEqual([44, 44]);
  expect(featuresIn(2015)[0].at(-1)).toBe(7);
});

test("with no history, dates are inferred, and news of today is newer than news of years ago", async () => {
  async function datedOn(date) {
    async function* only() {
      yield { timeMs: VISIT_MS, page: pageOf([FERNS, LENS, SHEET].flatMap((text) => [date, `${date}: ${text}`])) };
    }
    return (await datePassages(only()))[1];
  }
  const [fresh, old] = [await datedOn("20 May 2024"), await datedOn("20 May 2019")];
  expect([fresh.method, old.method]).toEqual(["inferred", "inferred"]);
  expect(old.by <= fresh.after).toBe(true);
});

test("a collection's statistics", () => {
  const madeOn = (...days) => creationOf(days.map((day) => ({ text: FERNS, firstSeen: iso(day * DAY_MS) })));
  const statistics = creationStatistics([
    madeOn(0),
    madeOn(0, 0, 0, 10),
    madeOn(400, 430),
    madeOn(...range(15)),
    madeOn(),
  ]);
  expect(statistics).toMatchObject({
    pages: 4,
    madeOverTime: 0.75,
    medianSpanDays: 14,
    byCreationTimes: [{ times: 1 }, { times: 2, pages: 2, medianSpanDays: 20, shares: [0.625, 0.375] }, { times: 10 }],
    byFirstYear: [
      { year: 1970, pages: 3 },
      { year: 1971, pages: 1 },
    ],
  });
});
