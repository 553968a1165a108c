import {
  COMPARISON_CARDS,
  EXPORT_CARDS,
  INCIDENT_CARDS,
  LINK_CARDS,
  type Screens,
  SNAPSHOT_CARDS,
} from "../../../console/slots.ts";
import { CHANGE_ACTIONS } from "../../changes/screens/index.ts";
import { pictureRoutes, picturesCard } from "./pictures.tsx";
import {
  changeButton,
  changeCard,
  collectionCard,
  incidentCard,
  linkCard,
  originalCard,
  savingRoutes,
} from "./saving.tsx";

export const screens: Screens = {
  routes: [savingRoutes, pictureRoutes],
  collectionTabs: [{ under: "Settings", label: "Pictures", path: "/pictures", needs: "curator" }],
  panels: [
    COMPARISON_CARDS.fill((c, { collection, before, after }) => picturesCard(c, collection, before?.id, after.id)),
    COMPARISON_CARDS.fill(changeCard),
    INCIDENT_CARDS.fill((c, { collection, incident }) =>
      picturesCard(c, collection, incident.goodVisitId, incident.visitId),
    ),
    INCIDENT_CARDS.fill(incidentCard),
    LINK_CARDS.fill(linkCard),
    SNAPSHOT_CARDS.fill(originalCard),
    EXPORT_CARDS.fill(collectionCard),
    CHANGE_ACTIONS.fill(changeButton),
  ],
};
