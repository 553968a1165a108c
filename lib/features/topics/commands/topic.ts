import type { InputOf } from "../../../app/registry.ts";
import { uploadAll } from "../../../cli/captures.ts";
import { EXIT } from "../../../cli/command.ts";
import { namesAFile } from "../../../cli/inputs.ts";
import { followJob, rowsOfJob } from "../../../cli/jobs.ts";
import type { Session } from "../../../cli/session.ts";
import { readAddress } from "../../../formats/links/address.ts";
import { chunks } from "../../../ports/many.ts";
import { counted } from "../../../stats/figures.ts";
import { MOST_SCORED } from "../operations/scoring.ts";
import type { ScoreRow } from "../score.ts";

/** Answers with whether there is a topic. */
async function describe(session: Session, id: string): Promise<boolean> {
  const { topic } = await session.call("getTopic", { id });
  if (!topic) {
    session.say(`"${id}" has no topic. "linkdrift topic train" learns one.`);
    return false;
  }
  const { pages, against, f1, terms } = topic;
  const others = against ? `${counted(pages.others, "page")} of "${against.name ?? against.id}"` : "pages in general";
  const rejected = pages.rejected > 0 ? ` and ${counted(pages.rejected, "rejected link")}` : "";
  session.say(`Learnt from ${counted(pages.members + pages.accepted, "page")}, against ${others}${rejected}.`);
  if (f1 !== undefined) session.say(`In cross-validation it told them apart with an F-measure of ${f1.toFixed(2)}.`);
  session.say(`Its weightiest words: ${terms.join(", ")}.`);
  return true;
}

export async function train(session: Session, id: string, against: string | undefined): Promise<void> {
  const { result } = await followJob(session, await session.call("trainTopic", { id, against }), "learning");
  await describe(session, id);
  const strays = Number(result?.strays);
  if (strays > 0) session.say(`${counted(strays, "member")} may not belong: see "linkdrift topic show".`);
}

export async function show(session: Session, id: string): Promise<void> {
  if (!(await describe(session, id))) return;
  await session.print(
    ["url", "score", "title", "since"],
    session.all("listStrays", { id }),
    "No member is off the topic.",
  );
}

export async function forget(session: Session, id: string): Promise<void> {
  await session.call("deleteTopic", { id });
  session.say(`"${id}" has no topic now.`);
}

export async function score(session: Session, id: string, given: readonly string[]): Promise<number> {
  const isFile = (argument: string): boolean => namesAFile(argument) || /^[^:]*\.(warc|wacz|gz)$/i.test(argument);
  const typed = given.filter((argument) => !isFile(argument)).map((argument) => readAddress(argument));
  const writer = await session.rows<ScoreRow>(["url", "relevant", "score", "title", "reason"]);
  let status: number = EXIT.done;

  async function print(input: Omit<InputOf<"scorePages">, "id">): Promise<void> {
    const job = await followJob(session, await session.call("scorePages", { id, ...input }), "pages scored");
    for await (const row of rowsOfJob<ScoreRow>(session, job)) writer.write(row);
    if (!job.result?.problem) return;
    session.say(String(job.result.problem));
    status = EXIT.failed;
  }

  for (const { cited, url, problem } of typed)
    if (!url) writer.write({ url: cited, relevant: false, score: null, reason: problem });
  for (const urls of chunks([...new Set(typed.flatMap(({ url }) => url ?? []))], MOST_SCORED.urls))
    await print({ urls });
  for (const paths of chunks(given.filter(isFile), MOST_SCORED.files))
    await print({ uploads: await uploadAll(session, id, paths) });
  return status;
}
