import type { VisitRow } from "../../pipeline/rows.ts";
import type { Columns } from "./rows.ts";

/** For `run`, `replay` and `backfill`. */
export const VISIT_COLUMNS: Columns<VisitRow> = [
  "url",
  "time",
  "status",
  "condition",
  "verdict",
  "alert",
  { name: "score", csvOnly: true },
  "reasons",
];
