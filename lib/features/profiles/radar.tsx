// The radar chart, as inline SVG. A missing metric has no point, and the outline is open there.
import type { FC } from "hono/jsx";
import { AXES, type Axis, type Compared, valueOn } from "./compare.ts";
import { LABELS } from "./wording.ts";

/** More outlines than this cannot be told apart. */
const MOST_DRAWN = 5;
const RADIUS = 120;
/** Where 0 lies. At the very centre, the zeros of all the axes would be one point. */
const HUB = 14;
const RINGS = [0, 0.25, 0.5, 0.75, 1];

type Point = Readonly<{ x: number; y: number }>;

function pointAt(spoke: number, spokes: number, value: number): Point {
  const [angle, radius] = [(2 * Math.PI * spoke) / spokes, HUB + value * (RADIUS - HUB)];
  return { x: Math.round(10 * radius * Math.sin(angle)) / 10, y: Math.round(-10 * radius * Math.cos(angle)) / 10 };
}

const pointsText = (points: readonly Point[]): string => points.map(({ x, y }) => `${x},${y}`).join(" ");

const Outline: FC<{ profile: Compared; axes: readonly Axis[]; series: number }> = ({ profile, axes, series }) => {
  const points = axes.map((axis, spoke) => {
    const value = valueOn(profile, axis);
    return value === null ? undefined : pointAt(spoke, axes.length, value);
  });
  const known = points.flatMap((point) => point ?? []);
  const edges = points.flatMap((from, at) => {
    const to = points[(at + 1) % points.length];
    return from && to ? `M${pointsText([from, to])}` : [];
  });
  return (
    <g class={`series-${series}`}>
      {known.length === axes.length && <polygon class="wash" points={pointsText(known)} />}
      <path class="outline" d={edges.join("")} />
      {known.map(({ x, y }) => (
        <circle cx={x} cy={y} r={3} />
      ))}
    </g>
  );
};

const Spoke: FC<{ axis: Axis; spoke: number; spokes: number }> = ({ axis, spoke, spokes }) => {
  const [start, end, { x, y }] = [0, 1, 1.1].map((value) => pointAt(spoke, spokes, value)) as [Point, Point, Point];
  const side = Math.abs(x) < 1 ? "middle" : x > 0 ? "start" : "end";
  const words = LABELS[axis].name.split(" ");
  const top = y - 3 + (y / RADIUS) * (side === "middle" ? 11 : 6);
  return (
    <>
      <polyline class="web" points={pointsText([start, end])} />
      <text text-anchor={side} y={top.toFixed(1)}>
        <tspan x={x}>{words.slice(0, -1).join(" ")}</tspan>
        <tspan x={x} dy="1.15em">
          {words.at(-1)}
        </tspan>
      </text>
    </>
  );
};

/** An axis on which no collection was measured is left out. */
export const Radar: FC<{ profiles: readonly Compared[] }> = ({ profiles }) => {
  const drawn = profiles.slice(0, MOST_DRAWN);
  const axes = AXES.filter((axis) => axis !== "topicSimilarity" || drawn.length > 1).filter((axis) =>
    drawn.some((profile) => valueOn(profile, axis) !== null),
  );
  if (axes.length < 3) return <p class="hint">Too few metrics could be measured to draw a chart.</p>;
  return (
    <figure class="radar">
      <svg viewBox="-210 -168 420 336" role="img">
        <title>
          A radar chart of the metrics, each from 0 at the centre to 1 at the rim. The table has the figures.
        </title>
        {RINGS.map((ring) => (
          <polygon class="web" points={pointsText(axes.map((_, spoke) => pointAt(spoke, axes.length, ring)))} />
        ))}
        {axes.map((axis, spoke) => (
          <Spoke axis={axis} spoke={spoke} spokes={axes.length} />
        ))}
        {drawn.map((profile, series) => (
          <Outline profile={profile} axes={axes} series={series} />
        ))}
      </svg>
      <figcaption>
        {drawn.map(({ collection }, series) => (
          <span class={`series-${series}`}>
            <svg viewBox="0 0 28 8" aria-hidden="true">
              <path class="outline" d="M0 4h28" />
            </svg>
            <bdi>{collection}</bdi>
          </span>
        ))}
        <p class="hint">
          0 is at the centre and 1 at the rim. A metric that is missing has no point.
          {profiles.length > drawn.length && ` Only the first ${MOST_DRAWN} collections are drawn.`}
        </p>
      </figcaption>
    </figure>
  );
};
