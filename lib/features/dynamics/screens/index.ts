import { LINK_CARDS, type Screens } from "../../../console/slots.ts";
import { dynamicsRoutes } from "./dynamics.tsx";
import { dynamicsPanel } from "./page-dynamics.tsx";

export const screens: Screens = {
  routes: [dynamicsRoutes],
  collectionTabs: [{ under: "Insight", label: "Dynamics", path: "/dynamics", needs: "viewer" }],
  panels: [LINK_CARDS.fill(dynamicsPanel)],
};
