// What an incident's screen offers for mending its link.
import { Hono } from "hono";
import type { IncidentView } from "../../../app/incidents.ts";
import { mayCurate } from "../../../console/collections/frame.tsx";
import { type ConsoleEnv, type Ctx, idOf } from "../../../console/env.ts";
import { goTo } from "../../../console/frame/notice.ts";
import { withQuery } from "../../../console/frame/viewing.ts";
import { filtered } from "../../../console/incidents/filters.ts";
import type { Panel } from "../../../console/resources/panels.ts";
import { Replacements } from "../../replacements/screens/replacements.tsx";
import { copiesCard } from "./copies.tsx";
import { isSet } from "./parts.tsx";

type IncidentPanel = Panel<{ incident: IncidentView }>;

const pathOf = (c: Ctx, id: string, rest = ""): string => filtered(c, `/incidents/${id}${rest}`);

/** Once the link has another address, its copies are of another page. */
export const copiesPanel: IncidentPanel = async (c, { incident, ...link }) =>
  link.resource.url === incident.url && copiesCard(c, link, pathOf(c, incident.id, "/copies"));

export const replacementsPanel: IncidentPanel = async (c, { incident: { id, closedAt, version }, collection }) =>
  !closedAt && (
    <Replacements
      search={await c.var.call("getReplacements", { id })}
      searchesTheWeb={isSet(c, "searxngUrl") || isSet(c, "braveKey")}
      actions={
        mayCurate(collection)
          ? { search: pathOf(c, id, "/replacements"), decide: withQuery(pathOf(c, id, "/decision"), { version }) }
          : undefined
      }
    />
  );

async function search(c: Ctx, operation: "findCopy" | "findReplacements", card: string): Promise<Response> {
  await c.var.call(operation, { id: idOf(c) });
  return goTo(c, `${pathOf(c, idOf(c))}#${card}`);
}

export const incidentRepairRoutes = new Hono<ConsoleEnv>()
  .post("/incidents/:id/copies", (c) => search(c, "findCopy", "copies"))
  .post("/incidents/:id/replacements", (c) => search(c, "findReplacements", "replacements"));
