import { expect, test } from "vitest";
import { sweepAlerts } from "../../lib/alerts/sweep.ts";
import { DAY_MS, HOUR_MS, MINUTE_MS } from "../../lib/ports/clock.ts";
import { seededRandom } from "../../lib/stats/random.ts";
import { notifying } from "./setting.ts";

const down = { send: () => Promise.reject(new Error("The mail server is down.")) };
const kinds = ({ subjects }) => subjects().map((subject) => subject.split(":")[0]);

/** Sweeps every ten minutes. */
async function pass({ home, clock }, ms, mail = home.mail) {
  for (let left = ms; left > 0; left -= 10 * MINUTE_MS) {
    clock.advance(10 * MINUTE_MS);
    await sweepAlerts({ ...home, mail });
  }
}

test.each([
  { name: "during the outage", outageAfterMs: HOUR_MS },
  { name: "just after it", outageAfterMs: 0 },
])("news of a recovery $name follows the alert", async ({ outageAfterMs }) => {
  const given = await notifying();
  await given.subscribe();
  await given.raise([{ incidentId: "i" }]);
  await pass(given, 10 * HOUR_MS, down);
  await given.raise([{ incidentId: "i", event: "recovered" }]);
  await pass(given, outageAfterMs, down);
  await pass(given, outageAfterMs ? 13 * HOUR_MS : 10 * MINUTE_MS);
  expect(kinds(given)).toEqual(["Page not found", "Back to normal"]);
});

test.each([1, 2, 3, 4, 5])("news keeps its order through a mail server that comes and goes (seed %i)", async (seed) => {
  const given = await notifying();
  const random = seededRandom(seed);
  const events = ["opened", "recovered", "opened", "recovered", "opened", "recovered"];
  for (const event of events) {
    await given.raise([{ event }]);
    await sweepAlerts({ ...given.home, mail: random() < 0.7 ? down : given.home.mail }, { final: true });
    await pass(given, (0.1 + random()) * 4 * HOUR_MS, random() < 0.7 ? down : undefined);
  }
  await pass(given, 13 * HOUR_MS);
  expect(kinds(given)).toEqual(events.map((event) => (event === "opened" ? "Page not found" : "Back to normal")));
});

test("messages that wait behind another are given up on in the same few days", async () => {
  const given = await notifying();
  await given.raise(["a", "b", "c", "d"].map((host) => ({ host })));
  await pass(given, 4 * DAY_MS, down);
  expect((await given.deliveries()).map(({ state }) => state)).toEqual(["failed", "failed", "failed", "failed"]);
});
