import { followJob } from "../../../cli/jobs.ts";
import type { Session } from "../../../cli/session.ts";
import { counted } from "../../../stats/figures.ts";
import { showScan } from "./scan.ts";

export type Switch = Readonly<{ on?: boolean; off?: boolean }>;

export async function linkedFiles(session: Session, id: string, { on = false, off }: Switch): Promise<void> {
  if (!on && !off) return void (await session.print(["enabled"], [await session.call("getLinkedFiles", { id })]));
  const { job } = await session.call("setLinkedFiles", { id, enabled: on });
  if (!job) return session.say("Linked files were not being watched.");
  if (on) {
    await showScan(session, job);
    return session.say("Files on new, edited and not yet visited pages are added by the scans that follow.");
  }
  const { result } = await followJob(session, job, "links looked at");
  session.say(`Linked files are no longer watched. Paused ${counted(Number(result?.retired), "file")}.`);
}
