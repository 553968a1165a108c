// The screen of a preview, a fix or an undo.
import type { Child } from "hono/jsx";
import type { CollectionView } from "../../../app/collections.ts";
import type { JobView } from "../../../app/jobs/job.ts";
import { isUnderWay } from "../../../app/jobs/record.ts";
import { collectionOf, collectionPath, requireCurator, showCollection } from "../../../console/collections/frame.tsx";
import { rowsOf } from "../../../console/collections/jobs.ts";
import type { Ctx } from "../../../console/env.ts";
import { Outside } from "../../../console/ui/address.tsx";
import { Copyable } from "../../../console/ui/copy.tsx";
import { PostButton } from "../../../console/ui/form.tsx";
import { JobProgress } from "../../../console/ui/job.tsx";
import { Badge, Card, Pager, type Tone } from "../../../console/ui/page.tsx";
import { Table } from "../../../console/ui/table.tsx";
import { RefusalError } from "../../../ports/errors.ts";
import { counted } from "../../../stats/figures.ts";
import { type FixResult, fixJob, undoFixJob } from "../operations/jobs.ts";
import type { FixRow, Outcome } from "../rows.ts";
import { summaryOf } from "../wording.ts";
import { ConnectCard } from "./connections.tsx";

const BADGES: Readonly<Record<Outcome, readonly [label: string, tone: Tone]>> = {
  "would-fix": ["Will be mended", "info"],
  fixed: ["Mended", "good"],
  "would-undo": ["Will be put back", "info"],
  undone: ["Put back", "good"],
  skipped: ["Skipped", "warn"],
  "by-hand": ["By hand", "plain"],
  failed: ["Failed", "bad"],
};

export const PreviewButton = ({
  collection,
  again,
}: Readonly<{ collection: CollectionView; again?: boolean }>): Child => (
  <PostButton action={collectionPath(collection, "/fixes")} look={again ? undefined : "primary"}>
    {again ? "Preview again" : "Preview the fixes"}
  </PostButton>
);

export const UndoButton = ({ collection, run }: Readonly<{ collection: CollectionView; run: number }>): Child => (
  <PostButton action={collectionPath(collection, "/fixes/undo")} fields={{ run: String(run) }} about={`run ${run}`}>
    Undo
  </PostButton>
);

function Citer({ citedBy, citingUrl, recordId, source, editUrl, outcome }: FixRow): Child {
  const name = citedBy ?? recordId ?? citingUrl ?? source;
  return (
    <div class="named">
      {citingUrl ? <Outside url={citingUrl}>{name}</Outside> : <span dir="auto">{name}</span>}
      <span class="hint">{source}</span>
      {editUrl && outcome === "by-hand" && <Outside url={editUrl}>Edit the page</Outside>}
    </div>
  );
}

function Change({ oldUrl, newUrl, excerpt, outcome }: FixRow): Child {
  const { lead = "", rest = "", before = oldUrl, after = newUrl, times = 1 } = excerpt ?? {};
  const [was, is] = outcome.endsWith("undo") || outcome === "undone" ? [after, before] : [before, after];
  return (
    <>
      <dl class="markup">
        <dt>Before</dt>
        <dd>
          <code>
            {lead}
            <del>{was}</del>
            {rest}
          </code>
        </dd>
        <dt>After</dt>
        <dd>
          {outcome === "by-hand" ? (
            <Copyable text={newUrl} about="the new address" />
          ) : (
            <code>
              {lead}
              <ins>{is}</ins>
              {rest}
            </code>
          )}
        </dd>
      </dl>
      {times > 1 && <p class="hint">The same change is made in {counted(times - 1, "more place")} on the page.</p>}
    </>
  );
}

function Fate({ outcome, reason }: FixRow): Child {
  const [label, tone] = BADGES[outcome];
  return (
    <>
      <Badge tone={tone}>{label}</Badge>
      {reason && <p class="hint">{reason}</p>}
    </>
  );
}

function Summary({ collection, job }: Readonly<{ collection: CollectionView; job: JobView }>): Child {
  const result = job.result as FixResult;
  const [isUndo, isPreview] = [job.kind === undoFixJob.kind, result.parts !== undefined];
  const toWrite = result["would-fix"];
  const hint = isPreview
    ? "Nothing has been written yet."
    : result.scans.length > 0 && "The citations' states follow as soon as the sources have been read again.";
  return (
    <Card title={summaryOf(result, isUndo).replace(/\.$/, "")} hint={hint}>
      {Boolean(result.leftOut) && (
        <p>There was no room for {counted(result.leftOut ?? 0, "more citation")}. The next run takes those.</p>
      )}
      <div class="row">
        {toWrite > 0 && (
          <PostButton action={collectionPath(collection, "/fixes")} fields={{ preview: job.id }} look="primary">
            Mend {counted(toWrite, "citation")}
          </PostButton>
        )}
        {!isUndo && result.run !== undefined && <UndoButton collection={collection} run={result.run} />}
        {!isUndo && result.skipped + result.failed > 0 && <PreviewButton collection={collection} again />}
        <a class="button" href={collectionPath(collection, "/fixes")}>
          All runs and connections
        </a>
      </div>
    </Card>
  );
}

export async function runScreen(c: Ctx): Promise<Response> {
  const collection = await collectionOf(c);
  requireCurator(collection);
  const job = await c.var.call("getJob", { id: c.req.param("job") ?? "" });
  if (![fixJob.kind, undoFixJob.kind].includes(job.kind) || job.collectionId !== collection.id)
    throw new RefusalError("not-found", "There is no job with that id.");
  const progress = <JobProgress job={job} label="Going through the citing pages" />;
  if (isUnderWay(job)) return showCollection(c, collection, "Fixes", progress);
  const { items, cursor } = await rowsOf<FixRow>(c, job, () => true);
  const { unconnected = [] } = (job.result ?? {}) as Partial<FixResult>;
  const connections = unconnected.length > 0 ? (await c.var.call("listConnections", { id: collection.id })).items : [];
  const toConnect = connections.filter(({ source, connectedAt }) => !connectedAt && unconnected.includes(source));
  return showCollection(
    c,
    collection,
    "Fixes",
    <>
      {toConnect.map((connection) => (
        <ConnectCard collection={collection} connection={connection} />
      ))}
      {job.state === "done" ? <Summary collection={collection} job={job} /> : progress}
      {items.length > 0 && (
        <Card title="The citations">
          <Table
            caption="Citations and what becomes of them"
            rows={items}
            columns={[
              { head: "Cited by", cell: Citer },
              { head: "Change", kind: "main", cell: Change },
              { head: "Outcome", cell: Fate },
            ]}
          />
          <Pager cursor={cursor} />
        </Card>
      )}
    </>,
  );
}
