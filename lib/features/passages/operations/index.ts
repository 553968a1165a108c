import { z } from "zod";
import { moment, time } from "../../../app/fields.ts";
import { onLink } from "../../../app/operation.ts";
import { SECOND_MS } from "../../../ports/clock.ts";
import { citedAtOf } from "../../../store/citations/summary.ts";
import { watchedOf } from "../../../store/watched.ts";
import { datePassages } from "../date.ts";
import type { Version } from "../observed.ts";
import { storedVersions } from "../versions.ts";

/** Half of what a request may take on AWS. Passages that are older than the last copy read are then dated "by" it. */
const MOST_DATING_MS = 15 * SECOND_MS;

const passageView = z
  .object({
    text: z.string(),
    block: z.int().describe("Its index among the blocks of the snapshot."),
    firstSeen: time.optional().describe("Absent when the method is `unknown`."),
    method: z.enum(["observed", "inferred", "unknown"]),
    after: time.optional().describe("It appeared after this. Absent when it may be of any age."),
    by: time.describe("It was there by this time."),
    editedAt: time.optional().describe("When it took its present wording, if it was first seen in another."),
    confidence: z
      .number()
      .optional()
      .describe("For an inferred date, the chance that it lies between `after` and `by`."),
    addedSince: z.boolean().describe("Whether it is known to have appeared after `since`."),
  })
  .meta({ id: "Passage" });

export const getPassages = onLink({
  method: "GET",
  path: "/resources/{id}/passages",
  summary:
    "Date each passage of a link's last healthy copy by the copies before it, or else by the dates that it states",
  needs: "viewer",
  input: { since: moment.optional().describe("The default is when the link was first cited, or else added.") },
  output: z.object({
    items: z.array(passageView),
    since: time,
    seenAt: time.optional().describe("The time of the copy that was dated. Absent when there is none."),
    oldestCopyAt: time.optional(),
  }),
  async run({ home, link, collection }, input) {
    const since = new Date(input.since ?? citedAtOf(link) ?? link.addedAt).toISOString();
    const endMs = home.clock.nowMs() + MOST_DATING_MS;
    const times: string[] = [];
    async function* inTime(): AsyncGenerator<Version> {
      for await (const version of storedVersions(home, watchedOf(link, collection))) {
        times.push(new Date(version.timeMs).toISOString());
        yield version;
        if (home.clock.nowMs() > endMs) return;
      }
    }
    const dated = (await datePassages(inTime())) ?? [];
    const items = dated.map((passage) => ({
      ...passage,
      addedSince: passage.method === "observed" && (passage.after ?? "") >= since,
    }));
    return { items, since, seenAt: times[0], oldestCopyAt: times.at(-1) };
  },
});
