import type { Screens } from "../../../console/slots.ts";
import { fixRoutes } from "./fixes.tsx";

export const screens: Screens = {
  routes: [fixRoutes],
  collectionTabs: [{ under: "Sources", label: "Fixes", path: "/fixes", needs: "curator" }],
};
