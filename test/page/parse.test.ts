import fc from "fast-check";
import { expect, test } from "vitest";
import { parseMarkup } from "../../lib/page/html/parse.ts";
import { MAX_DEPTH } from "../../lib/page/limits.ts";

const PIECES = ["div", "p", "li", "br", "form", "svg"].flatMap((name) => [`<${name}>`, `</${name}>`, `<${name}/>`]);

test("whatever tags came before, elements nest exactly as deep as the limit", async () => {
  await fc.assert(
    fc.asyncProperty(fc.array(fc.constantFrom(...PIECES), { maxLength: 40, size: "max" }), async (pieces) => {
      let depth = 0;
      let depthOfText = 0;
      const html = `<main><form>${"<b>".repeat(MAX_DEPTH - 4)}${pieces.join("")}</main>${"<i>".repeat(2 * MAX_DEPTH)}text`;
      await parseMarkup(html, {
        onopentag: (name) => (depth += Number(name === "i")),
        onclosetag: (name) => (depth -= Number(name === "i")),
        ontext: () => (depthOfText = depth),
      });
      expect(depthOfText).toBe(MAX_DEPTH);
    }),
    { seed: 1, numRuns: 200 },
  );
});
