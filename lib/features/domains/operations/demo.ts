// The demonstration has no registry to ask, so its domains' records are made up. One is about to lapse, and one was let go.
import { atTheEnd, type DemoPart } from "../../../app/demo/part.ts";
import { hashOf } from "../../../page/tokens.ts";
import { DAY_MS, iso } from "../../../ports/clock.ts";
import { domains } from "../registrations.ts";

/** In days from today. */
const NOTABLE: Readonly<Record<string, readonly [registered: number, expires: number]>> = {
  "fen-parishes.example": [-5100, 12],
  "old-harbour.example": [-10, 355],
};

export const demo = (): DemoPart => ({
  services: { rdapUrl: "https://registry.example/dns.json" },
  steps: atTheEnd(async ({ call, home: { table, clock } }, id) => {
    const dayAt = (days: number): string => iso(clock.nowMs() + days * DAY_MS);
    for (const { domain } of (await call("listDomains", { id })).items) {
      const spread = hashOf(domain) >>> 8;
      const [registered, expires] = NOTABLE[domain] ?? [-2000 - (spread % 6000), 60 + (spread % 900)];
      const times = { registeredAt: dayAt(registered), expiresAt: dayAt(expires), checkedAt: dayAt(0) };
      await table.put(domains.toRow({ domain, state: "registered", ...times }));
    }
  }),
});
