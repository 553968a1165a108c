// Charts as the screens show them.
import type { Child } from "hono/jsx";
import { Plot, type PlotProps, type Tick } from "../../formats/charts.tsx";
import { type Iso, isoDay } from "../../ports/clock.ts";
import { isDay } from "../frame/zone.ts";
import { Disclosure } from "./page.tsx";
import { dayOf } from "./time.tsx";

export { Dot, type Point, Rule, type Series, Shape, ShareBar, type Tick } from "../../formats/charts.tsx";

/** An axis from one time to another. A day is named once, however short the span. */
export function timeAxis(from: Iso, to: Iso): Readonly<{ placeOf(at: Iso): number; ticks: Tick[] }> {
  const startMs = Date.parse(from);
  const spanMs = Math.max(1, Date.parse(to) - startMs);
  const labelAt = (timeMs: number): string => dayOf(isDay(from) ? isoDay(timeMs) : timeMs);
  const ticks = [0, 0.5, 1].map((place): Tick => [place, labelAt(startMs + place * spanMs)]);
  return {
    placeOf: (at) => Math.min(1, Math.max(0, (Date.parse(at) - startMs) / spanMs)),
    ticks: ticks.filter(([, label], i) => label !== ticks[i - 1]?.[1]),
  };
}

/** `figures` are the same figures as a table. */
export function Chart({ figures, ...plot }: PlotProps & { figures?: Child }): Child {
  return (
    <div class="stack">
      <Plot {...plot} />
      {figures && <Disclosure summary="Show the figures">{figures}</Disclosure>}
    </div>
  );
}
