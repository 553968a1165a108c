import { expect, test } from "vitest";
import { sendCanary } from "../../lib/app/doctor/canary.ts";
import { newCanaryId } from "../../lib/store/records/collection.ts";
import { testHome } from "../support/home.ts";

test("a canary that outlives its job, and whose page is gone, is told of to nobody", async () => {
  const { home, pass, call } = testHome();
  const sent = [];
  home.mail = { send: async (letter) => `${sent.push(letter)}` };
  await sendCanary(home, newCanaryId(), "https://readers.example.org");
  const visits = await pass(72, 12);
  expect(visits.some(({ alert }) => alert)).toBe(true);
  expect([sent, (await call("listIncidents", {})).items]).toEqual([[], []]);
});
