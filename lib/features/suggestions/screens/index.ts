import type { Screens } from "../../../console/slots.ts";
import { suggestionRoutes } from "./suggestions.tsx";

export const screens: Screens = {
  routes: [suggestionRoutes],
  collectionTabs: [{ under: "Sources", label: "Suggestions", path: "/suggestions", needs: "viewer" }],
};

export { SUGGESTION_NOTICES, SUGGESTION_SOURCES, suggestionsPath, suggestionsScreen } from "./suggestions.tsx";
