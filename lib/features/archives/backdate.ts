// An incident that live visits opened may have begun years before, which only an archive's copies can show.

import { untilUncontested } from "../../ports/errors.ts";
import { fieldIs, type Table } from "../../ports/table.ts";
import { commit, loadLinkState, visitAt } from "../../store/link-state.ts";
import { INCIDENT_PREFIX, type Incident, incidents } from "../../store/records/incident.ts";
import { linkPk } from "../../store/records/link.ts";
import type { BadPeriod } from "./bad-periods.ts";

function earlierStart(
  incident: Incident,
  badPeriods: readonly BadPeriod[],
): Pick<Incident, "since" | "goodAt"> | undefined {
  const badPeriod = badPeriods.find(({ from, to }) => from < incident.since && incident.since <= to);
  return badPeriod && { since: badPeriod.from, goodAt: incident.goodAt ?? badPeriod.lastGood };
}

/** Moves the start of each of a link's incidents back to that of the spell which it is part of. */
export function backdateIncidents(table: Table, resourceId: string, badPeriods: readonly BadPeriod[]): Promise<void> {
  return untilUncontested(async () => {
    const linkState = await loadLinkState(table, resourceId);
    if (!linkState) return;
    for await (const incident of incidents.all(table, { pk: linkPk(resourceId), prefix: INCIDENT_PREFIX })) {
      const start = earlierStart(incident, badPeriods);
      if (!start) continue;
      if (incident.closedAt) {
        await table.update(incidents.key(incident), { set: start }, fieldIs("closedAt", incident.closedAt));
      } else {
        // The catalogue lists an open incident's start too, so it goes through the link's state.
        const visit = await visitAt(table, resourceId, linkState.head.cursor);
        await commit(table, linkState, { head: {}, visit, incident: { ...incident, ...start } });
      }
    }
  });
}
