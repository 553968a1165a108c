import { saveWhole } from "../../../cli/files.ts";
import { followJob } from "../../../cli/jobs.ts";
import type { Session } from "../../../cli/session.ts";
import { counted } from "../../../stats/figures.ts";

export type ReadersOptions = Readonly<{ on?: boolean; off?: boolean; out?: string; publicHosts?: string }>;

export async function readers(
  session: Session,
  id: string,
  { on, off, out, publicHosts: hosts }: ReadersOptions,
): Promise<void> {
  if (on || off || hosts !== undefined) {
    const publicHosts = hosts?.split(/[\s,]+/).filter(Boolean);
    const { job } = await session.call("setReadersScript", { id, enabled: !off, publicHosts });
    if (job) await followJob(session, job, "links looked at");
  }
  const { job: _, ...script } = await session.call("getReadersScript", { id });
  await session.print(["enabled", "replacements", "notices", "publishedAt"], [script]);
  if (script.leftOut)
    session.say(`The script is full, and leaves out ${counted(script.leftOut, "link")}. Mend some pages to make room.`);
  if (script.privateHosts?.length)
    session.say(
      `It leaves out the links on ${script.privateHosts.join(", ")}, whose addresses are private here. Name those that anyone can read with --public-hosts.`,
    );
  if (out !== undefined) {
    await saveWhole(out, [Buffer.from((await session.call("getReadersScriptFile", { id })).script)]);
    session.say(`Wrote ${out}.`);
  } else if (script.tag) session.say(`Put this in your pages' template:\n${script.tag}`);
  else if (script.enabled)
    session.say(
      'To get its address, set LINKDRIFT_PUBLIC_URL to where "linkdrift serve" is reached. Or save it with --out.',
    );
}
