import { INCIDENT_CARDS, type Screens } from "../../../console/slots.ts";
import { incidentRoutes, replacementsPanel } from "./incident.tsx";

export const screens: Screens = {
  routes: [incidentRoutes],
  panels: [INCIDENT_CARDS.fill(replacementsPanel)],
};
