import { INCIDENT_REPLACEMENT, LINK_NOTICES, type Screens } from "../../../console/slots.ts";
import { SOURCE_CARDS } from "../../sources/screens/index.ts";
import { fixRoutes } from "./fixes.tsx";
import { connectionCard, toFixPanel } from "./panels.tsx";

export const screens: Screens = {
  routes: [fixRoutes],
  collectionTabs: [{ under: "Sources", label: "Fixes", path: "/fixes", needs: "curator" }],
  panels: [INCIDENT_REPLACEMENT.fill(toFixPanel), LINK_NOTICES.fill(toFixPanel), SOURCE_CARDS.fill(connectionCard)],
};
