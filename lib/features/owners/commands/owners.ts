import type { InputOf } from "../../../app/registry.ts";
import { readListFile } from "../../../cli/inputs.ts";
import { followJob } from "../../../cli/jobs.ts";
import type { Session } from "../../../cli/session.ts";
import { readRange } from "../../../formats/source.ts";
import { RefusalError } from "../../../ports/errors.ts";
import { counted } from "../../../stats/figures.ts";
import { MOST_FILE_BYTES, textOfFile } from "../address-list.ts";
import { summaryOf } from "../wording.ts";
import type { Task } from "../worklist.ts";

export type OwnersOptions = Readonly<{
  addresses?: string;
  address?: readonly string[];
  digest?: InputOf<"setOwnerDigests">["digest"];
  renewLink?: string;
}>;

export type WorklistOptions = Readonly<{ owner?: string; unowned?: boolean }>;

const refresh = async (session: Session, id: string): ReturnType<typeof followJob> =>
  followJob(session, await session.call("refreshWorklists", { id }), "links looked at");

function mappingOf(pair: string): Readonly<{ name: string; email: string | null }> {
  const [, name, email] = /^([^=]+)=(.*)$/s.exec(pair) ?? [];
  if (!name) throw new RefusalError("invalid", `Write --address as "Ann Reed=ann@example.org", not as "${pair}".`);
  return { name, email: email?.trim() || null };
}

async function importAddresses(session: Session, id: string, path: string): Promise<void> {
  const bytes = await readRange(await readListFile(session, path), { start: 0, end: MOST_FILE_BYTES + 1 });
  const { items } = await session.call("importOwnerAddresses", { id, text: textOfFile(bytes) });
  for (const { line, name, outcome, reason } of items) {
    if (outcome === "invalid") session.say(`Line ${line} was left out. ${reason}`);
    if (outcome === "unmatched")
      session.say(`Line ${line}: no source names ${name}. The address is kept for when one does.`);
  }
}

export async function owners(session: Session, id: string, options: OwnersOptions): Promise<void> {
  const { addresses, address = [], digest, renewLink } = options;
  const mappings = address.map(mappingOf);
  if (addresses !== undefined) await importAddresses(session, id, addresses);
  if (mappings.length > 0) await session.call("setOwnerAddresses", { id, owners: mappings });
  if (renewLink !== undefined) await session.call("renewWorklistLink", { id, owner: renewLink });
  const { result } = await (digest
    ? followJob(session, (await session.call("setOwnerDigests", { id, digest })).job, "links looked at")
    : refresh(session, id));
  await session.print(
    ["name", "email", "links", "tasks", "pages", "unsubscribed", "toldAt"],
    session.all("listOwners", { id }),
    "No source names an owner.",
  );
  const now = await session.call("listOwners", { id, limit: 1 });
  if (now.unowned.tasks > 0) session.say(`With no owner: ${summaryOf(now.unowned.tasks, now.unowned.pages)}.`);
  if (now.unaddressed.owners > 0)
    session.say(
      `With links to mend but no address: ${counted(now.unaddressed.owners, "owner")}. --addresses gives them one.`,
    );
  if (result?.digests) session.say(`Posted ${counted(Number(result.digests), "digest")} to the outbox.`);
  if (now.digest === "off") session.say("The owners get no digests. --digest weekly switches them on.");
}

async function* tasksOf(session: Session, id: string, { owner, unowned }: WorklistOptions): AsyncGenerator<Task> {
  if (owner === undefined && !unowned) {
    for await (const each of session.all("listOwners", { id }))
      if (each.tasks > 0) yield* session.all("getWorklist", { id, owner: each.id });
  }
  yield* session.all("getWorklist", { id, owner });
}

export async function worklist(session: Session, id: string, options: WorklistOptions): Promise<void> {
  await refresh(session, id);
  const inCsv = (["citingUrl", "recordId", "editUrl", "sentence", "archivedUrl"] as const).map((name) => ({
    name,
    csvOnly: true,
  }));
  await session.print<Task>(
    ["owner", "citedBy", "problem", "text", "citedAs", "newUrl", ...inCsv],
    tasksOf(session, id, options),
    "There is nothing to mend.",
  );
}
