// The pages that have moved for good, ready to be accepted together.
import { Hono } from "hono";
import type { BatchResult } from "../../app/batches/run.ts";
import { counted, grouped } from "../../stats/figures.ts";
import { asked, type ConsoleEnv, type Ctx, idOf } from "../env.ts";
import { goTo } from "../frame/notice.ts";
import { type Posted, submit } from "../frame/submit.ts";
import { afterBatch, outcomesPath } from "../incidents/batches.tsx";
import { linkPath } from "../link/frame.tsx";
import { Named, nameOf, Outside } from "../ui/address.tsx";
import { Button, Form, PostButton } from "../ui/form.tsx";
import { Card, Empty, Pager } from "../ui/page.tsx";
import { BulkBar, Table } from "../ui/table.tsx";
import { collectionOf, collectionPath, mayCurate, showCollection } from "./frame.tsx";

const PER_PAGE = 50;

async function moves(c: Ctx): Promise<Response> {
  const [collection, { items, cursor, total }] = await Promise.all([
    collectionOf(c),
    c.var.call("listMoves", { id: idOf(c), limit: PER_PAGE, cursor: asked(c, "cursor") }),
  ]);
  const [curates, action] = [mayCurate(collection), collectionPath(collection, "/moves")];
  if (total === 0) {
    const none = (
      <Empty title="No page has moved">A link comes here when it redirects for good to a healthy page.</Empty>
    );
    return showCollection(c, collection, "Moved", none);
  }
  const acceptAll = curates && (
    <PostButton action={action} fields={{ all: String(total) }} look="primary">
      {total === 1 ? "Accept it" : `Accept all ${grouped(total)}`}
    </PostButton>
  );
  return showCollection(
    c,
    collection,
    "Moved",
    <>
      <Card
        title={`${counted(total, "page")} ${total === 1 ? "has" : "have"} moved for good`}
        hint="Each redirects to a healthy page, but redirects are often dropped in time. Accepting can be undone."
        actions={acceptAll}
      >
        <Form action={action} class="stack">
          <Table
            caption="Old and new addresses"
            rows={items}
            pick={curates ? (move) => ({ value: move.id, label: nameOf(move) }) : undefined}
            columns={[
              { head: "Link", kind: "main", cell: (move) => <Named {...move} href={linkPath(move)} /> },
              { head: "Has moved to", cell: ({ movedTo }) => <Outside url={movedTo} /> },
            ]}
          />
          {curates && (
            <BulkBar>
              <Button>Accept the new addresses</Button>
            </BulkBar>
          )}
        </Form>
      </Card>
      <Pager cursor={cursor} />
    </>,
  );
}

async function accept(c: Ctx, form: Posted): Promise<Response> {
  const [id, total] = [idOf(c), form.number("all")];
  const job = await c.var.call("acceptMoves", {
    id,
    ...(total === undefined ? { ids: form.picked() } : { all: true, total }),
  });
  const back = form.optional("back") ?? collectionPath({ id }, "/moves");
  const { batchId } = (job.result ?? {}) as Partial<BatchResult>;
  const isOffered = batchId && (await c.var.call("listBatchElsewhere", { id: batchId })).items.length > 0;
  return isOffered ? goTo(c, outcomesPath(job, back)) : afterBatch(c, job, back);
}

export const moveRoutes = new Hono<ConsoleEnv>()
  .get("/collections/:id/moves", moves)
  .post("/collections/:id/moves", submit(accept, moves));
