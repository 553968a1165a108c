// The report's two charts, as inline SVG. Every value on them lies between 0 and 1.
import type { FC } from "hono/jsx";
import { DEFAULT_DETECTOR } from "../reference/names.ts";
import { type Comparison, SIGNIFICANCE, titleOf } from "./extractors.ts";
import type { Result } from "./trial.ts";

const WIDTH = 960;
const ROW_HEIGHT = 22;
const HEADER_HEIGHT = 30;

const MEASURES = [
  ["f1", "F1"],
  ["precision", "Precision"],
  ["recall", "Recall"],
  ["accuracy", "Accuracy"],
] as const;

const middleOf = (row: number): number => HEADER_HEIGHT + (row + 0.5) * ROW_HEIGHT;
const viewBoxFor = (rows: number): string => `0 0 ${WIDTH} ${HEADER_HEIGHT + rows * ROW_HEIGHT}`;

/** A row for each detector, and a panel of bars for each measure. */
export const ScoreBars: FC<{ results: readonly Result[] }> = ({ results }) => {
  const [left, panelWidth, barWidth] = [140, 205, 150];
  return (
    <svg viewBox={viewBoxFor(results.length)} role="img">
      <title>F1, precision, recall and accuracy of each detector</title>
      {MEASURES.map(([, name], panel) => (
        <text class="heading" x={left + panel * panelWidth} y={HEADER_HEIGHT / 2}>
          {name}
        </text>
      ))}
      {results.map((result, row) => (
        <g
          class={result.detector === DEFAULT_DETECTOR ? "strong" : "plain"}
          transform={`translate(0 ${middleOf(row)})`}
        >
          <text class="end" x={left - 12}>
            {result.detector}
          </text>
          {MEASURES.map(([measure], panel) => (
            <g transform={`translate(${left + panel * panelWidth} 0)`}>
              <rect class="track" y={-7} width={barWidth} height={14} />
              <rect class="mark" y={-7} width={(result[measure] * barWidth).toFixed(1)} height={14} />
              <text x={barWidth + 6}>{result[measure].toFixed(3)}</text>
            </g>
          ))}
        </g>
      ))}
    </svg>
  );
};

const TICKS = [0, 0.2, 0.4, 0.6, 0.8, 1];

/** A row for each group: a dot for each of its results, a bar at their mean, and Tukey's p against the best. */
export const GroupStrips: FC<{ comparison: Comparison }> = ({ comparison }) => {
  const { groups, factor } = comparison;
  const [left, right] = [factor === "extractors" ? 410 : 140, WIDTH - 140];
  const xOf = (value: number): string => (left + value * (right - left)).toFixed(1);
  const figures = (first: string, second: string) => (
    <>
      <text class="end" x={WIDTH - 75}>
        {first}
      </text>
      <text class="end" x={WIDTH - 5}>
        {second}
      </text>
    </>
  );
  return (
    <svg viewBox={viewBoxFor(groups.length)} role="img">
      <title>{titleOf(comparison)}</title>
      <g class="heading" transform={`translate(0 ${HEADER_HEIGHT / 2})`}>
        {TICKS.map((tick) => (
          <text class="middle" x={xOf(tick)}>
            {tick.toFixed(1)}
          </text>
        ))}
        {figures("Mean", "Tukey p")}
      </g>
      {TICKS.map((tick) => (
        <rect class="track" x={xOf(tick)} y={HEADER_HEIGHT} width={1} height={groups.length * ROW_HEIGHT} />
      ))}
      {groups.map(({ name, values, mean, p }, row) => (
        <g class={p < SIGNIFICANCE ? "plain" : "strong"} transform={`translate(0 ${middleOf(row)})`}>
          <text class="end" x={left - 12}>
            {name}
          </text>
          {values.map((value) => (
            <circle class="mark" cx={xOf(value)} r={3} />
          ))}
          <rect x={xOf(mean)} y={-8} width={2} height={16} />
          {figures(mean.toFixed(3), p.toFixed(3))}
        </g>
      ))}
    </svg>
  );
};
