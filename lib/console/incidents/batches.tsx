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
import { Button, Form, PostButton } from "../ui/form.tsx";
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

export const outcomesPath = (job: JobView, back: string): string => withQuery(`/batches/${job.id}`, { back });

/** Goes back with a notice if all went through at once, and otherwise on to the batch's progress and outcomes. */
export function afterBatch(c: Ctx, job: JobView & Readonly<{ warning?: string }>, back: string): Response {
  const result = job.result as BatchResult | undefined;
  if (!result || result.skipped > 0) return goTo(c, outcomesPath(job, back));
  return goTo(c, back, {
    text: `You ${result.did}. ${job.warning ?? ""}`.trim(),
    tone: job.warning ? "warn" : undefined,
    undo: result.undoable ? undoOf(result.batchId, back) : undefined,
  });
}

/** Offers the new addresses of a bulk move or a rewrite to the curator's other collections that hold the old ones. */
export async function offerBatchElsewhere(c: Ctx, batchId: string, back: string): Promise<Child> {
  const { items, isTooLarge } = await c.var.call("listBatchElsewhere", { id: batchId });
  if (isTooLarge) return <p class="hint">That is too many addresses to look for in your other collections.</p>;
  return (
    items.length > 0 && (
      <Card title="Your other collections have some of the old addresses too">
        <Form action={`/batches/${batchId}/elsewhere`} fields={{ back }} class="stack">
          {items.map(({ collectionId, collection, links }) => (
            <label class="tick">
              <input type="checkbox" name="ids" value={collectionId} checked />{" "}
              <span>
                <bdi>{collection}</bdi>: {counted(links, "link")}
              </span>
            </label>
          ))}
          <div class="row">
            <Button look="primary">Mend them there too</Button>
          </div>
        </Form>
      </Card>
    )
  );
}

async function outcomesOf(c: Ctx, job: JobView, back: string): Promise<Child> {
  const { batchId, did, skipped, undoable } = job.result as BatchResult;
  const { items, cursor } = await rowsOf<BatchRow>(c, job, ({ outcome }) => outcome === "skipped");
  const isOwn = job.by === c.var.actor.name;
  const who = isOwn ? "You" : job.by;
  return (
    <>
      <Callout tone={skipped > 0 ? "warn" : "good"} action={undoable && <UndoBatch batchId={batchId} back={back} />}>
        {who} {did}.{skipped > 0 && ` ${counted(skipped, "link")} stayed unchanged.`}
      </Callout>
      {isOwn && undoable && (await offerBatchElsewhere(c, batchId, back))}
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

const starting = (start: (c: Ctx, form: Posted) => Promise<JobView>): ReturnType<typeof submit> =>
  submit(async (c, form) => {
    const back = form.optional("back") ?? "/";
    try {
      return afterBatch(c, await start(c, form), back);
    } catch (error) {
      if (!(error instanceof RefusalError && error.kind === "conflict")) throw error;
      return goTo(c, back, { text: error.message, tone: "warn" });
    }
  });

const undo = starting((c) => c.var.call("undoBatch", { id: idOf(c) }));
const repeat = starting((c, form) => c.var.call("repeatBatchElsewhere", { id: idOf(c), collectionIds: form.picked() }));

export const batchRoutes = new Hono<ConsoleEnv>()
  .get("/batches/:id", screen)
  .post("/batches/:id/undo", undo)
  .post("/batches/:id/elsewhere", repeat);
