import { INCIDENT_CARDS, LINK_NOTICES, type Screens } from "../../../console/slots.ts";
import { PRESERVATION_CARDS } from "../../archives/screens/index.ts";
import { domainPanel, domainRoutes, domainsCard } from "./domains.tsx";

export const screens: Screens = {
  routes: [domainRoutes],
  panels: [INCIDENT_CARDS.fill(domainPanel), LINK_NOTICES.fill(domainPanel), PRESERVATION_CARDS.fill(domainsCard)],
};
