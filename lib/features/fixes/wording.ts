// What the command line and the console both say of a run.
import { counted, grouped } from "../../stats/figures.ts";
import type { Run } from "./journal.ts";
import type { Tally } from "./rows.ts";

export function summaryOf(tally: Tally, isUndo: boolean): string {
  const parts = [
    tally["would-fix"] && `${counted(tally["would-fix"], "citation")} would be mended`,
    tally.fixed && `${counted(tally.fixed, "citation")} mended`,
    tally["would-undo"] && `${counted(tally["would-undo"], "citation")} would be put back`,
    tally.undone && `${counted(tally.undone, "citation")} put back`,
    tally["by-hand"] && `${grouped(tally["by-hand"])} to mend by hand`,
    tally.skipped && `${grouped(tally.skipped)} skipped`,
    tally.failed && `${grouped(tally.failed)} failed`,
  ].filter(Boolean);
  if (parts.length > 0) return `${parts.join(", ")}.`;
  return isUndo ? "Nothing had to be put back." : "No source cites an address that has been replaced.";
}

export function stateOf({ endedAt, undo }: Pick<Run, "endedAt" | "undo">): string {
  if (!undo) return endedAt ? "Written" : "Not finished";
  if (!undo.endedAt) return "Undo not finished";
  return undo.left ? `Undone, but for ${grouped(undo.left)}` : "Undone";
}
