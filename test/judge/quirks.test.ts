import { expect, test } from "vitest";
import { accept, step } from "../../lib/judge/step.ts";
import { readPage } from "../../lib/page/read.ts";
import { DAY_MS } from "../../lib/ports/clock.ts";
import { guide } from "../support/pages.ts";

const thin = (day) => guide(day).replace(/(<h2>.*?<\/p>).*<\/main>/, "$1</main>");

test("a thin edition that a curator calls fine joins the habit: neither usual days nor thin ones alarm again", async () => {
  let state = {};
  const odd = [];
  for (let day = 0; day < 50; day++) {
    const isThin = [20, 21, 22, 40, 41, 42].includes(day);
    const page = await readPage(Buffer.from(isThin ? thin(day) : guide(day)), { url: "https://news.example/" });
    const observation = { condition: "ok", reasons: [], timeMs: day * DAY_MS, fingerprint: page.fingerprint, page };
    const advance = ({ track, model }) => ({ track, model: model ?? state.model });
    const outcome = step(state, observation, {});
    state = advance(outcome);
    if (!/change|first/.test(outcome.judgement.verdict)) odd.push(day);
    if (outcome.event?.type === "opened") state = advance(accept(state, observation, {}));
  }
  expect(odd).toEqual([20, 21, 22]);
});
