import type { Screens } from "../../../console/slots.ts";
import { readersRoutes } from "./readers.tsx";

export const screens: Screens = {
  routes: [readersRoutes],
  collectionTabs: [{ under: "Settings", label: "Readers' script", path: "/readers", needs: "curator" }],
};
