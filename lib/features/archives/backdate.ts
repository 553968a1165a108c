// An incident that live visits opened may have begun years before, which only an archive's copies can show.

import { untilUncontested } from "../../ports/errors.ts";
import { fieldIs, type Table } from "../../ports/table.ts";
import { commit, loadLedger, visitAt } from "../../store/ledger.ts";
import { INCIDENT_PREFIX, type Incident, incidents } from "../../store/records/incident.ts";
import { resourcePk } from "../../store/records/resource.ts";
import type { Spell } from "./spells.ts";

function earlierStart(incident: Incident, spells: readonly Spell[]): Pick<Incident, "since" | "goodAt"> | undefined {
  const spell = spells.find(({ from, to }) => from < incident.since && incident.since <= to);
  return spell && { since: spell.from, goodAt: incident.goodAt ?? spell.lastGood };
}

/** Moves the start of each of a link's incidents back to that of the spell which it is part of. */
export function backdateIncidents(table: Table, resourceId: string, spells: readonly Spell[]): Promise<void> {
  return untilUncontested(async () => {
    const ledger = await loadLedger(table, resourceId);
    if (!ledger) return;
    for await (const incident of incidents.all(table, { pk: resourcePk(resourceId), prefix: INCIDENT_PREFIX })) {
      const start = earlierStart(incident, spells);
      if (!start) continue;
      if (incident.closedAt) {
        await table.update(incidents.key(incident), { set: start }, fieldIs("closedAt", incident.closedAt));
      } else {
        // The catalogue lists an open incident's start too, so it goes through the ledger.
        const visit = await visitAt(table, resourceId, ledger.head.cursor);
        await commit(table, ledger, { head: {}, visit, incident: { ...incident, ...start } });
      }
    }
  });
}
