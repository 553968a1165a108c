// How the insight screens show numbers.
import type { Child } from "hono/jsx";
import { Badge } from "../../../console/ui/page.tsx";
import { isRelevant, isStray } from "../classifier/model.ts";

/** A measure that is missing is never shown as zero. */
export const figure = (value: number | undefined): string => value?.toFixed(2) ?? "Not measured";

export function Relevance({ score }: { score: number | null | undefined }): Child {
  if (typeof score !== "number") return <span class="hint">Not scored</span>;
  if (isRelevant(score)) return <Badge tone="good">On topic ({score.toFixed(2)})</Badge>;
  return (
    <Badge tone={isStray(score) ? "warn" : "plain"}>
      {isStray(score) ? "Off topic" : "On the fringe"} ({score.toFixed(2)})
    </Badge>
  );
}
