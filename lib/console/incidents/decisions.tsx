// The decisions that a curator can make, in words.

import type { Child } from "hono/jsx";
import type { IncidentView } from "../../app/incidents.ts";
import { DAY_MS } from "../../ports/clock.ts";
import { useViewing } from "../frame/viewing.ts";
import { localDay } from "../frame/zone.ts";
import { Button, Checkbox, Field, splitRefusal } from "../ui/form.tsx";

type Decision = NonNullable<IncidentView["decision"]>;

/** What follows a name, as in "called 3 links fine". */
export function didTo(what: string, { action }: Decision): string {
  return {
    fine: `called ${what} fine`,
    problem: `called ${what} a real problem`,
    snooze: `snoozed ${what}`,
    replace: `replaced ${what}`,
    stop: `stopped watching ${what}`,
  }[action];
}

export const RESOLUTION_WORDS: Readonly<Record<NonNullable<IncidentView["resolution"]>, string>> = {
  recovered: "Recovered",
  settled: "Settled into a new normal",
  fine: "Called fine",
  replaced: "Replaced",
  stopped: "No longer watched",
};

const BUTTONS = {
  fine: { label: "Fine", key: "f" },
  problem: { label: "Real problem", key: "p" },
  snooze: { label: "Snooze a week", key: "s" },
  stop: { label: "Stop watching", key: "w" },
} as const;

/** The decisions that take one click. */
export function DecisionButtons(): Child {
  return Object.entries(BUTTONS).map(([action, { label, key }]) => (
    <Button name="action" value={action} shortcut={key}>
      {label}
    </Button>
  ));
}

/** The day on which a snooze ends. */
export function SnoozeField({ required }: { required?: boolean }): Child {
  const tomorrow = localDay(useViewing().nowMs + DAY_MS);
  return <Field name="until" label="Snooze until" type="date" min={tomorrow} required={required} />;
}

/** Offers to insist, once the address in a form's `url` has been found broken. */
export function ForceBox(): Child {
  const { refused } = useViewing();
  const isBroken = refused && splitRefusal(refused).field === "url";
  return isBroken && <Checkbox name="force" label="Force" hint="I have opened the address, and it works." />;
}
