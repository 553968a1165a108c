import type { Screens } from "../../../console/slots.ts";
import { guestRoutes } from "./guest.tsx";
import { ownerRoutes } from "./owners.tsx";
import { worklistRoutes } from "./worklist.tsx";

export const screens: Screens = {
  routes: [ownerRoutes, worklistRoutes],
  tokenRoutes: [guestRoutes],
  collectionTabs: [{ under: "Sources", label: "Owners", path: "/owners", needs: "curator" }],
};
