import { INCIDENT_CARDS, type Screens } from "../../../console/slots.ts";
import { backfilledRoutes } from "./backfilled.tsx";
import { copiesPanel, incidentRoutes } from "./incident.ts";
import { linkArchiveRoutes } from "./link.tsx";
import { backfillCard, PRESERVATION_CARDS, preservationRoutes } from "./preservation.tsx";

export const screens: Screens = {
  routes: [incidentRoutes, linkArchiveRoutes, preservationRoutes, backfilledRoutes],
  collectionTabs: [{ under: "Insight", label: "Preservation", path: "/preservation", needs: "viewer" }],
  linkTabs: [{ label: "Archives", path: "/archives", needs: "viewer" }],
  panels: [INCIDENT_CARDS.fill(copiesPanel), PRESERVATION_CARDS.fill(backfillCard)],
};

export { PRESERVATION_CARDS, startingOnCard } from "./preservation.tsx";
export { whyNoCopy } from "./wording.ts";
