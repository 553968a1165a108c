import { followJob } from "../../../cli/jobs.ts";
import type { Session } from "../../../cli/session.ts";

export async function domains(session: Session, id: string): Promise<void> {
  const { result } = await followJob(session, await session.call("checkDomains", { id }), "domains checked");
  await session.print(
    ["domain", "links", "state", "registeredAt", "expiresAt", "warning", "reason"],
    session.all("listDomains", { id }),
    result ? "None of its links is on a public domain." : "There are none to list. A paused collection is not checked.",
  );
  if (result?.problem) session.say(`Not every domain could be checked. ${result.problem}`);
}
