import type { Iso } from "../ports/clock.ts";
import type { Resource } from "./records/resource.ts";

/** The earliest date on which anything is known to have cited the link. */
export const citedAtOf = ({ citations, citedAt }: Resource): Iso | undefined =>
  citations.flatMap((citation) => citation.citedAt ?? []).sort()[0] ?? citedAt;
