// Who did what in a collection, and the incidents that are over.
import { Hono } from "hono";
import type { Child } from "hono/jsx";
import type { CollectionView } from "../../app/collections.ts";
import { shorten } from "../../page/text.ts";
import { asked, type ConsoleEnv, type Ctx, idOf } from "../env.ts";
import { UndoBatch } from "../incidents/batches.tsx";
import { RESOLUTION_WORDS } from "../incidents/decisions.tsx";
import { Named } from "../ui/address.tsx";
import { Card, Pager } from "../ui/page.tsx";
import { Table } from "../ui/table.tsx";
import { ProblemBadge } from "../ui/terms.tsx";
import { Ago, withLocalTimes } from "../ui/time.tsx";
import { collectionOf, collectionPath, mayCurate, showCollection } from "./frame.tsx";

const PER_PAGE = 50;
const MOST_DEED_CHARS = 400;

const pageAsked = (c: Ctx) => ({ id: idOf(c), limit: PER_PAGE, cursor: asked(c, "cursor") });

function Other({ collection, to, children }: { collection: CollectionView; to: string; children: Child }): Child {
  return (
    <a class="button" href={collectionPath(collection, to)}>
      {children}
    </a>
  );
}

async function activity(c: Ctx): Promise<Response> {
  const [collection, { items, cursor }] = await Promise.all([
    collectionOf(c),
    c.var.call("listActivity", pageAsked(c)),
  ]);
  const other = (
    <Other collection={collection} to="/closed">
      Closed incidents
    </Other>
  );
  return showCollection(
    c,
    collection,
    "Activity",
    <Card title="Who did what" actions={other}>
      <Table
        caption="Who did what, latest first"
        rows={items}
        empty="Nothing yet."
        columns={[
          {
            head: "What",
            kind: "main",
            cell: ({ did }) => shorten(withLocalTimes(did.charAt(0).toUpperCase() + did.slice(1)), MOST_DEED_CHARS),
          },
          { head: "Who", cell: ({ by }) => by },
          { head: "When", cell: ({ at }) => <Ago at={at} /> },
          {
            head: "More",
            kind: "actions",
            cell: ({ incidentId, batchId, did }) => (
              <div class="row">
                {incidentId && <a href={`/incidents/${incidentId}`}>Incident</a>}
                {batchId && mayCurate(collection) && (
                  <UndoBatch
                    batchId={batchId}
                    back={collectionPath(collection, "/activity")}
                    about={shorten(did, MOST_DEED_CHARS)}
                  />
                )}
              </div>
            ),
          },
        ]}
      />
      <Pager cursor={cursor} />
    </Card>,
  );
}

async function closed(c: Ctx): Promise<Response> {
  const [collection, { items, cursor }] = await Promise.all([
    collectionOf(c),
    c.var.call("listClosedIncidents", pageAsked(c)),
  ]);
  const other = (
    <Other collection={collection} to="/activity">
      Who did what
    </Other>
  );
  return showCollection(
    c,
    collection,
    "Activity",
    <Card title="Closed incidents" hint="Open one to undo a curator's decision." actions={other}>
      <Table
        caption="Closed incidents, latest first"
        rows={items}
        empty="None has been closed yet."
        columns={[
          {
            head: "Link",
            kind: "main",
            cell: ({ id, title, url }) => <Named href={`/incidents/${id}`} title={title} url={url} />,
          },
          { head: "Problem", cell: ({ problem }) => <ProblemBadge problem={problem} /> },
          { head: "Outcome", cell: ({ resolution }) => resolution && RESOLUTION_WORDS[resolution] },
          { head: "Closed", cell: ({ closedAt }) => closedAt && <Ago at={closedAt} /> },
        ]}
      />
      <Pager cursor={cursor} />
    </Card>,
  );
}

export const activityRoutes = new Hono<ConsoleEnv>()
  .get("/collections/:id/activity", activity)
  .get("/collections/:id/closed", closed);
