// Starting or extending a collection from an article, a search, social posts or a story.
import { Hono } from "hono";
import type { Child } from "hono/jsx";
import type { CollectionView } from "../../../app/collections.ts";
import type { JobView } from "../../../app/jobs/job.ts";
import { isUnderWay } from "../../../app/jobs/record.ts";
import type { InputOf, OutputOf } from "../../../app/registry.ts";
import { collectionOf, collectionPath, requireCurator, showCollection } from "../../../console/collections/frame.tsx";
import { jobOf } from "../../../console/collections/jobs.ts";
import { type ConsoleEnv, type Ctx, idOf } from "../../../console/env.ts";
import { goTo } from "../../../console/frame/notice.ts";
import { type Posted, submit } from "../../../console/frame/submit.ts";
import { allowUploads, uploadIn } from "../../../console/frame/uploads.ts";
import { Button, Field, Form, PostButton, Select } from "../../../console/ui/form.tsx";
import { JobProgress } from "../../../console/ui/job.tsx";
import { Callout, Card, Columns } from "../../../console/ui/page.tsx";
import { RefusalError } from "../../../ports/errors.ts";
import { type BootstrapResult, bootstrapJob, summaryOf } from "../operations/job.ts";
import { MOST_POSTS, USUAL_POSTS } from "../operations/operations.ts";
import type { SeedSource } from "../sources.ts";
import { findPath } from "./offer.tsx";

const SOURCES: Readonly<Record<SeedSource, Readonly<{ name: string; takes: string }>>> = {
  wikipedia: { name: "Wikipedia", takes: "An article's title, or its address in any language." },
  search: { name: "Web search", takes: "Words to search for." },
  reddit: { name: "Reddit", takes: "Words, r/community, or a thread's address. Comments are read too." },
  bluesky: { name: "Bluesky", takes: "Words, or a #hashtag." },
  mastodon: { name: "Mastodon", takes: "One #hashtag." },
  x: { name: "X", takes: "Words, or a #hashtag, from the last seven days. X bills for each post." },
};

type SourceAvailability = Omit<OutputOf<"listBootstrapSources">["items"][number], "source"> &
  Readonly<{ source: SeedSource }>;
type Props = Readonly<{ collection: CollectionView }>;

function QueryForm({ collection, sources }: Props & Readonly<{ sources: readonly SourceAvailability[] }>): Child {
  const options = sources.flatMap(({ source, available }) =>
    available ? [[source, SOURCES[source].name] as const] : [],
  );
  if (options.length === 0) return <Callout>No outside source is set up. You can still read a file.</Callout>;
  return (
    <Card title="Find links" hint="They become suggestions. Nothing joins the collection until a curator accepts it.">
      <Form action={findPath(collection)}>
        <Select name="source" label="Source" options={options} />
        <Field name="query" label="Article, words or hashtag" required maxlength={400} />
        <Field
          name="limit"
          label="Posts or results to read"
          type="number"
          value={USUAL_POSTS}
          min={1}
          max={MOST_POSTS}
          hint="An article is read whole."
        />
        <Button look="primary">Find links</Button>
      </Form>
    </Card>
  );
}

function FileForm({ collection }: Props): Child {
  const hint =
    "Up to 50 MB. An X archive holds private messages too, so unpack it and choose data/tweets.js if you can.";
  return (
    <Card
      title="Read a file"
      hint="A Storify story or a Twitter Moment, exported or archived, or an X account's archive."
    >
      <Form action={findPath(collection, "/file")} upload class="stack">
        <Field name="file" label="File" type="file" required hint={hint} />
        <div class="row">
          <Button>Read the file</Button>
          <span class="hint" role="status" data-upload={collectionPath(collection, "/import/upload")} />
        </div>
      </Form>
    </Card>
  );
}

function Guide({ sources }: Readonly<{ sources: readonly SourceAvailability[] }>): Child {
  return (
    <Card title="What each source takes">
      <ul class="list">
        {sources.map(({ source, needs }) => (
          <li>
            <div>{SOURCES[source].name}</div>
            <div class="hint">{needs ? `Not set up. An administrator can set ${needs}.` : SOURCES[source].takes}</div>
          </li>
        ))}
      </ul>
    </Card>
  );
}

function Outcome({ collection, job }: Props & Readonly<{ job: JobView }>): Child {
  if (job.state !== "done") return <JobProgress job={job} label="Looking for links" />;
  const result = job.result as BootstrapResult;
  const review = result.offered + result.merged > 0 && (
    <a class="button primary" href={collectionPath(collection, "/suggestions")}>
      Review the suggestions
    </a>
  );
  return (
    <Callout tone={result.problem || !review ? "warn" : "good"} action={review}>
      {summaryOf(result)}
    </Callout>
  );
}

async function showForms(c: Ctx, collection: CollectionView, job?: JobView): Promise<Response> {
  requireCurator(collection);
  const { items } = await c.var.call("listBootstrapSources", {});
  const sources = items.filter((item): item is SourceAvailability => item.source !== "file");
  await allowUploads(c, collection);
  const next =
    job && isUnderWay(job) ? (
      <div>
        <PostButton action={findPath(collection, `/${job.id}/stop`)}>Stop looking</PostButton>
      </div>
    ) : (
      <Columns aside={<Guide sources={sources} />}>
        <QueryForm collection={collection} sources={sources} />
        <FileForm collection={collection} />
      </Columns>
    );
  return showCollection(
    c,
    collection,
    "Suggestions",
    <>
      {job && <Outcome collection={collection} job={job} />}
      {next}
    </>,
  );
}

const findScreen = async (c: Ctx): Promise<Response> => showForms(c, await collectionOf(c));

async function jobScreen(c: Ctx): Promise<Response> {
  const { collection, job } = await jobOf(c, bootstrapJob.kind);
  return showForms(c, collection, job);
}

async function start(c: Ctx, asked: Omit<InputOf<"startBootstrap">, "id">): Promise<Response> {
  const job = await c.var.call("startBootstrap", { id: idOf(c), ...asked });
  return goTo(c, findPath({ id: idOf(c) }, `/${job.id}`));
}

const find = (c: Ctx, form: Posted): Promise<Response> =>
  start(c, { source: form.choice<SeedSource>("source"), query: form.text("query"), limit: form.number("limit") });

async function readFile(c: Ctx, form: Posted): Promise<Response> {
  const file = await uploadIn(c, form, idOf(c), "links");
  if (!file) throw new RefusalError("invalid", "Choose a file first.");
  return start(c, { source: "file", ...file });
}

async function stop(c: Ctx): Promise<Response> {
  const { collection, job } = await jobOf(c, bootstrapJob.kind);
  await c.var.call("cancelJob", { id: job.id });
  return goTo(c, collectionPath(collection, "/suggestions"), "You stopped looking. What was found is in the queue.");
}

export const bootstrapRoutes = new Hono<ConsoleEnv>()
  .get("/collections/:id/suggestions/find", findScreen)
  .post("/collections/:id/suggestions/find", submit(find, findScreen))
  .post("/collections/:id/suggestions/find/file", submit(readFile, findScreen))
  .get("/collections/:id/suggestions/find/:job", jobScreen)
  .post("/collections/:id/suggestions/find/:job/stop", submit(stop, jobScreen));
