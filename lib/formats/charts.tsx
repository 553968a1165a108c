// Charts drawn on the server, for screens and reports. Places are percentages, so a chart fills any width while its text keeps its size.
import type { Child } from "hono/jsx";

/** From 0 to 1: left to right, and bottom to top. */
export type Point = readonly [x: number, y: number];
export type Tick = readonly [place: number, label: string];
export type Series = Readonly<{
  label: string;
  tone: "good" | "bad" | "warn" | "info" | "plain" | "accent" | "band" | "faint";
}>;

const across = (x: number): string => (x * 100).toFixed(2);
const down = (y: number): string => ((1 - y) * 100).toFixed(2);

function Legend({ series }: { series: readonly Series[] }): Child {
  return (
    <ul class="legend">
      {series.map(({ label, tone }) => (
        <li>
          <span class={`swatch ${tone}`} />
          {label}
        </li>
      ))}
    </ul>
  );
}

export type PlotProps = Readonly<{
  /** What the chart shows, in a sentence, for those who cannot see it. */
  summary: string;
  xTicks: readonly Tick[];
  yTicks: readonly Tick[];
  series: readonly Series[];
  children: Child;
}>;

const anchorAt = (x: number): string => (x <= 0 ? "start" : x >= 1 ? "end" : "middle");

export function Plot({ summary, xTicks, yTicks, series, children }: PlotProps): Child {
  return (
    <>
      <div class="chart">
        <svg role="img" aria-label={summary}>
          {yTicks.map(([y, label]) => (
            <>
              <line class="grid" x1="0" x2="100%" y1={`${down(y)}%`} y2={`${down(y)}%`} />
              <text x="-8" y={`${down(y)}%`} dy="4" text-anchor="end">
                {label}
              </text>
            </>
          ))}
          {xTicks.map(([x, label]) => (
            <text x={`${across(x)}%`} y="100%" dy="20" text-anchor={anchorAt(x)}>
              {label}
            </text>
          ))}
          {children}
        </svg>
      </div>
      <Legend series={series} />
    </>
  );
}

/** A filled shape through `points`, or with `line` just the path. */
export function Shape({
  points,
  tone,
  line,
}: {
  points: readonly Point[];
  tone: Series["tone"];
  line?: boolean;
}): Child {
  const path = points.map(([x, y]) => `${across(x)},${down(y)}`).join(" ");
  return (
    <svg viewBox="0 0 100 100" preserveAspectRatio="none" aria-hidden="true">
      {line ? <polyline class={`line ${tone}`} points={path} /> : <polygon class={`fill ${tone}`} points={path} />}
    </svg>
  );
}

/** One that `stands` out is larger, so that colour is not the only sign. */
export function Dot({ at: [x, y], tone, stands }: { at: Point; tone: Series["tone"]; stands?: boolean }): Child {
  const look = `fill ${tone}${stands ? " ringed" : ""}`;
  return <circle class={look} cx={`${across(x)}%`} cy={`${down(y)}%`} r={stands ? 5.5 : tone === "plain" ? 1.5 : 3} />;
}

/** An upright bar that starts at `x` and reaches up to `y`. */
export function Bar({ top: [x, y], width, tone }: { top: Point; width: number; tone: Series["tone"] }): Child {
  return (
    <rect
      class={`fill ${tone}`}
      x={`${across(x)}%`}
      y={`${down(y)}%`}
      width={`${across(width)}%`}
      height={`${across(y)}%`}
    />
  );
}

/** A dashed line from top to bottom, for an event that has a time and no size. */
export function Rule({ x, tone }: { x: number; tone: Series["tone"] }): Child {
  return <line class={`rule ${tone}`} x1={`${across(x)}%`} x2={`${across(x)}%`} y1="0" y2="100%" />;
}

/** One bar, divided among `parts`. */
export function ShareBar({ parts }: { parts: readonly (Series & Readonly<{ count: number }>)[] }): Child {
  const shown = parts.filter(({ count }) => count > 0);
  const sumOf = (some: typeof shown): number => some.reduce((sum, { count }) => sum + count, 0);
  const total = sumOf(shown);
  const summary = shown.map(({ label, count }) => `${label}: ${count}`).join(", ");
  return (
    <svg class="share-bar" role="img" aria-label={summary || "Nothing yet"}>
      {shown.map(({ tone, count }, i) => (
        <rect
          class={`fill ${tone}`}
          x={`${across(sumOf(shown.slice(0, i)) / total)}%`}
          width={`${across(count / total)}%`}
          height="100%"
        />
      ))}
    </svg>
  );
}
