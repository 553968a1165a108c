import type { Screens } from "../../../console/slots.ts";
import { topicRoutes } from "./topic.tsx";

export const screens: Screens = {
  routes: [topicRoutes],
  collectionTabs: [{ under: "Insight", label: "Topic", path: "/topic", needs: "viewer" }],
};
