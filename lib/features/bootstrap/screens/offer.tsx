import type { Child } from "hono/jsx";
import type { CollectionView } from "../../../app/collections.ts";
import { collectionPath } from "../../../console/collections/frame.tsx";
import type { Ctx } from "../../../console/env.ts";
import { Card } from "../../../console/ui/page.tsx";

export const findPath = (collection: Readonly<{ id: string }>, rest = ""): string =>
  collectionPath(collection, `/suggestions/find${rest}`);

export function findLinksCard(_: Ctx, collection: CollectionView): Child {
  return (
    <Card title="From elsewhere" hint="What a Wikipedia article cites, a web search finds, or people have posted.">
      <div>
        <a class="button" href={findPath(collection)}>
          Find links
        </a>
      </div>
    </Card>
  );
}

export const findLinksButton = (_: Ctx, collection: CollectionView): Child => (
  <a class="button" href={findPath(collection)}>
    Start from an article or a search
  </a>
);
