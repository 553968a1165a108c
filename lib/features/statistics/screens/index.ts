import type { Screens } from "../../../console/slots.ts";
import { PRESERVATION_CARDS } from "../../archives/screens/index.ts";
import { statisticsCard, statisticsRoutes } from "./statistics.tsx";

export const screens: Screens = {
  routes: [statisticsRoutes],
  panels: [PRESERVATION_CARDS.fill(statisticsCard)],
};
