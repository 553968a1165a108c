import type { JobView } from "../../../app/jobs/job.ts";
import type { ExportOptions } from "../../../cli/commands/exports.ts";
import { searchOf } from "../../../cli/commands/links.ts";
import { findLink } from "../../../cli/find.ts";
import { followJob } from "../../../cli/jobs.ts";
import type { Session } from "../../../cli/session.ts";
import { download } from "../../../cli/transfer.ts";
import { RefusalError } from "../../../ports/errors.ts";

export type EvidenceOptions = Readonly<{ url?: string; incident?: string; after?: string; before?: string }>;

/** `id` is a visit's or an incident's. */
async function requireIn(session: Session, collection: string, id: string, url?: string): Promise<void> {
  const link = await session.call("getResource", { id });
  if ((await findLink(session, collection, url ?? link.id)).id !== link.id)
    throw new RefusalError("not-found", `"${id}" belongs to ${link.url}, which is another link.`);
}

async function latestVisitOf(session: Session, id: string): Promise<string> {
  const [latest] = (await session.call("listVisits", { id, limit: 1 })).items;
  if (!latest) throw new RefusalError("not-found", "The link has not been visited yet.");
  return latest.id;
}

export async function startEvidence(
  session: Session,
  collection: string,
  extension: string,
  options: ExportOptions & EvidenceOptions,
): Promise<JobView> {
  const { url, incident, after, before, health, changes } = options;
  const format = extension === ".html" ? "html" : "wacz";
  const filter = { health, ...searchOf(options) };
  if (changes) throw new RefusalError("invalid", "--changes lists old and new addresses, and is not for evidence.");
  if (!(url ?? incident ?? after)) {
    if (format === "wacz" && !before) return session.call("exportEvidence", { id: collection, ...filter });
    throw new RefusalError("invalid", "Say which change to save, with --url, --after or --incident.");
  }
  if (Object.values(filter).some(Boolean))
    throw new RefusalError("invalid", "Either search among the links, or name one with --url, --after or --incident.");
  const named = incident ?? after;
  if (named) await requireIn(session, collection, named, url);
  if (incident) return session.call("exportIncidentEvidence", { id: incident, format });
  if (after) return session.call("exportChangeEvidence", { id: after, before, format });
  const { id } = await findLink(session, collection, url ?? "");
  if (format === "wacz" && !before) return session.call("exportResourceEvidence", { id });
  return session.call("exportChangeEvidence", { id: await latestVisitOf(session, id), before, format });
}

export async function original(
  session: Session,
  collection: string,
  url: string,
  { visit, out }: Readonly<{ visit?: string; out?: string }>,
): Promise<void> {
  if (visit) await requireIn(session, collection, visit, url);
  const id = visit ?? (await latestVisitOf(session, (await findLink(session, collection, url)).id));
  const { notes, ...kept } = await session.call("getOriginal", { id });
  if (out !== undefined) {
    const job = await followJob(session, await session.call("exportOriginal", { id }), "saved");
    await download(session, job.id, out);
  }
  await session.print(["url", "fetchedAt", "status", "sizeBytes", "sha256"], kept.sha256 ? [kept] : []);
  for (const note of notes) session.say(note);
}

export async function pictures(session: Session, id: string, choice: string | undefined): Promise<void> {
  if (choice !== undefined && choice !== "on" && choice !== "off")
    throw new RefusalError("invalid", 'Say "on" or "off".');
  const { enabled } = await (choice
    ? session.call("setPictureKeeping", { id, enabled: choice === "on" })
    : session.call("getPictureKeeping", { id }));
  await session.print(["pictures"], [{ pictures: enabled ? "on" : "off" }]);
  if (choice === "on")
    session.say("Each page is pictured at its next visit, and whenever it changes, if a browser is at hand.");
}
