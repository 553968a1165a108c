// The replacements on an incident's screen and in the inbox.

import { Hono } from "hono";
import type { IncidentView } from "../../../app/incidents.ts";
import { mayCurate } from "../../../console/collections/frame.tsx";
import { type ConsoleEnv, type Ctx, idOf, isSet } from "../../../console/env.ts";
import { goTo } from "../../../console/frame/notice.ts";
import { incidentPath } from "../../../console/incidents/filters.ts";
import type { AboutIncident, Panel } from "../../../console/slots.ts";
import { shortAddress } from "../../../console/ui/address.tsx";
import { mayBeUsed } from "../usable.ts";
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
              decide: { action: incidentPath(c, id, "/decision"), fields: { version } },
            }
          : undefined
      }
    />
  );

/** A page that is only on the same subject is left for the incident's screen, which explains that. */
export const inboxNote: Panel<IncidentView> = async (c, { id, title }) => {
  const best = (await c.var.call("getReplacements", { id })).items.find(mayBeUsed);
  const hasItsTitle = title !== undefined && best?.title.toLowerCase().includes(title.toLowerCase());
  return (
    best &&
    (best.kind !== "substitute" || hasItsTitle) && (
      <span class="address hint">
        {best.kind === "same" ? "Found at" : "Perhaps at"} {shortAddress(best.url)}
      </span>
    )
  );
};

async function search(c: Ctx): Promise<Response> {
  await c.var.call("findReplacements", { id: idOf(c) });
  return goTo(c, `${incidentPath(c, idOf(c))}#replacements`);
}

export const incidentRoutes = new Hono<ConsoleEnv>().post("/incidents/:id/replacements", search);
