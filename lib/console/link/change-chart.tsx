// How much a page changed at each visit, against the band that its filter expected.
import type { Child } from "hono/jsx";
import type { VisitView } from "../../app/visits.ts";
import { counted } from "../../stats/figures.ts";
import { Chart, Dot, type Point, Rule, Shape, type Tick, timeAxis } from "../ui/charts.tsx";
import { Card } from "../ui/page.tsx";
import { Table } from "../ui/table.tsx";
import { dayOf, Moment } from "../ui/time.tsx";
import { isTroubled, outcomeOf } from "./timeline.tsx";

export const CHARTED_VISITS = 200;

const percent = (share: number): string => `${Number((share * 100).toPrecision(2))}%`;

/** Most changes are small, so the scale is a square root, which leaves them room. */
const heightOf = (share: number): number => Math.sqrt(Math.min(1, Math.max(0, share)));
const Y_TICKS = [0, 0.05, 0.25, 0.5, 1].map((share): Tick => [heightOf(share), percent(share)]);

const SERIES = [
  { label: "Expected", tone: "band" },
  { label: "Normal change", tone: "accent" },
  { label: "No change", tone: "plain" },
  { label: "Something wrong (large dot or dashed line)", tone: "bad" },
] as const;

/** A page that failed was not measured, so it has no height on the chart. */
function Mark({ visit, x }: { visit: VisitView; x: number }): Child {
  const troubled = isTroubled(visit);
  const tone = troubled ? "bad" : "accent";
  if (visit.change) return <Dot at={[x, heightOf(visit.change.observed)]} tone={tone} stands={troubled} />;
  if (troubled) return <Rule x={x} tone="bad" />;
  return visit.verdict === "no-change" && <Dot at={[x, 0]} tone="plain" />;
}

function Figures({ visits }: { visits: readonly VisitView[] }): Child {
  return (
    <Table
      caption="Each change, latest first"
      rows={visits.filter((visit) => visit.change ?? isTroubled(visit))}
      empty="It has not changed."
      columns={[
        { head: "Visit", cell: ({ time }) => <Moment at={time} /> },
        { head: "Judged", cell: outcomeOf },
        { head: "Changed", kind: "number", cell: ({ change }) => change && percent(change.observed) },
        {
          head: "Expected",
          kind: "number",
          cell: ({ change }) => change && `${percent(change.low)} to ${percent(change.high)}`,
        },
      ]}
    />
  );
}

function ChangeChart({ visits }: { visits: readonly VisitView[] }): Child {
  const [last, first] = [visits[0], visits.at(-1)];
  if (!last || !first || last === first) return <p class="hint">A chart appears here after the second visit.</p>;
  const { placeOf, ticks } = timeAxis(first.time, last.time);
  const changes = visits.flatMap(({ time, change }) => (change ? { x: placeOf(time), ...change } : []));
  // The first and the last expectation reach the edges, so that a page with one change has a band too.
  const reach = changes.flatMap((change, i) => [
    ...(i === 0 ? [{ ...change, x: 1 }] : []),
    change,
    ...(i === changes.length - 1 ? [{ ...change, x: 0 }] : []),
  ]);
  const band = [
    ...reach.map(({ x, high }): Point => [x, heightOf(high)]),
    ...reach.map(({ x, low }): Point => [x, heightOf(low)]).reverse(),
  ];
  const above = changes.filter(({ observed, high }) => observed > high).length;
  const summary = `The share of the page that changed at ${counted(visits.length, "visit")} since ${dayOf(first.time)}: ${counted(changes.length, "change")}, with ${above} larger than expected.`;
  return (
    <Chart summary={summary} xTicks={ticks} yTicks={Y_TICKS} series={SERIES} figures={<Figures visits={visits} />}>
      <Shape points={band} tone="band" />
      {visits.toReversed().map((visit) => (
        <Mark visit={visit} x={placeOf(visit.time)} />
      ))}
    </Chart>
  );
}

/** `visits` are latest first. */
export function ChangeCard({ visits, rhythm }: { visits: readonly VisitView[]; rhythm?: string }): Child {
  return (
    <Card title="How it changes" hint="The share of the page that changed at each visit.">
      {rhythm && <p class="sentence">{rhythm}</p>}
      <ChangeChart visits={visits} />
    </Card>
  );
}
