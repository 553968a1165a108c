// What the inbox and the overview say of a first check: how far it has got, and what it has found.
import type { Child } from "hono/jsx";
import type { CollectionView } from "../../app/collections.ts";
import type { IncidentView } from "../../app/incidents.ts";
import { counted, grouped } from "../../stats/figures.ts";
import { collectionPath, mayCurate } from "../collections/frame.tsx";
import { withQuery } from "../frame/viewing.ts";
import { Named } from "../ui/address.tsx";
import { Badge, Callout, Card } from "../ui/page.tsx";
import { Table } from "../ui/table.tsx";
import { ProblemBadge } from "../ui/terms.tsx";

export function Unconfirmed({ incident }: { incident: IncidentView }): Child {
  return incident.unconfirmed && incident.state !== "confirmed" && <Badge>Awaiting confirmation</Badge>;
}

/** How many links of these collections are still to have their first visit. */
export const waitingIn = (collections: readonly CollectionView[]): number =>
  collections.reduce((sum, { paused, totals }) => sum + (paused ? 0 : totals.waiting), 0);

export function MovesCallout({ collection, isNamed }: { collection: CollectionView; isNamed?: boolean }): Child {
  const { moves, name } = collection;
  const review = (
    <a class="button" href={collectionPath(collection, "/moves")}>
      {mayCurate(collection) ? "Review and accept" : "See them"}
      {isNamed && <span class="unseen"> in {name}</span>}
    </a>
  );
  return (
    moves > 0 && (
      <Callout action={review}>
        {counted(moves, "page")} {isNamed && `in “${name}”`} {moves === 1 ? "has" : "have"} moved for good.
      </Callout>
    )
  );
}

/** `worst` are the first few of the collection's problems that await confirmation. */
export function FirstFindings({
  collection,
  worst,
}: {
  collection: CollectionView;
  worst: readonly IncidentView[];
}): Child {
  const { id, unconfirmed } = collection;
  if (worst.length === 0) return null;
  const within = (path: string): string => withQuery(path, { collection: id });
  const all = (
    <a class="button primary" href={within("/incidents")}>
      {unconfirmed > worst.length ? `See all ${grouped(unconfirmed)} in the inbox` : "Open its inbox"}
    </a>
  );
  return (
    <Card
      title={`The first check found ${counted(unconfirmed, "problem")}`}
      hint="Awaiting confirmation. No alert is sent until a later visit has confirmed one, but you can act now."
      actions={all}
    >
      <Table
        caption="What the first check found, worst first"
        rows={worst}
        columns={[
          { head: "Link", kind: "main", cell: (one) => <Named {...one} href={within(`/incidents/${one.id}`)} /> },
          { head: "Problem", cell: ({ problem }) => <ProblemBadge problem={problem} /> },
        ]}
      />
    </Card>
  );
}
