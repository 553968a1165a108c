// A collection's health, now and day by day.
import type { Child } from "hono/jsx";
import type { CollectionView } from "../../app/collections.ts";
import type { OutputOf } from "../../app/registry.ts";
import { counted, grouped } from "../../stats/figures.ts";
import { HEALTHS, type Totals } from "../../store/health.ts";
import { withQuery } from "../frame/viewing.ts";
import { Chart, type Point, Shape, ShareBar, type Tick, timeAxis } from "../ui/charts.tsx";
import { Table } from "../ui/table.tsx";
import { HEALTH_WORDS } from "../ui/terms.tsx";
import { dayOf } from "../ui/time.tsx";
import { collectionPath } from "./frame.tsx";

export function HealthBar({ totals }: { totals: Totals }): Child {
  return <ShareBar parts={HEALTHS.map((health) => ({ ...HEALTH_WORDS[health], count: totals[health] }))} />;
}

export function HealthTiles({ collection }: { collection: CollectionView }): Child {
  return (
    <ul class="tiles">
      {HEALTHS.map((health) => (
        <li>
          <a href={withQuery(collectionPath(collection, "/links"), { health })}>
            <strong>{grouped(collection.totals[health])}</strong>{" "}
            <span>
              <span class={`swatch ${HEALTH_WORDS[health].tone}`} />
              {HEALTH_WORDS[health].label}
            </span>{" "}
            <span class="hint">{HEALTH_WORDS[health].hint}</span>
          </a>
        </li>
      ))}
    </ul>
  );
}

type Day = OutputOf<"listHealth">["items"][number];

/** From the bottom up. Healthy links are left out, since they would flatten the rest. */
const STACKED = ["problem", "suspect", "unchecked"] as const;

const sumOf = ({ totals }: Day, layers: number): number =>
  STACKED.slice(0, layers).reduce((sum, health) => sum + totals[health], 0);

/** An even number a little above `most`, so that its half is a whole number too. */
function ceilingOver(most: number): number {
  const step = 2 * 10 ** Math.max(0, Math.floor(Math.log10(most / 2)));
  return Math.max(1, Math.ceil(most / step)) * step;
}

/** `days` are latest first. */
export function HealthChart({ days }: { days: readonly Day[] }): Child {
  const [last, first] = [days[0], days.at(-1)];
  if (!last || !first || last === first) return <p class="hint">A chart appears here from the second day.</p>;
  const { placeOf, ticks } = timeAxis(first.date, last.date);
  const top = ceilingOver(Math.max(...days.map((day) => sumOf(day, STACKED.length))));
  const edgeOf = (layers: number): Point[] => days.map((day) => [placeOf(day.date), sumOf(day, layers) / top]);
  const figures = (
    <Table
      caption="Links by health, day by day"
      rows={days.filter((day, i) => HEALTHS.some((health) => day.totals[health] !== days[i + 1]?.totals[health]))}
      columns={[
        { head: "From", cell: ({ date }) => dayOf(date) },
        ...(["healthy", ...STACKED] as const).map((health) => ({
          head: HEALTH_WORDS[health].label,
          kind: "number" as const,
          cell: ({ totals }: Day) => grouped(totals[health]),
        })),
      ]}
    />
  );
  return (
    <Chart
      summary={`${counted(first.totals.problem, "link")} had a problem on ${dayOf(first.date)}, and ${last.totals.problem} today.`}
      xTicks={ticks}
      yTicks={[0, 0.5, 1].map((place): Tick => [place, grouped(place * top)])}
      series={STACKED.map((health) => HEALTH_WORDS[health])}
      figures={figures}
    >
      {STACKED.map((health, layer) => (
        <Shape points={[...edgeOf(layer + 1), ...edgeOf(layer).reverse()]} tone={HEALTH_WORDS[health].tone} />
      ))}
    </Chart>
  );
}
