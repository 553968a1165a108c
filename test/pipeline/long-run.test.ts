import { expect, onTestFinished, test, vi } from "vitest";
import { HOUR_MS, MINUTE_MS } from "../../lib/ports/clock.ts";
import { testHome } from "../support/home.ts";
import { guide, PARKED } from "../support/pages.ts";
import { until } from "../support/wait.ts";

test("a slow host does not hold back another's alert until the run ends", async () => {
  const { home, pages, collect, run, call } = testHome();
  const [quick, slow] = ["https://quick.example/", "https://slow.example/"];
  pages.set(quick, guide()).set(slow, guide());
  await collect([quick, slow]);
  await run();
  pages.set(quick, PARKED);
  home.clock.advance(HOUR_MS);
  await run({ all: true });

  let answer = () => {};
  const answered = new Promise((resolve) => {
    answer = resolve;
  });
  const visit = home.web.visit;
  vi.spyOn(home.web, "visit").mockImplementation(async (request) => {
    if (request.url === slow) await answered;
    return visit(request);
  });
  vi.useFakeTimers({ toFake: ["setInterval", "clearInterval"] });
  onTestFinished(() => void vi.useRealTimers());
  home.clock.advance(2 * HOUR_MS);
  const running = run({ all: true });
  await until(async () => (await call("listIncidents", {})).items.length > 0);
  home.clock.advance(30 * MINUTE_MS);
  vi.advanceTimersByTime(5 * MINUTE_MS);
  await until(() => home.mail.sent.length > 0);
  answer();
  await running;
  expect(home.mail.sent).toHaveLength(1);
});
