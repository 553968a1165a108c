// What came of a decision on many links, and the way to undo it.
import { Hono } from "hono";
import type { Child } from "hono/jsx";
import { type BatchResult, type BatchRow, batchJob } from "../../app/batches/run.ts";
import type { JobView } from "../../app/jobs/job.ts";
import { RefusalError } from "../../ports/errors.ts";
import { counted } from "../../stats/figures.ts";
import { ownPath } from "../accounts/gate.ts";
import { rowsOf } from "../collections/jobs.ts";
import { asked, type ConsoleEnv, type Ctx, idOf } from "../env.ts";
import { goTo, type Notice } from "../frame/notice.ts";
import { show } from "../frame/screen.tsx";
import { type Posted, submit } from "../frame/submit.ts";
import { withQuery } from "../frame/viewing.ts";
import { PostButton } from "../ui/form.tsx";
import { JobProgress } from "../ui/job.tsx";
import { Callout, Card, PageHeader, Pager } from "../ui/page.tsx";
import { Table } from "../ui/table.tsx";

/** `back` is the screen to return to. */
const undoOf = (batchId: string, back: string): NonNullable<Notice["undo"]> => ({
  action: `/batches/${batchId}/undo`,
  fields: { back },
});

export function UndoBatch({ batchId, back, about }: { batchId: string; back: string; about?: string }): Child {
  return (
    <PostButton {...undoOf(batchId, back)} about={about}>
      Undo
    </PostButton>
  );
}

/** Goes back with a notice if all went through at once, and otherwise on to the batch's progress and outcomes. */
export function afterBatch(c: Ctx, job: JobView & Readonly<{ warning?: string }>, back: string): Response {
  const result = job.result as BatchResult | undefined;
  if (!result || result.skipped > 0) return goTo(c, withQuery(`/batches/${job.id}`, { back }));
  return goTo(c, back, {
    text: `You ${result.did}. ${job.warning ?? ""}`.trim(),
    tone: job.warning ? "warn" : undefined,
    undo: result.undoable ? undoOf(result.batchId, back) : undefined,
  });
}

async function outcomesOf(c: Ctx, job: JobView, back: string): Promise<Child> {
  const { batchId, did, skipped, undoable } = job.result as BatchResult;
  const { items, cursor } = await rowsOf<BatchRow>(c, job, ({ outcome }) => outcome === "skipped");
  const who = job.by === c.var.actor.name ? "You" : job.by;
  return (
    <>
      <Callout tone={skipped > 0 ? "warn" : "good"} action={undoable && <UndoBatch batchId={batchId} back={back} />}>
        {who} {did}.{skipped > 0 && ` ${counted(skipped, "link")} stayed unchanged.`}
      </Callout>
      {skipped > 0 && (
        <Card title="What stayed unchanged">
          <Table
            caption="The links that stayed unchanged"
            rows={items}
            columns={[
              { head: "Link", kind: "main", cell: ({ url }) => <span class="address">{url ?? "A removed link"}</span> },
              { head: "Why", kind: "main", cell: ({ reason }) => reason },
            ]}
          />
          <Pager cursor={cursor} />
        </Card>
      )}
    </>
  );
}

async function screen(c: Ctx): Promise<Response> {
  const job = await c.var.call("getJob", { id: idOf(c) });
  if (job.kind !== batchJob.kind) throw new RefusalError("not-found", "There is no job with that id.");
  const back = ownPath(asked(c, "back") ?? "/");
  const onward = (
    <a class="button primary" href={back}>
      Back to the list
    </a>
  );
  const title = "A decision on many links";
  return show(
    c,
    { title },
    <>
      <PageHeader title={title} actions={onward} />
      {job.state === "done" ? (
        await outcomesOf(c, job, back)
      ) : (
        <JobProgress job={job} label="Working through the links" />
      )}
    </>,
  );
}

async function undo(c: Ctx, form: Posted): Promise<Response> {
  const back = form.optional("back") ?? "/";
  try {
    return afterBatch(c, await c.var.call("undoBatch", { id: idOf(c) }), back);
  } catch (error) {
    if (!(error instanceof RefusalError && error.kind === "conflict")) throw error;
    return goTo(c, back, { text: error.message, tone: "warn" });
  }
}

export const batchRoutes = new Hono<ConsoleEnv>().get("/batches/:id", screen).post("/batches/:id/undo", submit(undo));
