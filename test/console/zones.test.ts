import { expect, test } from "vitest";
import { curated } from "../support/curators.ts";
import { GONE } from "../support/pages.ts";
import { openTab } from "../support/screens.ts";

test.each([
  { zone: "Asia/Tokyo", day: "2026-06-01", until: "2026-05-31T15:00:00.000Z", shown: "1 Jun 2026, 00:00" },
  { zone: "America/Los_Angeles", day: "2026-11-01", until: "2026-11-01T07:00:00.000Z", shown: "1 Nov 2026, 00:00" },
  // That night the clocks go from 23:59 to 01:00.
  { zone: "America/Santiago", day: "2026-09-06", until: "2026-09-06T04:00:00.000Z", shown: "6 Sept 2026, 01:00" },
  { zone: "Nowhere/Known", day: "2026-06-01", until: "2026-06-01T00:00:00.000Z", shown: "1 Jun 2026, 00:00 UTC" },
])(
  "a reader in $zone snoozes until their own midnight, and sees their own times",
  async ({ zone, day, until, shown }) => {
    const { turnInto, open, signIn, call, at, ids } = await curated(["https://records.example/guide"]);
    await turnInto(GONE);
    const [{ id }] = await open();
    const reader = await signIn();
    reader.cookies.set("linkdrift-zone", encodeURIComponent(zone));
    await (await openTab(reader, `/incidents/${id}`)).press("Put it off", { until: day });
    expect((await call("getIncident", { id })).decision.until).toBe(until);
    expect((await openTab(reader, `/incidents/${id}`)).text).toContain(`The snooze ends on ${shown}.`);
    expect((await openTab(reader, `${at}/activity`)).text).toContain(`until ${shown}`);
    for (const path of [`/incidents/${id}`, `/resources/${ids[0]}`, `/resources/${ids[0]}/compare`])
      expect((await reader.get(path)).text.includes(" UTC"), path).toBe(shown.endsWith("UTC"));
  },
);
