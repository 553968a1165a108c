// The Kaplan-Meier estimate of how long links last. A link that is still alive counts for as long as it was watched.
import { groupBy } from "../../ports/many.ts";

/** From a link's first good page to its death, or to its last visit. */
export type Life = Readonly<{ days: number; died: boolean }>;

export type Survival = Readonly<{
  links: number;
  deaths: number;
  /** The share that is alive from each day on, and how many links were watched for that long. */
  curve: readonly Readonly<{ day: number; alive: number; atRisk: number }>[];
  /** The longest that any link was watched. The curve says nothing of later days. */
  watchedDays: number;
  /** Absent while more than half are alive. */
  halfLifeDays?: number;
}>;

export const MOST_STEPS = 200;
const ROUNDING = 1e-9;

/** S(t) = Π (1 − deaths / at risk), over the days up to t. */
export function survivalOf(lives: readonly Life[]): Survival {
  const days = [...groupBy(lives, (life) => Math.round(life.days))].sort(([a], [b]) => a - b);
  const steps: Survival["curve"][number][] = [];
  let [alive, atRisk] = [1, lives.length];
  for (const [day, ended] of days) {
    const deaths = ended.filter(({ died }) => died).length;
    alive *= 1 - deaths / atRisk;
    if (deaths > 0) steps.push({ day, alive, atRisk });
    atRisk -= ended.length;
  }
  const every = Math.ceil(steps.length / MOST_STEPS);
  return {
    links: lives.length,
    deaths: lives.filter(({ died }) => died).length,
    curve: steps.filter((_, index) => (steps.length - 1 - index) % every === 0),
    watchedDays: days.at(-1)?.[0] ?? 0,
    halfLifeDays: steps.find((step) => step.alive <= 0.5 + ROUNDING)?.day,
  };
}
