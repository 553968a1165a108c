// When a link began to live, and when it died.
import { CONDITIONS, type Problem } from "../../judge/terms.ts";
import { DAY_MS } from "../../ports/clock.ts";
import { collect } from "../../ports/many.ts";
import type { Table } from "../../ports/table.ts";
import type { LinkState } from "../../store/link-state.ts";
import { INCIDENT_PREFIX, type Incident, incidents } from "../../store/records/incident.ts";
import { linkPk } from "../../store/records/link.ts";
import { firstVisit, isHealthy } from "../discovery/index.ts";
import type { Life } from "./survival.ts";

const CONTENT_GONE: readonly Problem[] = ["topic-shift", "abnormal-content", "missing-phrase", "missing-anchor"];

/** A page that came back never died. One whose content only looks wrong died if a curator says so. */
function isFatal({ problem, closedAt, resolution, triage }: Incident): boolean {
  const abandoned = resolution === "replaced" || resolution === "stopped";
  if (CONTENT_GONE.includes(problem)) return abandoned || (!closedAt && triage?.action === "problem");
  return CONDITIONS.some((condition) => condition === problem) && (abandoned || !closedAt);
}

/** Undefined for a link that was never seen alive. A replaced link counts for its first address. */
export async function lifeOf(table: Table, { link, head }: LinkState): Promise<Life | undefined> {
  const born = await firstVisit(table, link.id, isHealthy);
  if (!born) return undefined;
  const all = await collect(incidents.all(table, { pk: linkPk(link.id), prefix: INCIDENT_PREFIX }));
  const [diedAt] = all
    .filter((incident) => isFatal(incident) && incident.since > born.time)
    .map(({ since }) => since)
    .sort();
  const days = (Date.parse(diedAt ?? head.lastVisitAt ?? born.time) - Date.parse(born.time)) / DAY_MS;
  return { days: Math.max(0, days), died: diedAt !== undefined };
}
