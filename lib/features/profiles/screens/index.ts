import type { Screens } from "../../../console/slots.ts";
import { profileRoutes } from "./profile.tsx";

export const screens: Screens = {
  routes: [profileRoutes],
  collectionTabs: [{ under: "Insight", label: "Profile", path: "/profile", needs: "viewer" }],
};
