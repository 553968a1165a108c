// A change as users are shown it, by the command, the API, the console and a webhook alike.
import { z } from "zod";

const time = z.iso.datetime();

const shownEdit = z.object({
  kind: z.enum(["text", "link", "file", "data"]),
  change: z.enum(["removed", "added", "edited"]),
  label: z
    .string()
    .optional()
    .describe("A link's words, what stands before a very short passage, or what was done to data."),
  place: z.enum(["title", "frame", "hidden"]).optional().describe("`frame` is a menu, header, footer or side column."),
  file: z.enum(["data", "document"]).optional().describe("What a link leads to."),
  spans: z.array(z.object({ text: z.string(), change: z.enum(["same", "added", "removed"]) })),
});
export type ShownEdit = z.infer<typeof shownEdit>;

export const changeRow = z
  .object({
    url: z.string(),
    time: time.describe("When the new version was first seen."),
    score: z.number().describe("How notable it is. The rows of a group have one score."),
    summary: z.string(),
    termsGained: z.array(z.string()),
    termsLost: z.array(z.string()).describe("The watched terms that the page has fewer times than before."),
    linksRemoved: z.array(z.string()),
    group: z.string().describe("Rows that show one edit on several pages share it."),
    pages: z.int().describe("How many pages are in its group."),
    id: z.string().describe("What to mark. A mark holds for the whole group."),
    title: z.string().optional(),
    resourceId: z.string(),
    visitId: z.string().describe("The visit that saw the new version."),
    beforeVisitId: z.string(),
    beforeTime: time.describe("When the old version was last seen."),
    surprise: z.number().describe("How unusual the page's whole change is, in standard deviations of its filter."),
    wordsRemoved: z.int(),
    wordsAdded: z.int(),
    edits: z.array(shownEdit).describe("The few that matter most, in the page's order."),
    hasMoreEdits: z.boolean(),
    seen: z.boolean(),
    important: z.boolean(),
    note: z.string().optional(),
    markedBy: z.string().optional(),
  })
  .meta({ id: "Change" });
export type ChangeRow = z.infer<typeof changeRow>;
