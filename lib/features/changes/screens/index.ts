import type { Screens } from "../../../console/slots.ts";
import { actionRoutes } from "./actions.ts";
import { feedRoutes, followingRoutes } from "./following.tsx";
import { listRoutes } from "./list.tsx";

export { type AboutChange, CHANGE_ACTIONS } from "./row.tsx";

export const screens: Screens = {
  routes: [listRoutes, actionRoutes, followingRoutes],
  tokenRoutes: [feedRoutes],
  collectionTabs: [
    { under: "Changes", label: "Changes", path: "/changes", needs: "viewer" },
    { under: "Changes", label: "Digest and feed", path: "/changes/following", needs: "viewer" },
  ],
};
