import { expect, test } from "vitest";
import { answerFinder } from "../../lib/web/browser/replay.ts";

const asking = (url) => ({ url: `https://example.org${url}`, method: "GET", headers: {}, purpose: "data" });

test.each([
  { name: "the same request has the same answer", known: ["/a"], asked: ["/a", "/a"], given: [0, 0] },
  {
    name: "another time is the same request",
    known: ["/a?_=1790000000000"],
    asked: ["/a?_=1790000000999"],
    given: [0],
  },
  { name: "another page number is not", known: ["/a?page=1"], asked: ["/a?page=2"], given: [undefined] },
  {
    name: "a second record does not get the first's answer",
    known: ["/isbn/9780000000001"],
    asked: ["/isbn/9780000000001", "/isbn/9780000000002"],
    given: [0, undefined],
  },
])("$name", ({ known, asked, given }) => {
  const answerTo = answerFinder(known.map((url, status) => ({ asked: asking(url), answer: { status } })));
  expect(asked.map((url) => answerTo(asking(url))?.status)).toEqual(given);
});
