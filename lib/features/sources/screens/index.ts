import { FIRST_LINKS_BUTTONS, type Screens } from "../../../console/slots.ts";
import { addingRoutes, scanButton } from "./adding.tsx";
import { citationRoutes } from "./citations.tsx";
import { sourceRoutes } from "./source.tsx";
import { sourcesRoutes } from "./sources.tsx";

export { SOURCE_CARDS } from "./source.tsx";

export const screens: Screens = {
  routes: [sourcesRoutes, addingRoutes, sourceRoutes, citationRoutes],
  collectionTabs: [
    { under: "Sources", label: "Sources", path: "/sources", needs: "viewer" },
    { under: "Sources", label: "Citations", path: "/citations", needs: "viewer" },
  ],
  panels: [FIRST_LINKS_BUTTONS.fill(scanButton)],
};
