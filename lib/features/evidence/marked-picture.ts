// A picture with its changed regions marked. It is an SVG, which passes through an AWS gateway as text.
import type { Place } from "../../web/browser/messages.ts";

export type Side = "before" | "after";

type Markable = Readonly<{ jpeg: string; width: number; height: number; regions: readonly Place[] }>;

/** The part of a picture that is shown. */
export type Band = Readonly<{ top: number; height: number }>;

/** The dashes tell the two sides apart without colour. */
const MARKS: Readonly<Record<Side, string>> = {
  before: 'stroke="#d92d20" fill="#d92d20" stroke-dasharray="14 6"',
  after: 'stroke="#0a8f4a" fill="#0a8f4a"',
};
const PADDING = 5;
const CONTEXT = 200;
const LEAST_HEIGHT = 800;

/** From a little above the first change in either picture to a little below the last. */
export function bandAround(regions: readonly Place[]): Band {
  if (regions.length === 0) return { top: 0, height: LEAST_HEIGHT };
  const bottom = Math.max(...regions.map(([, y, , height]) => y + height)) + CONTEXT;
  const top = Math.max(0, Math.min(bottom - LEAST_HEIGHT, ...regions.map(([, y]) => y - CONTEXT)));
  return { top, height: Math.max(LEAST_HEIGHT, bottom - top) };
}

/** As much of the band as a picture of this height has. */
export function bandWithin(pictureHeight: number, band: Band): Band {
  const height = Math.max(1, Math.min(band.height, pictureHeight));
  return { top: Math.max(0, Math.min(band.top, pictureHeight - height)), height };
}

export function markedPicture({ jpeg, width, height, regions }: Markable, side: Side, band?: Band): string {
  const shown = bandWithin(height, band ?? { top: 0, height });
  const marks = regions.map(
    ([x, y, wide, high]) =>
      `<rect x="${x - PADDING}" y="${y - PADDING}" width="${wide + 2 * PADDING}" height="${high + 2 * PADDING}" rx="4"/>`,
  );
  return `<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="${shown.height}" viewBox="0 ${shown.top} ${width} ${shown.height}">
<image width="${width}" height="${height}" href="data:image/jpeg;base64,${jpeg}"/>
<g ${MARKS[side]} stroke-width="4" fill-opacity="0.1">${marks.join("")}</g></svg>`;
}
