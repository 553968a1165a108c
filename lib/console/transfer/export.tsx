// Getting the fixes out: the report, old and new addresses, and snapshots.
import { Hono } from "hono";
import type { Child } from "hono/jsx";
import type { CollectionView } from "../../app/collections.ts";
import { exportJob } from "../../app/exports/index.ts";
import { describeLosses } from "../../app/exports/losses.ts";
import type { JobView } from "../../app/jobs/job.ts";
import { counted } from "../../stats/figures.ts";
import { collectionOf, collectionPath, mayCurate, showCollection } from "../collections/frame.tsx";
import { jobOf } from "../collections/jobs.ts";
import { linkSearchOf } from "../collections/links.tsx";
import { type ConsoleEnv, type Ctx, idOf } from "../env.ts";
import { goTo } from "../frame/notice.ts";
import { type Posted, submit } from "../frame/submit.ts";
import { withQuery } from "../frame/viewing.ts";
import { EXPORT_CARDS } from "../slots.ts";
import { Button, Form } from "../ui/form.tsx";
import { JobProgress } from "../ui/job.tsx";
import { Callout, Card } from "../ui/page.tsx";
import { Table } from "../ui/table.tsx";
import { Ago } from "../ui/time.tsx";
import { RewriteForm } from "./rewrite.tsx";

const TABLES = { xlsx: "Excel", csv: "CSV", json: "JSON" } as const;

const EXPORTS = {
  report: { title: "Report", hint: "Every link, how it stands and why, and where it is cited.", formats: TABLES },
  changes: {
    title: "Old and new addresses",
    hint: "Moves, replacements and rewrites with their record ids, for correcting your catalogue or guides. MARC gives the corrected records, whole.",
    formats: { ...TABLES, mrc: "MARC" },
  },
  snapshots: { title: "Snapshots", hint: "The stored pages, for a web archive's tools.", formats: { warc: "WARC" } },
} as const;

/** The kinds of the core's exports and of the features'. */
const ANY_EXPORT = new RegExp(`^${exportJob.kind}`);

/** How many of the latest jobs are searched for files. */
const RECENT_JOBS = 50;

type File = Readonly<{ filename: string; rows: number; sizeBytes: number }>;

const fileOf = ({ result }: JobView): File => result as File;
const downloadPath = (collection: CollectionView, { id }: JobView): string =>
  collectionPath(collection, `/exports/${id}/file`);

function sizeOf({ sizeBytes }: File): string {
  return sizeBytes < 1e6 ? `${Math.ceil(sizeBytes / 1e3)} kB` : `${(sizeBytes / 1e6).toFixed(1)} MB`;
}

function Recent({ collection, jobs }: { collection: CollectionView; jobs: readonly JobView[] }): Child {
  return (
    <Card title="Recent files" hint="They are kept for a week.">
      <Table
        caption="Recent exports"
        rows={jobs.filter(({ kind, state }) => ANY_EXPORT.test(kind) && state === "done")}
        empty="There are none."
        columns={[
          {
            head: "File",
            kind: "main",
            cell: (job) => <a href={downloadPath(collection, job)}>{fileOf(job).filename}</a>,
          },
          { head: "Made", cell: ({ createdAt }) => <Ago at={createdAt} /> },
          { head: "Size", kind: "number", cell: (job) => sizeOf(fileOf(job)) },
        ]}
      />
    </Card>
  );
}

async function exportScreen(c: Ctx): Promise<Response> {
  const [collection, jobs] = await Promise.all([
    collectionOf(c),
    c.var.call("listJobs", { id: idOf(c), limit: RECENT_JOBS }),
  ]);
  const search = linkSearchOf(c);
  const chosen =
    Object.values(search).some(Boolean) &&
    (await c.var.call("listResources", { id: collection.id, ...search, limit: 1 }));
  const path = collectionPath(collection, "/export");
  return showCollection(
    c,
    collection,
    "Export",
    <>
      {chosen && (
        <Callout>
          Only the {counted(chosen.total, "link")} that you searched for will be exported. <a href={path}>Export all</a>
        </Callout>
      )}
      <div class="thirds">
        {Object.entries(EXPORTS).map(([content, { title, hint, formats }]) => (
          <Card title={title} hint={hint}>
            <Form action={withQuery(path, search)} fields={{ content }} class="row">
              {Object.entries(formats)
                .filter(([format]) => format !== "mrc" || mayCurate(collection))
                .map(([format, label]) => (
                  <Button name="format" value={format} about={`file: ${title}`}>
                    {label}
                  </Button>
                ))}
            </Form>
          </Card>
        ))}
        {await EXPORT_CARDS.draw(c, collection)}
      </div>
      <div class="halves">
        {mayCurate(collection) && <RewriteForm collection={collection} />}
        <Recent collection={collection} jobs={jobs.items} />
      </div>
    </>,
  );
}

async function start(c: Ctx, form: Posted): Promise<Response> {
  const id = idOf(c);
  const what = { content: form.choice<keyof typeof EXPORTS>("content"), format: form.choice<"csv">("format") };
  const job = await c.var.call("startExport", { id, ...what, ...linkSearchOf(c) });
  return goTo(c, collectionPath({ id }, `/exports/${job.id}`));
}

function Ready({ collection, job }: { collection: CollectionView; job: JobView }): Child {
  const [file, losses] = [fileOf(job), describeLosses(job.result ?? {})];
  return (
    <Card title="Your file is ready" hint={`${file.filename}, ${counted(file.rows, "record")}, ${sizeOf(file)}`}>
      {losses && <Callout tone="warn">{losses}</Callout>}
      <div class="row">
        <a class="button primary" href={downloadPath(collection, job)}>
          Download
        </a>
        <a class="button" href={collectionPath(collection, "/export")}>
          Export something else
        </a>
      </div>
    </Card>
  );
}

async function jobScreen(c: Ctx): Promise<Response> {
  const { collection, job } = await jobOf(c, ANY_EXPORT);
  const content =
    job.state === "done" ? (
      <Ready collection={collection} job={job} />
    ) : (
      <JobProgress job={job} label="Making the file" />
    );
  return showCollection(c, collection, "Export", content);
}

/** The one redirect that may leave the console: to the address that our own store has just signed. */
async function download(c: Ctx): Promise<Response> {
  const { job } = await jobOf(c, ANY_EXPORT);
  return c.redirect((await c.var.call("getDownload", { id: job.id })).url);
}

export const exportRoutes = new Hono<ConsoleEnv>()
  .get("/collections/:id/export", exportScreen)
  .post("/collections/:id/export", submit(start, exportScreen))
  .get("/collections/:id/exports/:job", jobScreen)
  .get("/collections/:id/exports/:job/file", download);
