// An inbox with no rows. It says that nothing needs the curator only when that is known.
import type { Child } from "hono/jsx";
import type { CollectionView } from "../../app/collections.ts";
import { counted, grouped } from "../../stats/figures.ts";
import { collectionPath } from "../collections/frame.tsx";
import type { Ctx } from "../env.ts";
import { withQuery } from "../frame/viewing.ts";
import { Empty, Live } from "../ui/page.tsx";
import { filtersOf } from "./filters.ts";
import { waitingIn } from "./first-check.tsx";

const NONE: Readonly<Record<string, string>> = {
  confirmed: "No real problem is waiting to be mended",
  snoozed: "Nothing is snoozed",
};

/** `collections` are those that the inbox is showing. */
export function Nothing({ c, collections }: { c: Ctx; collections: readonly CollectionView[] }): Child {
  const { state, collection: _, ...narrowing } = filtersOf(c);
  if (Object.values(narrowing).some(Boolean)) {
    const all = (
      <a class="button" href={withQuery("/incidents", { state })}>
        Clear the filters
      </a>
    );
    return <Empty title="No incident matches" action={all} />;
  }
  const sum = (count: (collection: CollectionView) => number): number =>
    collections.reduce((total, collection) => total + count(collection), 0);
  const [suspect, problems] = [sum(({ totals }) => totals.suspect), sum(({ totals }) => totals.problem)];
  const isChecking = waitingIn(collections) > 0;
  const isAllWell = suspect + problems + sum(({ moves }) => moves) === 0;
  const ifWell = isChecking ? "No problem found so far" : "Nothing needs you";
  const [only] = collections.length === 1 ? collections : [];
  const onward = (
    <>
      {only && suspect > 0 && (
        <a class="button" href={withQuery(collectionPath(only, "/links"), { health: "suspect" })}>
          See what awaits confirmation
        </a>
      )}
      <a class="button" href={only ? collectionPath(only) : "/collections"}>
        {only ? "See the collection" : "See the collections"}
      </a>
    </>
  );
  return (
    <Live id="nothing" active={isChecking}>
      <Empty title={NONE[state ?? ""] ?? (isAllWell ? ifWell : "Nothing new to decide")} action={onward}>
        Healthy links: {grouped(sum(({ totals }) => totals.healthy))} of {grouped(sum(({ links }) => links))}.{" "}
        {problems > 0 && `Problems that are not mended yet: ${grouped(problems)}. `}
        {suspect > 0 && `The last visit to ${counted(suspect, "link")} found a fault that awaits confirmation.`}
      </Empty>
    </Live>
  );
}
