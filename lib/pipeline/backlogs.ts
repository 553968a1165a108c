// Tells the operator of hosts that dispatch cannot keep up with. The sweep does this, since on AWS only its function
// knows whether the operator is reached by mail or by the topic.

import { tellOperator } from "../alerts/send.ts";
import { iso } from "../ports/clock.ts";
import type { Home } from "../settings/home.ts";
import { BACKLOGS_PK, backlogs } from "../store/records/due.ts";

/** Tells the operator of hosts that have more links than slots, at most once a month for each host. */
export async function reportOversubscribed(home: Home): Promise<void> {
  const now = iso(home.clock.nowMs());
  for await (const { host, until, oversubscribed } of backlogs.all(home.table, { pk: BACKLOGS_PK })) {
    if (!oversubscribed || until <= now) continue;
    await tellOperator(home, {
      id: `oversubscribed-${host}-${now.slice(0, "yyyy-mm".length)}`,
      subject: `Links on ${host} are visited less often than asked`,
      text:
        `${host} has more links than can politely be visited in their interval, so each now waits its turn. ` +
        "None is left out. To end this notice, lengthen their interval or raise the host's daily budget.",
    });
  }
}
