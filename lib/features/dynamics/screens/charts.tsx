// The charts of a collection's dynamics.
import type { Child } from "hono/jsx";
import { Chart, type Point, Rule, type Series, Shape, type Tick } from "../../../console/ui/charts.tsx";
import { Table } from "../../../console/ui/table.tsx";
import { counted, grouped, percent } from "../../../stats/figures.ts";
import type { Distribution } from "../summary.ts";
import type { Survival } from "../survival.ts";
import { describeSurvival } from "../wording.ts";

const SHARE_TICKS = [0, 0.5, 1].map((share): Tick => [share, percent(share)]);
export const UNIT_TICKS = [0, 0.5, 1].map((place): Tick => [place, String(place)]);

/** Even, so that the tick half way up is a whole number too. */
export const topFor = (counts: readonly number[]): number => 2 * Math.ceil(Math.max(1, ...counts) / 2);
const countTicks = (top: number): Tick[] => [0, 0.5, 1].map((place) => [place, grouped(place * top)]);

type BarProps = Readonly<{ from: Point; to: Point; tone: Series["tone"] }>;

export function Bar({ from: [left, bottom], to: [right, top], tone }: BarProps): Child {
  const corners: Point[] = [
    [left, bottom],
    [left, top],
    [right, top],
    [right, bottom],
  ];
  return top !== bottom && <Shape points={corners} tone={tone} />;
}

const BAR_GAP = 0.004;

export function Histogram({ of: { tenths, pages, median }, measure }: { of: Distribution; measure: string }): Child {
  const top = topFor(tenths);
  const rows = tenths.map((count, i) => ({
    count,
    range: `${i === 0 ? "0" : `Over ${i / 10}`}, up to ${(i + 1) / 10}`,
  }));
  const figures = (
    <Table
      caption={`Pages by ${measure}`}
      rows={rows}
      columns={[
        { head: "Range", cell: ({ range }) => range },
        { head: "Pages", kind: "number", cell: ({ count }) => grouped(count) },
      ]}
    />
  );
  return (
    <Chart
      summary={`The ${measure} of ${counted(pages, "page")}, from 0 to 1. The median is ${median.toFixed(2)}.`}
      xTicks={UNIT_TICKS}
      yTicks={countTicks(top)}
      series={[{ label: `Pages, by ${measure}`, tone: "accent" }]}
      figures={figures}
    >
      {tenths.map((count, i) => (
        <Bar from={[i / 10 + BAR_GAP, 0]} to={[(i + 1) / 10 - BAR_GAP, count / top]} tone="accent" />
      ))}
    </Chart>
  );
}

export function SurvivalChart({ survival }: { survival: Survival }): Child {
  const { curve, watchedDays, halfLifeDays } = survival;
  const span = topFor([watchedDays]);
  const steps = curve.flatMap(({ day, alive }, i): Point[] => [
    [day / span, curve[i - 1]?.alive ?? 1],
    [day / span, alive],
  ]);
  const line: Point[] = [[0, 1], ...steps, [watchedDays / span, curve.at(-1)?.alive ?? 1]];
  const series: Series[] = [{ label: "Links alive (Kaplan-Meier estimate)", tone: "accent" }];
  if (halfLifeDays !== undefined) series.push({ label: "Half-life (dashed line)", tone: "bad" });
  const figures = (
    <Table
      caption="The share of links alive, at each day on which some died"
      rows={curve}
      empty="No link has died."
      columns={[
        { head: "Day", cell: ({ day }) => day },
        { head: "Watched that long", kind: "number", cell: ({ atRisk }) => grouped(atRisk) },
        { head: "Alive", kind: "number", cell: ({ alive }) => percent(alive) },
      ]}
    />
  );
  return (
    <Chart
      summary={describeSurvival(survival)}
      xTicks={[0, 0.5, 1].map((place) => [place, `Day ${grouped(place * span)}`])}
      yTicks={SHARE_TICKS}
      series={series}
      figures={figures}
    >
      <Shape points={[...line, [watchedDays / span, 0], [0, 0]]} tone="band" />
      <Shape points={line} tone="accent" line />
      {halfLifeDays !== undefined && <Rule x={halfLifeDays / span} tone="bad" />}
    </Chart>
  );
}
