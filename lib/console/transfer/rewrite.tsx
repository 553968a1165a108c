// New addresses for many links at once, by a pattern, with a preview first.
import { Hono } from "hono";
import type { Child } from "hono/jsx";
import type { CollectionView } from "../../app/collections.ts";
import type { RewriteRow } from "../../app/exports/rewrite-plan.ts";
import { rewriteJob } from "../../app/exports/rewriting.ts";
import type { JobView } from "../../app/jobs/job.ts";
import { counted } from "../../stats/figures.ts";
import { collectionOf, collectionPath, requireCurator, showCollection } from "../collections/frame.tsx";
import { jobOf, rowsOf } from "../collections/jobs.ts";
import { asked, type ConsoleEnv, type Ctx, idOf } from "../env.ts";
import { goTo } from "../frame/notice.ts";
import { type Posted, submit } from "../frame/submit.ts";
import { withQuery } from "../frame/viewing.ts";
import { offerBatchElsewhere, UndoBatch } from "../incidents/batches.tsx";
import { Button, Checkbox, Field, Form, PostButton } from "../ui/form.tsx";
import { JobProgress } from "../ui/job.tsx";
import { Card, Pager } from "../ui/page.tsx";
import { Table } from "../ui/table.tsx";

/** As a form or a query holds it. A preview's address carries its pattern, and that of a real rewrite does not. */
type Pattern = Readonly<Record<"find" | "replace" | "regex", string | undefined>>;
type Props = Readonly<{ collection: CollectionView; pattern?: Pattern }>;

const patternAsked = (c: Ctx): Pattern => ({
  find: asked(c, "find"),
  replace: asked(c, "replace"),
  regex: asked(c, "regex"),
});

export function RewriteForm({ collection, pattern }: Props): Child {
  return (
    <Card
      title="Rewrite many addresses"
      hint="For when a site, a vendor or your proxy has moved. You see a preview first."
    >
      <Form action={collectionPath(collection, "/rewrites")}>
        <Field
          name="find"
          label="Find"
          value={pattern?.find}
          required
          hint="Such as old.example.org/docs/*. A * stands for anything."
        />
        <Field name="replace" label="Replace with" value={pattern?.replace} hint="Such as new.example.org/*" />
        <Checkbox
          name="regex"
          label="It is a regular expression"
          hint="Its groups are $1 to $9."
          checked={Boolean(pattern?.regex)}
        />
        <Button>Preview the rewrite</Button>
      </Form>
    </Card>
  );
}

function Outcome({ collection, pattern, job }: Props & Readonly<{ job: JobView }>): Child {
  const { rewritten, skipped, batchId } = job.result as Readonly<{
    rewritten: number;
    skipped: number;
    batchId?: string;
  }>;
  const links = counted(rewritten, "link");
  if (!pattern?.find) {
    return (
      <Card
        title={`You gave ${links} a new address`}
        hint={skipped > 0 && `${counted(skipped, "link")} stayed unchanged, for the reasons below.`}
        actions={
          batchId && rewritten > 0 && <UndoBatch batchId={batchId} back={collectionPath(collection, "/activity")} />
        }
      >
        <PostButton
          action={collectionPath(collection, "/export")}
          fields={{ content: "changes", format: "xlsx" }}
          look="primary"
        >
          Export the changes
        </PostButton>
      </Card>
    );
  }
  return (
    <div class="halves">
      <Card
        title={`${links} would get a new address`}
        hint="Nothing has been changed yet. Each new address is looked at before it is taken, and a broken one is left out."
      >
        <p>
          <code>{pattern.find}</code> becomes {pattern.replace ? <code>{pattern.replace}</code> : "nothing"}.
        </p>
        {rewritten + skipped > 0 && (
          <Form id="confirm" action={collectionPath(collection, "/rewrites")} fields={{ ...pattern, preview: job.id }}>
            <Checkbox name="force" label="Force" hint="Take the new addresses without looking at them." />
            <Button look="primary">{rewritten > 0 ? `Rewrite ${links}` : "Try the rewrite"}</Button>
          </Form>
        )}
      </Card>
      <RewriteForm collection={collection} pattern={pattern} />
    </div>
  );
}

async function jobScreen(c: Ctx): Promise<Response> {
  const { collection, job } = await jobOf(c, rewriteJob.kind);
  requireCurator(collection);
  if (job.state !== "done")
    return showCollection(c, collection, "Export", <JobProgress job={job} label="Matching and checking addresses" />);
  const { items, cursor } = await rowsOf<RewriteRow>(c, job, () => true);
  const batchId = job.result?.batchId;
  const newAddressOf = ({ newUrl, reason, warning }: RewriteRow): Child => (
    <>
      <span class="address">{newUrl}</span>
      {reason && <p class="error">Left as it is. {reason}</p>}
      {warning && <p class="hint">{warning}</p>}
    </>
  );
  return showCollection(
    c,
    collection,
    "Export",
    <>
      <Outcome collection={collection} pattern={patternAsked(c)} job={job} />
      {typeof batchId === "string" && (await offerBatchElsewhere(c, batchId, collectionPath(collection, "/activity")))}
      <Card title="The addresses">
        <Table
          caption="Old and new addresses"
          rows={items}
          empty="No address matches the pattern."
          columns={[
            { head: "Old", kind: "main", cell: ({ url }) => <span class="address">{url}</span> },
            { head: "New", cell: newAddressOf },
          ]}
        />
        <Pager cursor={cursor} />
      </Card>
    </>,
  );
}

async function formScreen(c: Ctx): Promise<Response> {
  const collection = await collectionOf(c);
  requireCurator(collection);
  return showCollection(c, collection, "Export", <RewriteForm collection={collection} />);
}

async function start(c: Ctx, form: Posted): Promise<Response> {
  const id = idOf(c);
  const [find, replace, regex] = [form.text("find"), form.text("replace"), form.ticked("regex")];
  const preview = form.optional("preview");
  const dryRun = preview === undefined;
  const job = await c.var.call("rewriteResources", {
    id,
    find,
    replace,
    regex,
    dryRun,
    preview,
    force: form.ticked("force"),
  });
  const pattern = dryRun ? { find, replace, regex: regex ? "on" : undefined } : {};
  return goTo(c, withQuery(collectionPath({ id }, `/rewrites/${job.id}`), pattern));
}

export const rewriteRoutes = new Hono<ConsoleEnv>()
  .get("/collections/:id/rewrites", formScreen)
  .post("/collections/:id/rewrites", submit(start, formScreen))
  .get("/collections/:id/rewrites/:job", jobScreen);
