import { FIRST_LINKS_BUTTONS, IMPORT_CARDS, type Screens } from "../../../console/slots.ts";
import { SUGGESTION_SOURCES } from "../../suggestions/screens/index.ts";
import { bootstrapRoutes } from "./find.tsx";
import { findLinksButton, findLinksCard } from "./offer.tsx";

export const screens: Screens = {
  routes: [bootstrapRoutes],
  panels: [
    FIRST_LINKS_BUTTONS.fill(findLinksButton),
    IMPORT_CARDS.fill((c, collection) => collection.links === 0 && findLinksCard(c, collection)),
    SUGGESTION_SOURCES.fill(findLinksCard),
  ],
};
