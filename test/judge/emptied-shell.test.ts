import { expect, test } from "vitest";
import { eventsOf, paragraphs, play, site, times } from "./histories.ts";

const SCRIPTS = '<script src="/menu.js?v=1"></script><script>count()</script>';
const FULL = site(paragraphs(1), { extra: SCRIPTS });
const shell = (extra, more = {}) => ({ body: site([], { extra }), condition: "needs-browser", ...more });

test("a page that loses its text and keeps its scripts is blank, alerts once, and recovers", async () => {
  const outcomes = await play([FULL, ...times(3, shell(SCRIPTS.replace("v=1", "v=2"))), FULL]);
  expect(outcomes[1].condition).toBe("blank");
  expect(eventsOf(outcomes)).toEqual(["2 opened blank", "4 recovered blank"]);
});

test("a curator can call it fine", async () => {
  const outcomes = await play([FULL, ...times(2, shell(SCRIPTS)), shell(SCRIPTS, { accepted: true }), shell(SCRIPTS)]);
  expect(eventsOf(outcomes)).toEqual(["2 opened blank", "3 settled blank"]);
  expect(outcomes.at(-1).condition).toBe("ok");
});

test.each([
  ["has a new script", FULL, `${SCRIPTS}<script src="/app.js"></script>`],
  ["has a new inline script", FULL, `${SCRIPTS}<script>draw()</script>`],
  ["has a framework's root", FULL, `<div id="root"></div>${SCRIPTS}`],
  ["had its text drawn by a browser", { body: FULL, rendered: true }, SCRIPTS],
  ["had hardly any text", site(paragraphs(1, 1), { extra: SCRIPTS }), SCRIPTS],
])("a shell that %s needs a browser, and is not read again", async (_, before, scripts) => {
  const outcomes = await play([before, ...times(3, shell(scripts))]);
  expect(eventsOf(outcomes)).toEqual([]);
  expect(outcomes.at(-1)).toMatchObject({ condition: "needs-browser", read: false });
});
