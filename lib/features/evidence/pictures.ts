// A picture as it is stored, and the regions in which two differ.
import type { Blobs } from "../../ports/blobs.ts";
import type { Iso } from "../../ports/clock.ts";
import { recordType } from "../../ports/records.ts";
import { unlessDamaged, unpackJson } from "../../store/packing.ts";
import { linkPk } from "../../store/records/link.ts";
import type { Visit } from "../../store/records/visit.ts";
import { copyKey, pictureKey } from "../../store/snapshots.ts";
import type { Place } from "../../web/browser/messages.ts";
import type { Pictured } from "../../web/contract.ts";

/** `jpeg` is in base64. */
export type Picture = Omit<Pictured, "outcome" | "jpeg"> & Readonly<{ jpeg: string; takenAt: Iso }>;

/** How the picture of a link's latest copy stands, so that a visit which finds the same page need not look for it. */
export type Attempt = Readonly<{
  resourceId: string;
  copy: string;
  outcome: "pictured" | "no-browser" | "failed";
  failures: number;
}>;

export const attempts = recordType<Attempt, Pick<Attempt, "resourceId">>(({ resourceId }) => ({
  pk: linkPk(resourceId),
  sk: "picture",
}));

export async function loadPicture(blobs: Blobs, visit: Visit): Promise<Picture | undefined> {
  const copy = copyKey(visit);
  const bytes = copy === undefined ? undefined : await blobs.get(pictureKey(copy));
  return bytes && unlessDamaged(unpackJson<Picture>(bytes));
}

/** Marks that are closer than this become one. */
const GAP_PIXELS = 8;

const isNear = ([x, y, width, height]: Place, [left, top, wide, high]: Place): boolean =>
  x - GAP_PIXELS < left + wide &&
  left - GAP_PIXELS < x + width &&
  y - GAP_PIXELS < top + high &&
  top - GAP_PIXELS < y + height;

function around(a: Place, b: Place): Place {
  const [x, y] = [Math.min(a[0], b[0]), Math.min(a[1], b[1])];
  return [x, y, Math.max(a[0] + a[2], b[0] + b[2]) - x, Math.max(a[1] + a[3], b[1] + b[3]) - y];
}

/**
 * Where `picture` has passages and images that `other` lacks. Contents are compared, and not pixels, so that one added
 * line does not mark all that it has pushed down.
 */
export function changedRegions(picture: Picture, other: Picture): Place[] {
  const unmatched = new Map<string, number>();
  for (const { digest } of other.boxes) unmatched.set(digest, (unmatched.get(digest) ?? 0) + 1);
  let regions: Place[] = [];
  for (const { digest, place } of picture.boxes) {
    const left = unmatched.get(digest) ?? 0;
    unmatched.set(digest, left - 1);
    if (left > 0 || place[0] >= picture.width || place[1] >= picture.height) continue;
    const near = regions.filter((region) => isNear(region, place));
    regions = [...regions.filter((region) => !near.includes(region)), near.reduce(around, place)];
  }
  return regions.sort((a, b) => a[1] - b[1]);
}
