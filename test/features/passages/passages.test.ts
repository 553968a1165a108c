import { describe, expect, test } from "vitest";
import { datePassages } from "../../../lib/features/passages/date.ts";
import { expressionsIn } from "../../../lib/features/passages/expressions.ts";
import { observeDates } from "../../../lib/features/passages/observed.ts";
import { creationOf, creationStatistics } from "../../../lib/features/passages/statistics.ts";
import { readPage } from "../../../lib/page/read.ts";
import { DAY_MS, iso } from "../../../lib/ports/clock.ts";
import { range } from "../../../lib/stats/descriptive.ts";

const FERNS = "Ferns and mosses are kept apart in the north room, where the air is cooler and drier.";
const WATCH_KEY = "Students may borrow a lens at the desk, and should turn the sheets with both hands.";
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
      days: [[FERNS], [FERNS], [FERNS, WATCH_KEY]],
      expected: [
        [undefined, 0],
        [1, 2],
      ],
    },
    {
      name: "a new order",
      days: [
        [WATCH_KEY, FERNS],
        [FERNS, WATCH_KEY],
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
      days: [[`${FERNS} ${WATCH_KEY}`], [FERNS, WATCH_KEY]],
      expected: [
        [undefined, 0],
        [undefined, 0],
      ],
    },
    { name: "a join", days: [[FERNS, WATCH_KEY], [`${FERNS} ${WATCH_KEY}`]], expected: [[undefined, 0]] },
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
        [WATCH_KEY, WATCH_KEY],
        [WATCH_KEY, `${WATCH_KEY} Thanks.`],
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
    const pages = [
      pageOf([FERNS, WATCH_KEY]),
      pageOf([], { cutShort: true }),
      pageOf([FERNS.replace("north", "east")]),
    ];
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
  { text: "you may call 120245 or use v1.2.3", expected: [] },
])("dates in a text: $text", ({ text, expected }) => {
  const found = expressionsIn(text, VISIT_MS);
  expect(found.map(({ timeMs }) => iso(timeMs).slice(0, 10))).toEqual(expected);
});

describe("with no history", () => {
  const TEXTS = [FERNS, WATCH_KEY, SHEET];
  async function datesIn(body, { head = "", timeMs = VISIT_MS } = {}) {
    const html = `<html><head><title>Herbarium</title>${head}</head><body><main>${body}</main></body></html>`;
    async function* only() {
      yield {
        timeMs,
        page: await readPage(Buffer.from(html), { url: "https://a.example/", contentType: "text/html" }),
      };
    }
    return datePassages(only());
  }
  const paragraphs = TEXTS.map((text) => `<p>${text}</p>`).join("");
  const post = (date) => `<h1>The north room</h1><div>Posted on ${date}</div>${paragraphs}`;
  const covers = ({ after = "", by }, day) => after < day && day < by;

  test("a page that states no date has none inferred", async () => {
    expect(await datesIn(paragraphs)).toEqual(
      TEXTS.map((text, block) => ({ text, block, method: "unknown", by: iso(VISIT_MS) })),
    );
  });

  test("an article is dated by its dateline", async () => {
    const dated = await datesIn(post("9 March 2019"));
    expect(dated).toHaveLength(TEXTS.length);
    for (const passage of dated) {
      expect(passage.method).toBe("inferred");
      expect(passage.confidence).toBeGreaterThanOrEqual(0.8);
      expect(covers(passage, "2019-03-09")).toBe(true);
    }
  });

  test("a dateline and metadata that agree give the very day", async () => {
    const head = '<meta property="article:published_time" content="2019-03-09T10:00:00Z">';
    const dated = await datesIn(post("9 March 2019"), { head });
    expect(dated.map(({ firstSeen }) => firstSeen.slice(0, 10))).toEqual(TEXTS.map(() => "2019-03-09"));
  });

  test("no passage is dated after the visit", async () => {
    for (const date of ["20 May 2024", "21 May 2024", "3 June 2031"])
      for (const { firstSeen = "", by } of await datesIn(post(date)))
        expect([firstSeen, by].filter((time) => time > iso(VISIT_MS))).toEqual([]);
  });

  test("the model does not grow old", async () => {
    const chancesIn = async (year) =>
      (await datesIn(post(`9 March ${year - 4}`), { timeMs: Date.UTC(year, 4, 20) })).map((one) => one.confidence);
    expect(await chancesIn(2044)).toEqual(await chancesIn(2016));
    expect(await chancesIn(2044)).not.toContain(undefined);
  });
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
