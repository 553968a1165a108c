import { saveWhole } from "../../../cli/files.ts";
import { followJob } from "../../../cli/jobs.ts";
import type { Session } from "../../../cli/session.ts";
import { counted } from "../../../stats/figures.ts";

export type ReadersOptions = Readonly<{ on?: boolean; off?: boolean; out?: string }>;

export async function readers(session: Session, id: string, { on, off, out }: ReadersOptions): Promise<void> {
  if (on || off) {
    const { job } = await session.call("setReadersScript", { id, enabled: Boolean(on) });
    if (job) await followJob(session, job, "links looked at");
  }
  const { job: _, ...script } = await session.call("getReadersScript", { id });
  await session.print(["enabled", "replacements", "notices", "publishedAt"], [script]);
  if (script.leftOut)
    session.say(`The script is full, and leaves out ${counted(script.leftOut, "link")}. Mend some pages to make room.`);
  if (out !== undefined) {
    await saveWhole(out, [Buffer.from((await session.call("getReadersScriptFile", { id })).script)]);
    session.say(`Wrote ${out}.`);
  } else if (script.tag) session.say(`Put this in your pages' template:\n${script.tag}`);
  else if (script.enabled)
    session.say(
      'To get its address, set LINKDRIFT_PUBLIC_URL to where "linkdrift serve" is reached. Or save it with --out.',
    );
}
