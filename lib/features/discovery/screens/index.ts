import type { Screens } from "../../../console/slots.ts";
import { SUGGESTION_NOTICES, SUGGESTION_SOURCES } from "../../suggestions/screens/index.ts";
import { discoveryCards, discoveryProgress, discoveryRoutes } from "./discovery.tsx";

export const screens: Screens = {
  routes: [discoveryRoutes],
  panels: [SUGGESTION_NOTICES.fill(discoveryProgress), SUGGESTION_SOURCES.fill(discoveryCards)],
};
