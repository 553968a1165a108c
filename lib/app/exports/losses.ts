import { counted } from "../../stats/figures.ts";

/** How many stored copies an export could not read, and the first of them. Both are absent from a whole export. */
export type Losses = Readonly<{ lost?: number; lostExamples?: readonly string[] }>;

export function describeLosses({ lost, lostExamples = [] }: Losses): string | undefined {
  if (!lost) return undefined;
  const rest = lost > lostExamples.length ? `, and ${lost - lostExamples.length} more` : "";
  return `The file lacks ${counted(lost, "snapshot")}, damaged or missing in the store: ${lostExamples.join(", ")}${rest}.`;
}
