import type { IncidentEvent } from "../../judge/contract.ts";
import type { Problem } from "../../judge/terms.ts";
import type { Iso } from "../../ports/clock.ts";
import { recordType } from "../../ports/records.ts";

/** News of an incident, written in the transaction that changes it, and waiting for the sweep. It holds all that a message says. */
export type Alert = Readonly<{
  /** Derived from the visit, so that judging it twice raises one alert. */
  id: string;
  /** `recovered` and `settled` are notices, not alerts. */
  event: IncidentEvent["type"];
  problem: Problem;
  collectionId: string;
  resourceId: string;
  incidentId: string;
  url: string;
  host: string;
  title?: string;
  owner?: string;
  since: Iso;
  raisedAt: Iso;
  reasons: readonly string[];
  /** The start of the last good text, and of the present one. */
  usedToSay?: string;
  nowSays?: string;
  /** The link has not been seen healthy since it was added. These go out together, as one summary. */
  fromTheStart?: boolean;
}>;

export const PENDING_ALERTS_PK = "alerts";

export const alerts = recordType<Alert, { id: string }>(({ id }) => ({ pk: PENDING_ALERTS_PK, sk: id }));
