// Tells of collections whose index is being rebuilt, and so cannot be listed for a while.
import type { Child } from "hono/jsx";
import { percent } from "../../stats/figures.ts";
import type { IndexingProgress } from "../../store/catalogue/unready.ts";
import { Callout } from "../ui/page.tsx";

export const rebuildingWords = ({ share }: IndexingProgress): string =>
  share === undefined ? "Being indexed" : `Being rebuilt, about ${percent(share)} done`;

export function LeftOut({
  collections = [],
}: {
  collections?: readonly (IndexingProgress & { name: string })[];
}): Child {
  return collections.map((collection) => (
    <Callout tone="warn">
      <strong>The incidents of “{collection.name}” are not listed yet.</strong> Its index is{" "}
      {rebuildingWords(collection).toLowerCase()}. Nothing is lost, and its visits and alerts go on.
    </Callout>
  ));
}
