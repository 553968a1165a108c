import { Hono } from "hono";
import type { ConsoleEnv } from "../../../console/env.ts";
import { passageRoutes } from "../../passages/screens/passages.tsx";
import { backfilledRoutes } from "./backfilled.tsx";
import { incidentRepairRoutes } from "./incident.tsx";
import { linkArchiveRoutes } from "./link.tsx";
import { preservationRoutes } from "./preservation.tsx";

export const repairRoutes = new Hono<ConsoleEnv>()
  .route("/", incidentRepairRoutes)
  .route("/", linkArchiveRoutes)
  .route("/", passageRoutes)
  .route("/", preservationRoutes)
  .route("/", backfilledRoutes);
