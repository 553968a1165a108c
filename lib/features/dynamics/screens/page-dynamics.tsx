// The card on a link's screen that shows how its page moves.
import type { Child } from "hono/jsx";
import type { Panel } from "../../../console/slots.ts";
import { Chart, Dot, type Point, Shape, type Tick } from "../../../console/ui/charts.tsx";
import { Relevance } from "../../../console/ui/figures.tsx";
import { Card, Facts } from "../../../console/ui/page.tsx";
import { Table } from "../../../console/ui/table.tsx";
import { dayOf, Moment } from "../../../console/ui/time.tsx";
import { counted } from "../../../stats/figures.ts";
import type { Version } from "../page.ts";
import { Bar, topFor, UNIT_TICKS } from "./charts.tsx";

type Props = Readonly<{ versions: readonly Version[] }>;

/** Versions are spaced evenly, so that two of one day can be told apart. */
const placeOf = (index: number, count: number): number => (index + 0.5) / count;

const endsOf = (versions: readonly Version[]): Tick[] =>
  [versions[0], versions.at(-1)].flatMap((version, place) => (version ? [[place, dayOf(version.time)] as const] : []));

function Figures({ versions }: Props): Child {
  return (
    <Table
      caption="Each version, latest first"
      rows={versions.toReversed()}
      columns={[
        { head: "First seen", cell: ({ time }) => <Moment at={time} /> },
        { head: "Relevance", kind: "number", cell: ({ relevance }) => relevance?.toFixed(2) },
        { head: "New links", kind: "number", cell: ({ newLinks }) => newLinks },
        { head: "Vanished", kind: "number", cell: ({ goneLinks }) => goneLinks },
      ]}
    />
  );
}

function RelevanceChart({ versions }: Props): Child {
  const points = versions.flatMap(({ relevance }, i): Point[] =>
    relevance === undefined ? [] : [[placeOf(i, versions.length), relevance]],
  );
  if (points.length === 0) return null;
  const heights = points.map(([, relevance]) => relevance);
  return (
    <Chart
      summary={`The relevance of ${counted(points.length, "version")}, from ${Math.min(...heights)} to ${Math.max(...heights)}.`}
      xTicks={endsOf(versions)}
      yTicks={UNIT_TICKS}
      series={[{ label: "Each version's relevance (on the topic from 0.5)", tone: "accent" }]}
    >
      <Shape points={points} tone="accent" line />
      {points.map((point) => (
        <Dot at={point} tone="accent" />
      ))}
    </Chart>
  );
}

function LinkChart({ versions }: Props): Child {
  const top = topFor(versions.flatMap(({ newLinks = 0, goneLinks = 0 }) => [newLinks, goneLinks]));
  const half = Math.min(0.03, 0.4 / versions.length);
  const bar = (index: number, count: number, tone: "accent" | "warn"): Child => {
    const x = placeOf(index, versions.length);
    return <Bar from={[x - half, 0.5]} to={[x + half, 0.5 + count / top / 2]} tone={tone} />;
  };
  return (
    <Chart
      summary={`The links that came and went with each of ${counted(versions.length, "version")}.`}
      xTicks={endsOf(versions)}
      yTicks={[
        [0, `−${top}`],
        [0.5, "0"],
        [1, `+${top}`],
      ]}
      series={[
        { label: "New links (up)", tone: "accent" },
        { label: "Vanished links (down)", tone: "warn" },
      ]}
      figures={<Figures versions={versions} />}
    >
      {versions.map(({ newLinks = 0, goneLinks = 0 }, index) => [
        bar(index, newLinks, "accent"),
        bar(index, -goneLinks, "warn"),
      ])}
    </Chart>
  );
}

function linkRate(all: number | undefined, relevant: number | undefined): string | undefined {
  if (all === undefined) return undefined;
  return `${all.toFixed(2)} a revisit${relevant === undefined ? "" : `, ${relevant.toFixed(2)} known to be relevant`}`;
}

export const dynamicsPanel: Panel = async (c, { link }) => {
  const { versions, ...rates } = await c.var.call("getResourceDynamics", { id: link.id });
  const { revisits, changes, changeRate, relevance, stability, everyHours } = rates;
  if (revisits === 0 && relevance === undefined) return null;
  return (
    <Card title="Dynamics">
      <div class="halves">
        <Facts
          facts={{
            "Change rate":
              changeRate !== undefined && `${changeRate.toFixed(2)} (${changes} of ${counted(revisits, "revisit")})`,
            Relevance: relevance !== undefined && <Relevance score={relevance} />,
            "Stability of relevance": stability?.toFixed(2),
          }}
        />
        <Facts
          facts={{
            "New links": linkRate(rates.newLinks, rates.newRelevantLinks),
            "Vanished links": linkRate(rates.goneLinks, rates.goneRelevantLinks),
            Visited: everyHours && `Every ${counted(everyHours, "hour")}`,
          }}
        />
      </div>
      {changes > 0 && <RelevanceChart versions={versions} />}
      {changes > 0 && <LinkChart versions={versions} />}
    </Card>
  );
};
