import type { Screens } from "../../../console/slots.ts";
import { passageRoutes } from "./passages.tsx";

export const screens: Screens = {
  routes: [passageRoutes],
  linkTabs: [{ label: "Passages", path: "/passages", needs: "viewer" }],
};
