// The report's charts. Each has its figures in a table beside it.
import type { Child } from "hono/jsx";
import { Bar, Plot, type Series, type Tick } from "../../formats/charts.tsx";
import { grouped } from "../../stats/figures.ts";
import type { Figures } from "./record.ts";

export const monthName = (month: string, length: "short" | "long" = "short"): string =>
  new Date(`${month}-01`).toLocaleDateString("en-GB", { month: length, year: "numeric", timeZone: "UTC" });

export type Measure = Series & Readonly<{ of(figures: Figures): number | undefined }>;

/** The top of an axis: a round number whose half is whole. */
function ceilingOf(most: number): number {
  const unit = 2 * 10 ** Math.max(0, Math.floor(Math.log10(Math.max(1, most) / 2)));
  return Math.max(1, Math.ceil(most / unit)) * unit;
}

const compact = (count: number): string =>
  count < 10_000 ? grouped(count) : count.toLocaleString("en", { notation: "compact" });

/** So few that they do not run into each other on a phone. */
const MOST_MONTHS_NAMED = 3;
/** The share of its month's width that a group of bars takes. */
const FILLED = 0.72;

export function ByMonth({ months, measures }: { months: readonly Figures[]; measures: readonly Measure[] }): Child {
  const top = ceilingOf(Math.max(...months.flatMap((month) => measures.map(({ of }) => of(month) ?? 0))));
  const width = FILLED / months.length / measures.length;
  const step = Math.ceil(months.length / MOST_MONTHS_NAMED);
  const xTicks = months.flatMap(({ name }, at): Tick[] =>
    at % step === Math.floor(step / 2) ? [[(at + 0.5) / months.length, monthName(name)]] : [],
  );
  return (
    <Plot
      summary={`By month: ${measures.map(({ label }) => label).join(", ")}. The table has the figures.`}
      xTicks={xTicks}
      yTicks={[0, 0.5, 1].map((place): Tick => [place, compact(place * top)])}
      series={measures}
    >
      {months.flatMap((month, at) =>
        measures.map(({ of, tone }, place) => (
          <Bar
            top={[(at + (1 - FILLED) / 2) / months.length + place * width, (of(month) ?? 0) / top]}
            width={width}
            tone={tone}
          />
        )),
      )}
    </Plot>
  );
}

/** A row's measures as bars of one scale. The row has the same figures in words. */
export function RowBars({ row, most, measures }: { row: Figures; most: number; measures: readonly Measure[] }): Child {
  return (
    <svg class="row-bars" aria-hidden="true">
      {measures.map(({ of, tone }, at) => (
        <rect class={`fill ${tone}`} y={at * 5} height="4" width={`${((100 * (of(row) ?? 0)) / most).toFixed(1)}%`} />
      ))}
    </svg>
  );
}
