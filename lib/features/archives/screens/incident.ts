// The last good copies on an incident's screen.

import { Hono } from "hono";
import { type ConsoleEnv, type Ctx, idOf } from "../../../console/env.ts";
import { goTo } from "../../../console/frame/notice.ts";
import { incidentPath } from "../../../console/incidents/filters.ts";
import type { AboutIncident, Panel } from "../../../console/slots.ts";
import { copiesCard } from "./copies.tsx";

/** Once the link has another address, its copies are of another page. */
export const copiesPanel: Panel<AboutIncident> = async (c, { incident, ...subject }) =>
  subject.link.url === incident.url && copiesCard(c, subject, incidentPath(c, incident.id, "/copies"));

async function search(c: Ctx): Promise<Response> {
  await c.var.call("findCopy", { id: idOf(c) });
  return goTo(c, `${incidentPath(c, idOf(c))}#copies`);
}

export const incidentRoutes = new Hono<ConsoleEnv>().post("/incidents/:id/copies", search);
