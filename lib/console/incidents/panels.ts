import type { IncidentView } from "../../app/incidents.ts";
import { copiesPanel, replacementsPanel } from "../../features/archives/screens/incident.tsx";
import { domainPanel } from "../../features/domains/screens/domains.tsx";
import type { Panel } from "../resources/panels.ts";

/** Cards on an incident's screen, in this order. */
export const INCIDENT_PANELS: readonly Panel<{ incident: IncidentView }>[] = [
  domainPanel,
  replacementsPanel,
  copiesPanel,
];
