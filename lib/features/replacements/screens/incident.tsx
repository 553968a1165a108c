// The replacements on an incident's screen.

import { Hono } from "hono";
import { mayCurate } from "../../../console/collections/frame.tsx";
import { type ConsoleEnv, type Ctx, idOf, isSet } from "../../../console/env.ts";
import { goTo } from "../../../console/frame/notice.ts";
import { withQuery } from "../../../console/frame/viewing.ts";
import { incidentPath } from "../../../console/incidents/filters.ts";
import type { AboutIncident, Panel } from "../../../console/slots.ts";
import { Replacements } from "./replacements.tsx";

export const replacementsPanel: Panel<AboutIncident> = async (c, { incident: { id, closedAt, version }, collection }) =>
  !closedAt && (
    <Replacements
      search={await c.var.call("getReplacements", { id })}
      searchesTheWeb={isSet(c, "searxngUrl") || isSet(c, "braveKey")}
      actions={
        mayCurate(collection)
          ? {
              search: incidentPath(c, id, "/replacements"),
              decide: withQuery(incidentPath(c, id, "/decision"), { version }),
            }
          : undefined
      }
    />
  );

async function search(c: Ctx): Promise<Response> {
  await c.var.call("findReplacements", { id: idOf(c) });
  return goTo(c, `${incidentPath(c, idOf(c))}#replacements`);
}

export const incidentRoutes = new Hono<ConsoleEnv>().post("/incidents/:id/replacements", search);
