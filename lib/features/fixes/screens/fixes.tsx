// The Fixes page, and the forms that it and a run's screen post.
import { Hono } from "hono";
import type { Child } from "hono/jsx";
import type { CollectionView } from "../../../app/collections.ts";
import type { JobView } from "../../../app/jobs/job.ts";
import { collectionOf, collectionPath, requireCurator, showCollection } from "../../../console/collections/frame.tsx";
import { asked, type ConsoleEnv, type Ctx, idOf } from "../../../console/env.ts";
import { goTo } from "../../../console/frame/notice.ts";
import { type Posted, submit } from "../../../console/frame/submit.ts";
import { useViewing } from "../../../console/frame/viewing.ts";
import { Card, Pager } from "../../../console/ui/page.tsx";
import { Table } from "../../../console/ui/table.tsx";
import { Moment } from "../../../console/ui/time.tsx";
import { SCRATCH_DAYS } from "../../../ports/blobs.ts";
import { DAY_MS } from "../../../ports/clock.ts";
import { KEPT_DAYS } from "../journal.ts";
import type { RunView } from "../operations/fixing.ts";
import { stateOf } from "../wording.ts";
import { Connections } from "./connections.tsx";
import { PreviewButton, runScreen, UndoButton } from "./run.tsx";

const jobPath = (collection: Readonly<{ id: string }>, id: string): string =>
  collectionPath(collection, `/fixes/${id}`);

function History({ collection, runs }: Readonly<{ collection: CollectionView; runs: readonly RunView[] }>): Child {
  const { nowMs } = useViewing();
  function stateLink(run: RunView): Child {
    const { jobId, startedAt } = run.undo ?? run;
    const hasRows = nowMs - Date.parse(startedAt) < SCRATCH_DAYS * DAY_MS;
    return hasRows ? <a href={jobPath(collection, jobId)}>{stateOf(run)}</a> : stateOf(run);
  }
  const undo = ({ number, undo }: RunView): Child =>
    undo?.left !== 0 && <UndoButton collection={collection} run={number} />;
  return (
    <Table
      caption="Runs"
      rows={runs}
      empty="Nothing has been written yet."
      columns={[
        {
          head: "Run",
          kind: "main",
          cell: ({ number, startedAt, by }) => (
            <>
              Run {number}, <Moment at={startedAt} />, by {by}
            </>
          ),
        },
        { head: "Mended", kind: "number", cell: ({ fixed }) => fixed },
        { head: "State", cell: stateLink },
        { head: "Actions", kind: "actions", cell: undo },
      ]}
    />
  );
}

async function fixesScreen(c: Ctx): Promise<Response> {
  const collection = await collectionOf(c);
  requireCurator(collection);
  const { id } = collection;
  const [connections, runs] = await Promise.all([
    c.var.call("listConnections", { id }),
    c.var.call("listFixes", { id, limit: 20, cursor: asked(c, "cursor") }),
  ]);
  return showCollection(
    c,
    collection,
    "Fixes",
    <>
      <Card title="Mend the pages that cite old addresses" actions={<PreviewButton collection={collection} />}>
        <p>
          Once you have given a link a new address, linkdrift can write it into the pages that cite the old one. You see
          each change first, nothing else on a page is touched, and you can undo it.
        </p>
      </Card>
      <Connections collection={collection} connections={connections.items} opened={c.req.param("source")} />
      <Card title="Runs" hint={`A run can be undone for ${KEPT_DAYS} days.`}>
        <History collection={collection} runs={runs.items} />
        <Pager cursor={runs.cursor} />
      </Card>
    </>,
  );
}

const follow = (c: Ctx, job: JobView, said?: string): Response => goTo(c, jobPath({ id: idOf(c) }, job.id), said);

async function start(c: Ctx, form: Posted): Promise<Response> {
  const preview = form.optional("preview");
  return follow(c, await c.var.call("startFix", { id: idOf(c), preview, dryRun: preview === undefined }));
}

const undo = async (c: Ctx, form: Posted): Promise<Response> =>
  follow(c, await c.var.call("undoFix", { id: idOf(c), run: form.number("run") }));

async function connect(c: Ctx, form: Posted): Promise<Response> {
  const [id, source = ""] = [idOf(c), c.req.param("source")];
  const given = { url: form.optional("url"), user: form.text("user"), password: form.text("password") };
  const { name } = await c.var.call("connectSource", { id, source, ...given });
  const said = `Connected to ${name}.`;
  if (form.text("next") !== "scan") return follow(c, await c.var.call("startFix", { id, dryRun: true }), said);
  await c.var.call("rescanSource", { id, source });
  return goTo(c, collectionPath({ id }, `/sources/${encodeURIComponent(source)}`), said);
}

async function disconnect(c: Ctx): Promise<Response> {
  const id = idOf(c);
  await c.var.call("disconnectSource", { id, source: c.req.param("source") ?? "" });
  return goTo(c, collectionPath({ id }, "/fixes"), "The credential is forgotten. Revoke it in the system itself too.");
}

export const fixRoutes = new Hono<ConsoleEnv>()
  .get("/collections/:id/fixes", fixesScreen)
  .post("/collections/:id/fixes", submit(start, fixesScreen))
  .post("/collections/:id/fixes/undo", submit(undo, fixesScreen))
  .post("/collections/:id/fixes/connections/:source", submit(connect, fixesScreen))
  .post("/collections/:id/fixes/connections/:source/remove", submit(disconnect))
  .get("/collections/:id/fixes/:job", runScreen);
