import type { Screens } from "../../../console/slots.ts";
import { reportRoutes } from "./report.tsx";

export const screens: Screens = {
  routes: [reportRoutes],
  collectionTabs: [{ under: "Insight", label: "Report", path: "/report", needs: "viewer" }],
};
