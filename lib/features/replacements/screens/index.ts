import { INBOX_NOTES, INCIDENT_REPLACEMENT, type Screens } from "../../../console/slots.ts";
import { inboxNote, incidentRoutes, replacementsPanel } from "./incident.tsx";

export const screens: Screens = {
  routes: [incidentRoutes],
  panels: [INCIDENT_REPLACEMENT.fill(replacementsPanel), INBOX_NOTES.fill(inboxNote)],
};
