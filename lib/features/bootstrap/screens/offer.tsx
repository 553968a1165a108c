import type { Child } from "hono/jsx";
import { collectionPath } from "../../../console/collections/frame.tsx";
import { Card } from "../../../console/ui/page.tsx";

type Props = Readonly<{ collection: Readonly<{ id: string }> }>;

export const findPath = (collection: Props["collection"], rest = ""): string =>
  collectionPath(collection, `/suggestions/find${rest}`);

export function FindLinks({ collection }: Props): Child {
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
