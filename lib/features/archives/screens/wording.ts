// What the screens say of archives and copies.

import type { Ctx } from "../../../console/env.ts";
import { isSet } from "../../../console/env.ts";
import { dayOf } from "../../../console/ui/time.tsx";

/** The archive that is used when none is named. Undefined if it is switched off. */
export function usualArchive(c: Ctx): string | undefined {
  if (isSet(c, "timemapUrl")) return "the web archive";
  return isSet(c, "waybackUrl") ? "the Wayback Machine" : undefined;
}

/** Why we have no good copy of a page. */
export const whyNoCopy = (healthyAt: string | undefined): string =>
  healthyAt
    ? `The page was healthy on ${dayOf(healthyAt)}, but no copy of it is kept. A rule for its host may forbid copies.`
    : "The page has not been seen in good health.";
