// Which problems are known to fail a link's readers, and so are worth telling to people who are not its curators.
import type { Problem } from "../judge/terms.ts";
import { type Iso, iso } from "../ports/clock.ts";

/** `taken`: someone else has the address. `gone`: there is no page. `wrong`: the page does not give what was cited. */
export type Harm = "taken" | "gone" | "wrong";

/** These need no second opinion. */
const PLAIN: Partial<Record<Problem, Harm>> = {
  spam: "taken",
  parked: "taken",
  "not-found": "gone",
  "soft-404": "gone",
  unreachable: "gone",
  invalid: "gone",
  "default-page": "gone",
  "directory-listing": "gone",
  blank: "gone",
  "error-page": "gone",
  "server-error": "gone",
  "access-withdrawn": "wrong",
  "institution-page": "wrong",
  "redirect-stub": "wrong",
};

/** `confirmed` says that a curator has called it a problem, which a matter of judgement needs. */
type Trouble = Readonly<{ problem: Problem; confirmed?: boolean; snoozedUntil?: Iso }>;

export const harmOf = ({ problem, confirmed }: Trouble): Harm | undefined =>
  PLAIN[problem] ?? (confirmed ? "wrong" : undefined);

/** A curator who snoozes an incident has asked for nothing to be done about it yet. */
export const harmNowOf = (incident: Trouble | undefined, nowMs: number): Harm | undefined =>
  incident && (incident.snoozedUntil ?? "") <= iso(nowMs) ? harmOf(incident) : undefined;
