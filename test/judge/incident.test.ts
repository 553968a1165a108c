import { describe, expect, test } from "vitest";
import { accept, openProblem } from "../../lib/judge/step.ts";
import { HOUR_MS } from "../../lib/ports/clock.ts";
import {
  ARTICLE,
  edition,
  eventsOf,
  grown,
  OTHER_SITE,
  pageOf,
  paragraphs,
  play,
  START_MS,
  site,
  times,
} from "./histories.ts";

const KNOWN = times(10, ARTICLE);
const [E502, E404, TIMEOUT, BLOCKED] = ["server-error", "not-found", "unreachable", "blocked"].map((condition) => ({
  condition,
}));
const as = (condition) => ({ condition, body: site([condition]) });
const hours = (count, visit) => ({ day: 10 + count / 24, ...(typeof visit === "string" ? { body: visit } : visit) });
const EMPTIED = site(paragraphs(1, 2));
const bare = (title, topic) => `<title>${title}</title><div>${paragraphs(topic).join("<br>")}</div>`;
const LOANS = bare("Payday loans", 3);
const SWAPPED = site(paragraphs(2));

test.each([
  { name: "one bad day", visits: [E502, ARTICLE], events: [] },
  { name: "one empty reply", visits: [as("blank"), ARTICLE], events: [] },
  { name: "one 404 during maintenance", visits: [E404, ARTICLE], events: [] },
  { name: "two bad days, again and again", visits: times(5, [E502, E502, ARTICLE]).flat(), events: [] },
  { name: "many failures within a day", visits: times(20, (hour) => hours(hour, E502)), events: [] },
  {
    name: "a failure that shows an error page is still a failure",
    visits: [E502, hours(6, as("error-page")), hours(8, ARTICLE)],
    events: [],
  },
  {
    name: "ten days of 502",
    visits: [...times(10, E502), ARTICLE],
    events: ["12 opened server-error", "20 recovered server-error"],
  },
  { name: "gone for good", visits: times(200, E404), events: ["12 opened not-found"] },
  {
    name: "flapping between failures",
    visits: times(9, [E502, TIMEOUT, E404, as("soft-404")]).flat(),
    events: ["12 opened not-found"],
  },
  {
    name: "flapping between two verdicts",
    visits: times(4, [OTHER_SITE, SWAPPED]).flat(),
    events: ["11 opened topic-shift"],
  },
  {
    name: "flapping between down and parked",
    visits: times(9, [E502, as("parked")]).flat(),
    events: ["12 opened server-error"],
  },
  {
    name: "down, then parked, then down",
    visits: [...times(4, E502), ...times(3, as("parked")), ...times(9, E502)],
    events: ["12 opened server-error", "15 changed parked"],
  },
  {
    name: "a takeover, an hour later",
    visits: [OTHER_SITE, hours(1, OTHER_SITE)],
    events: ["10 opened abnormal-content"],
  },
  { name: "not a minute later", visits: [OTHER_SITE, hours(0.02, OTHER_SITE)], events: [] },
  {
    name: "unless it is looked at a third time",
    visits: times(3, (index) => hours(index / 100, OTHER_SITE)),
    events: ["10 opened abnormal-content"],
  },
  {
    name: "a takeover that is put right",
    visits: [...times(3, OTHER_SITE), ARTICLE],
    events: ["11 opened abnormal-content", "13 recovered abnormal-content"],
  },
  { name: "a takeover never settles", visits: times(60, OTHER_SITE), events: ["11 opened abnormal-content"] },
  { name: "nor does another topic", visits: times(60, SWAPPED), events: ["11 opened topic-shift"] },
  {
    name: "nor whatever follows a parked page",
    visits: [...times(2, as("parked")), ...times(60, EMPTIED)],
    events: ["11 opened parked", "13 changed abnormal-content"],
  },
  {
    name: "nor a much shorter page",
    visits: times(60, EMPTIED),
    events: ["11 opened abnormal-content"],
  },
  {
    name: "a different bad page alerts anew, once it is confirmed",
    visits: [...times(2, OTHER_SITE), ...times(9, LOANS)],
    events: ["11 opened abnormal-content", "13 changed abnormal-content"],
  },
  {
    name: "but not if it is seen once",
    visits: [...times(2, OTHER_SITE), LOANS, ...times(2, OTHER_SITE)],
    events: ["11 opened abnormal-content"],
  },
  {
    name: "so does one that is off topic on its face",
    visits: [...times(2, OTHER_SITE), ...times(9, { condition: "off-topic", body: LOANS })],
    events: ["11 opened abnormal-content", "13 changed off-topic"],
  },
  {
    name: "and one that follows an outage",
    visits: [...times(2, OTHER_SITE), ...times(3, E404), ...times(3, LOANS)],
    events: ["11 opened abnormal-content", "14 changed not-found", "16 changed abnormal-content"],
  },
  {
    name: "and new text under the same title, after a page that stood still",
    visits: [...times(5, bare("Offers", 2)), ...times(3, bare("Offers", 3))],
    events: ["11 opened abnormal-content", "16 changed abnormal-content"],
  },
  {
    name: "and spam on a parked domain",
    visits: [...times(2, as("parked")), ...times(4, [as("spam"), as("spam"), as("parked")]).flat()],
    events: ["11 opened parked", "13 changed spam"],
  },
  {
    name: "a bad page with a ticking detail is the same page",
    visits: times(30, (day) => OTHER_SITE.replace("Basket", `Basket of ${day} chairs`)),
    events: ["11 opened abnormal-content"],
  },
  {
    name: "so is one that rotates its text every day",
    visits: times(30, (day) => bare(`Offers of day ${day}`, 2 + day)),
    events: ["11 opened abnormal-content"],
  },
  {
    name: "a reported page does not recover because the limit moves",
    visits: [...times(2, OTHER_SITE), ...times(3, { body: OTHER_SITE, rules: { threshold: 99 } })],
    events: ["11 opened abnormal-content"],
  },
  { name: "failures do not confirm a page seen once", visits: [E502, hours(6, E502), hours(7, EMPTIED)], events: [] },
  { name: "being turned away opens nothing", visits: times(30, BLOCKED), events: [] },
  {
    name: "and closes nothing",
    visits: [...times(3, E404), ...times(30, BLOCKED), E404],
    events: ["12 opened not-found"],
  },
  {
    name: "our own outage",
    visits: [E502, E502, ...times(5, { ...TIMEOUT, excused: true }), E502, ARTICLE],
    events: [],
  },
  {
    name: "a healthy status clears a failure",
    visits: [...times(3, E404), {}],
    events: ["12 opened not-found", "13 recovered not-found"],
  },
  { name: "but not a takeover", visits: [OTHER_SITE, OTHER_SITE, {}], events: ["11 opened abnormal-content"] },
  {
    name: "a takeover called fine",
    visits: [OTHER_SITE, OTHER_SITE, { body: OTHER_SITE, accepted: true }, ...times(5, OTHER_SITE)],
    events: ["11 opened abnormal-content", "12 settled abnormal-content"],
  },
  {
    name: "an outage called fine excuses no later one",
    visits: [...times(3, E404), { ...E404, accepted: true }, ...times(5, E502), ARTICLE, ...times(3, E404)],
    events: ["12 opened not-found", "13 settled not-found", "22 opened not-found"],
  },
])("$name", async ({ visits, events }) => {
  expect(eventsOf(await play([...KNOWN, ...visits]))).toEqual(events);
});

test("a page that rotates its title as well as its text soon stops alerting", async () => {
  const faces = times(30, (face) => times(2, bare(paragraphs(face + 2, 1)[0], face + 2))).flat();
  expect(eventsOf(await play([...KNOWN, ...faces]))).toHaveLength(3);
});

test("confirming visits spread a failure over a day, and follow wrong content by an hour", async () => {
  const outcomes = await play([
    ...KNOWN,
    E502,
    hours(6, E502),
    hours(24, E502),
    ARTICLE,
    { body: OTHER_SITE, day: 13 },
  ]);
  const dueHours = outcomes.slice(10).map(({ confirmAtMs }) => confirmAtMs && (confirmAtMs - START_MS) / HOUR_MS - 240);
  expect(dueHours).toEqual([6, 24, undefined, undefined, 73]);
  expect(outcomes[12].event).toEqual({ type: "opened", problem: "server-error", sinceMs: START_MS + 240 * HOUR_MS });
});

test.each([E502, as("blank"), OTHER_SITE])("nothing is learnt from suspect visits (%#)", async (visit) => {
  const outcomes = await play([...KNOWN, ...times(5, visit), ARTICLE]);
  expect(outcomes.slice(10, 15).some(({ model, good }) => model || good)).toBe(false);
  expect(outcomes.at(-1)).toMatchObject({ verdict: "no-change", good: true });
});

test("a link that is wrong from the start is reported, and learnt once it works", async () => {
  const outcomes = await play([as("soft-404"), as("soft-404"), ARTICLE]);
  expect(outcomes.map(({ verdict }) => verdict)).toEqual(["first-visit", "abnormal-content", "first-visit"]);
  expect(eventsOf(outcomes)).toEqual(["1 opened soft-404", "2 recovered soft-404"]);
});

test("a news page that has changed its topic does not recover by waiting", async () => {
  const outcomes = await play(times(200, (day) => edition(day, { topic: day < 30 ? 1 : 2 })));
  expect(eventsOf(outcomes)).toEqual([expect.stringMatching(/^3[12] opened topic-shift$/)]);
});

test("a thin weekend edition raises one alert, not one a week", async () => {
  const week = (day) => edition(day, { stories: day > 27 && day % 7 > 4 ? 1 : 25 });
  const alerts = eventsOf(await play(times(90, week))).filter((event) => event.includes("opened"));
  expect(alerts.length).toBeLessThanOrEqual(1);
});

describe("a curator's fine", () => {
  test.each(["directory-listing", "login-wall", "spam"])(
    "makes a page that looks like %s healthy",
    async (condition) => {
      const visit = as(condition);
      const outcomes = await play([visit, visit, { ...visit, accepted: true }, visit, as("parked")]);
      expect(outcomes[3]).toMatchObject({ condition: "ok", verdict: "no-change", good: true });
      expect(openProblem(outcomes[3].track)).toBeUndefined();
      expect(outcomes[4].condition).toBe("parked");
    },
  );

  test("does not make a bot challenge the page", async () => {
    const outcomes = await play([ARTICLE, { ...as("blocked"), accepted: true }, as("blocked"), ARTICLE]);
    expect(outcomes.map(({ condition }) => condition)).toEqual(["ok", "blocked", "blocked", "ok"]);
    expect(outcomes[3].verdict).toBe("no-change");
  });

  test("can follow the visit that it is about", async () => {
    const outcomes = await play([ARTICLE, OTHER_SITE, OTHER_SITE]);
    const page = await pageOf(OTHER_SITE);
    const observation = {
      condition: "ok",
      reasons: [],
      timeMs: START_MS + 48 * HOUR_MS,
      fingerprint: page.fingerprint,
      page,
    };
    const outcome = accept({ track: outcomes[2].track, model: outcomes[0].model }, observation, {});
    expect(outcome).toMatchObject({ good: true, event: { type: "settled" }, model: expect.anything() });
    expect(openProblem(outcome.track)).toBeUndefined();
  });

  test("given wrongly, again and again, does not blind the judge", async () => {
    const wrongly = times(5, (index) => ({ body: site(paragraphs(3 + index)), accepted: true }));
    expect((await play([...KNOWN, ...wrongly, OTHER_SITE])).at(-1).verdict).toBe("abnormal-content");
  });
});

describe("a curator's rules", () => {
  const open = (text) => site([...paragraphs(1), text]);
  const rules = { phrases: ["reader's ticket", "Free of charge"] };
  const [both, one] = [open("A reader’s <b>ticket</b> is free&nbsp;of charge."), open("A reader’s ticket costs £5.")];

  test("a phrase that goes is a problem until it is back", async () => {
    const outcomes = await play([both, ...times(30, one), both], rules);
    expect(eventsOf(outcomes)).toEqual(["2 opened missing-phrase", "31 recovered missing-phrase"]);
    expect(outcomes[2]).toMatchObject({
      read: false,
      good: false,
      reasons: ["The phrase “Free of charge” is not on the page."],
    });
  });

  test("a new phrase is looked for on a page that has not changed", async () => {
    expect(eventsOf(await play([one, { body: one, rules }, { body: one, rules }, one]))).toEqual([
      "2 opened missing-phrase",
      "3 recovered missing-phrase",
    ]);
  });

  test.each([
    { name: "called fine", visits: [both, { body: one, accepted: true }, open("A reader's ticket costs £6."), one] },
    { name: "cut short", visits: [both, ...times(3, { body: ARTICLE, cutShort: true })] },
  ])("a page that lacks a phrase but was $name raises nothing", async ({ visits }) => {
    expect(eventsOf(await play(visits, rules))).toEqual([]);
  });

  test("every change is reported at once, with no notice after it", async () => {
    const outcomes = await play([ARTICLE, grown(1), grown(2), grown(2)], { sensitivity: "every-change" });
    expect(eventsOf(outcomes)).toEqual(["1 opened changed", "2 opened changed"]);
    expect(outcomes.map(({ track }) => openProblem(track))).toEqual([undefined, "changed", "changed", undefined]);
  });
});

test("a different page that is within the limit keeps an incident open, and raises no further alert", async () => {
  const visits = (body) => [...times(5, ARTICLE), ...times(5, OTHER_SITE), ...times(3, body)];
  const other = site(paragraphs(3), { title: "Bell ringers' guild" });
  const clear = await play(visits(other));
  expect(eventsOf(clear)).toEqual(["6 opened abnormal-content", "11 changed topic-shift"]);
  const rules = { threshold: clear.at(-1).score + 0.05 };
  const doubtful = await play(visits({ body: other, rules }));
  expect(eventsOf(doubtful)).toEqual(["6 opened abnormal-content"]);
});
