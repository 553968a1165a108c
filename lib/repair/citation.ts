import type { Resource } from "../monitor/records/resource.ts";
import type { Iso } from "../ports/clock.ts";

/** The earliest date on which anything is known to have cited the link. */
export const citedAtOf = ({ citations, citedAt }: Resource): Iso | undefined =>
  citations.flatMap((citation) => citation.citedAt ?? []).sort()[0] ?? citedAt;
