// The forms of the Changes tab.
import { Hono } from "hono";
import { collectionOf } from "../../../console/collections/frame.tsx";
import { type ConsoleEnv, type Ctx, idOf } from "../../../console/env.ts";
import { goTo } from "../../../console/frame/notice.ts";
import { type Posted, submit } from "../../../console/frame/submit.ts";
import { withQuery } from "../../../console/frame/viewing.ts";
import { counted } from "../../../stats/figures.ts";
import { filterOf, listPath, withTimes } from "./filter.ts";
import { changesScreen } from "./list.tsx";

/** The row shows what was done, and a notice would take the reader to the top of a long list. */
const backToRow = (c: Ctx, form: Posted): Response =>
  goTo(c, `${listPath(c)}#${encodeURIComponent(form.text("anchor"))}`);

async function mark(c: Ctx, form: Posted): Promise<Response> {
  const flag = (name: string): boolean | undefined => (form.ticked(name) ? form.text(name) === "true" : undefined);
  const [ids, seen] = [form.picked(), flag("seen")];
  await c.var.call("markChanges", { id: idOf(c), ids, seen, important: flag("important") });
  if (form.optional("anchor")) return backToRow(c, form);
  const undo = seen ? { action: listPath(c, "/marks"), fields: { ids: ids.join(" "), seen: "false" } } : undefined;
  return goTo(c, listPath(c), {
    text: `You marked ${counted(ids.length, "change")} as ${seen ? "seen" : "not seen"}.`,
    undo,
  });
}

async function note(c: Ctx, form: Posted): Promise<Response> {
  await c.var.call("markChanges", { id: idOf(c), ids: form.picked(), note: form.text("note") });
  return backToRow(c, form);
}

async function report(c: Ctx, form: Posted): Promise<Response> {
  const { incidentId, isNew } = await c.var.call("reportChange", { id: form.text("visitId") });
  await c.var.call("markChanges", { id: idOf(c), ids: form.picked(), important: true });
  return goTo(
    c,
    `/incidents/${incidentId}`,
    isNew ? "You made an incident of the change." : "This change is an incident already.",
  );
}

async function saveTerms(c: Ctx, posted: Posted): Promise<Response> {
  const form = posted.over({ terms: (await collectionOf(c)).terms.join("\n") });
  await c.var.call("updateCollection", { id: idOf(c), terms: form.lines("terms") });
  return goTo(c, withQuery(listPath(c), { cursor: undefined, term: undefined }), "The watched terms are saved.");
}

async function startFile(c: Ctx, form: Posted): Promise<Response> {
  const job = await c.var.call("exportChanges", {
    id: idOf(c),
    ...withTimes(filterOf(c)),
    format: form.choice<"xlsx">("format"),
  });
  return goTo(c, listPath(c, `/exports/${job.id}`));
}

export const actionRoutes = new Hono<ConsoleEnv>()
  .post("/collections/:id/changes/marks", submit(mark, changesScreen))
  .post("/collections/:id/changes/note", submit(note))
  .post("/collections/:id/changes/incident", submit(report, changesScreen))
  .post("/collections/:id/changes/terms", submit(saveTerms, changesScreen))
  .post("/collections/:id/changes/exports", submit(startFile, changesScreen));
