import { z } from "zod";
import { recordActivity } from "../../../app/activity.ts";
import { time } from "../../../app/fields.ts";
import { type OnLink, onCollection, onLink } from "../../../app/operation.ts";
import { requireVisit } from "../../../app/visits.ts";
import { editCollection } from "../../../store/collections.ts";
import type { Visit } from "../../../store/records/visit.ts";
import { copyKey } from "../../../store/snapshots.ts";
import { whyNeverPictured } from "../after-fetch.ts";
import { attempts, changedRegions, loadPicture } from "../pictures.ts";

const keeping = z.object({ enabled: z.boolean() });

export const getPictureKeeping = onCollection({
  method: "GET",
  path: "/collections/{id}/pictures",
  summary: "Show whether a collection keeps a picture of each version of its pages",
  needs: "viewer",
  input: {},
  output: keeping,
  run: async ({ collection }) => ({ enabled: collection.pictures === true }),
});

export const setPictureKeeping = onCollection({
  method: "PUT",
  path: "/collections/{id}/pictures",
  summary: "Start or stop keeping a picture of each version, which needs a browser",
  needs: "curator",
  input: keeping.shape,
  output: keeping,
  async run(context, { enabled }) {
    await editCollection(context.home.table, context.collection.id, (before) => ({
      ...before,
      pictures: enabled || undefined,
    }));
    await recordActivity(context, `${enabled ? "started" : "stopped"} keeping pictures of pages`);
    return { enabled };
  },
});

const WHY_NOT_TAKEN = {
  "no-browser": "No browser was at hand. An administrator can set one up.",
  failed: "The browser could not draw the page.",
  pictured: "It is damaged or missing in the store.",
};

async function whyNoPicture({ home }: OnLink, visit: Visit): Promise<string> {
  const attempt = await attempts.get(home.table, visit);
  const tried = attempt && attempt.copy === copyKey(visit) ? WHY_NOT_TAKEN[attempt.outcome] : undefined;
  return whyNeverPictured(visit) ?? tried ?? "None was taken of this version.";
}

export const getPicture = onLink({
  method: "GET",
  path: "/visits/{id}/picture",
  summary: "Show the picture of the version that a visit saw, and where it differs from another's",
  needs: "viewer",
  input: { against: z.string().max(100).optional().describe("Another visit to the same link.") },
  output: z.object({
    picture: z
      .object({
        jpeg: z.string().describe("In base64."),
        takenAt: time,
        width: z.int(),
        height: z.int(),
        isCropped: z.boolean().describe("The page goes on below it."),
        partsMissing: z.int().describe("How many of its styles, images, fonts and scripts the page did not get."),
        regions: z
          .array(z.tuple([z.int(), z.int(), z.int(), z.int()]).readonly())
          .describe("The left, top, width and height of what the other visit's picture lacks."),
      })
      .optional(),
    reason: z.string().optional().describe("Why there is no picture."),
  }),
  async run(context, { id, against }) {
    const { blobs } = context.home;
    const visit = await requireVisit(context, id);
    const stored = await loadPicture(blobs, visit);
    if (!stored) return { reason: await whyNoPicture(context, visit) };
    const other = against ? await loadPicture(blobs, await requireVisit(context, against)) : undefined;
    const { boxes: _, ...picture } = stored;
    return { picture: { ...picture, regions: other ? changedRegions(stored, other) : [] } };
  },
});
