// Learning links' habits from their archived copies: the forms that start it, and what came of it.

import type { Child } from "hono/jsx";
import type { JobView } from "../../../app/jobs/job.ts";
import { collectionPath } from "../../../console/collections/frame.tsx";
import type { Ctx } from "../../../console/env.ts";
import { isSet } from "../../../console/env.ts";
import type { Posted } from "../../../console/frame/submit.ts";
import { uploadIn } from "../../../console/frame/uploads.ts";
import { startOfDay } from "../../../console/frame/zone.ts";
import { Button, Field, Form } from "../../../console/ui/form.tsx";
import { Callout, Disclosure } from "../../../console/ui/page.tsx";
import { RefusalError } from "../../../ports/errors.ts";
import { counted } from "../../../stats/figures.ts";
import { backfillFilesJob, backfillJob } from "../operations/index.ts";
import { type BackfillTally, copiesCounted, shortfallsIn } from "../tally.ts";
import { usualArchive } from "./wording.ts";

export const BACKFILL_KINDS = [backfillJob.kind, backfillFilesJob.kind];

export const BACKFILL_PURPOSE =
  "Old copies show how a page usually changes, when its passages were written, and whether it had gone wrong before it was added. They send no alerts.";

const SOURCES = ["archiveIt", "timemap", "file"];

type FormProps = Readonly<{ c: Ctx; action: string; collectionId: string }>;

/** Its screen must call `allowUploads`. */
export function BackfillForm({ c, action, collectionId }: FormProps): Child {
  const archive = usualArchive(c);
  const named = SOURCES.some((name) => c.var.refused?.typed.get(name));
  return (
    <Form action={action} upload>
      {!archive && <p class="hint">Web archives are switched off here, but your own files can still be read.</p>}
      <Disclosure summary={archive ? "Use another archive, or a file" : "Choose a source"} open={named || !archive}>
        <Field name="file" type="file" label="A WARC or WACZ file" hint="Up to 5 GB. Send a larger crawl in parts." />
        {isSet(c, "archiveItUrl") && (
          <Field name="archiveIt" label="Or an Archive-It collection" hint="The number in its address, such as 3308." />
        )}
        <Field
          name="timemap"
          label="Or a Memento TimeMap service"
          hint="What goes before a page's address, such as https://archive.example.org/timemap/link/"
        />
      </Disclosure>
      <Disclosure summary="Give a date of citation" open={Boolean(c.var.refused?.typed.get("citedAt"))}>
        <Field
          name="citedAt"
          type="date"
          label="Cited on"
          hint="For links with no such date of their own. A page is then held to what it was on that day."
        />
      </Disclosure>
      <div class="row">
        <Button>Learn from old copies</Button>
        <span class="hint" role="status" data-upload={collectionPath({ id: collectionId }, "/backfill/upload")}>
          {archive && `They come from ${archive}, unless you choose otherwise.`}
        </span>
      </div>
    </Form>
  );
}

/** With `url`, for that link alone. */
export async function startBackfill(c: Ctx, form: Posted, id: string, url?: string): Promise<JobView> {
  const [archiveIt, timemap, citedAt] = ["archiveIt", "timemap", "citedAt"].map(form.optional);
  const file = await uploadIn(c, form, id, "captures");
  if (!(file ?? archiveIt ?? timemap ?? usualArchive(c)))
    throw new RefusalError("invalid", "Choose a file, or name a TimeMap service.");
  return c.var.call("startBackfill", {
    id,
    url,
    archiveIt,
    timemap,
    citedAt: startOfDay(citedAt),
    uploads: file && [file],
  });
}

export const tallyOf = ({ result }: JobView): BackfillTally | undefined => result as BackfillTally | undefined;

export function Backfilled({ job }: { job: JobView }): Child {
  const tally = tallyOf(job);
  if (!tally) return null;
  const { links, captures } = tally;
  const shortfalls = shortfallsIn(tally).join(" ");
  const nothing = shortfalls ? "Nothing was learnt." : "No old copies were found.";
  return (
    <>
      <p class="sentence">
        {captures > 0 ? `Learnt from ${copiesCounted(captures, "old ")} of ${counted(links, "link")}.` : nothing}
      </p>
      {shortfalls && <Callout tone={tally.problem ? "warn" : "info"}>{shortfalls}</Callout>}
    </>
  );
}
