// How screens show measures and scores.
import type { Child } from "hono/jsx";
import { isRelevant, isStray } from "../../judge/relevance.ts";
import { Badge } from "./page.tsx";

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
