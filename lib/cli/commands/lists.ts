import type { Earlier } from "../../app/imports/job.ts";
import type { ListRow, Replaced } from "../../app/imports/lists.ts";
import type { ImportRow } from "../../app/imports/reconcile.ts";
import { counted, grouped } from "../../stats/figures.ts";
import { type Cli, command, option } from "../command.ts";
import type { Session } from "../session.ts";

export const RETIRE = "pause the links that only this list cited, and that it has dropped";

/** A word that a shell passes on as it is. A file's name may hold anything, and the hint is meant to be pasted. */
export const quoted = (word: string): string =>
  /^\w[\w./:-]*$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;

const replaceListCommand = (collection: string, earlier: string, later: string): string =>
  `linkdrift replace-list ${[collection, earlier, later].map(quoted).join(" ")}`;

export function suggestReplacing(
  session: Session,
  collection: string,
  result: Earlier & Readonly<{ source?: string }>,
  dryRun?: boolean,
): void {
  const { likelyReplaces, source = "" } = result;
  if (!likelyReplaces) return;
  const { name, links, shared } = likelyReplaces;
  session.say(`It has ${grouped(shared)} of the ${counted(links, "link")} of "${name}". Does it replace that list?`);
  const remedy = dryRun
    ? "give that name with --replaces."
    : `run: ${replaceListCommand(collection, name, source)} --retire`;
  session.say(`Until you say so, both lists count, and each fix is listed twice. If it does, ${remedy}`);
}

export function sayWhatWasDropped(
  session: Session,
  { uncited, retired }: Pick<Replaced, "uncited" | "retired">,
  remedy: string,
  dryRun?: boolean,
): void {
  if (retired > 0) session.say(`${dryRun ? "Would retire" : "Retired"} ${counted(retired, "link")}.`);
  if (uncited > 0)
    session.say(
      `The list no longer cites ${counted(uncited, "link")}. ${remedy} to stop watching what it has dropped.`,
    );
}

export function declareLists(cli: Cli): void {
  command<[string]>(cli, {
    usage: "lists <collection>",
    summary: "list the imported lists, and the links that they share",
    group: "Bringing links in",
    examples: ["lists guides"],
    async run(session, [id]) {
      const { followJob, rowsOfJob } = await import("../jobs.ts");
      const job = await followJob(session, await session.call("compareLists", { id }), "links read");
      const none = "No link comes from a list that has a name.";
      await session.print(["name", "links", "closest", "shared"], rowsOfJob<ListRow>(session, job), none);
    },
  });
  command<[string, string, string], { retire?: boolean; dryRun?: boolean }>(cli, {
    usage: "replace-list <collection> <earlier> <later>",
    summary: "have a list take the place of one that was imported under another name",
    group: "Bringing links in",
    examples: ["replace-list guides list.csv 'list (1).csv' --retire"],
    options: [
      option("--retire", "pause the links that only the earlier list cited"),
      option("--dry-run", "show the links that only the earlier list cites, and change nothing"),
    ],
    async run(session, [id, earlier, later], { retire, dryRun }) {
      const { followJob, rowsOfJob } = await import("../jobs.ts");
      // A dry run is a job too, so it needs the store itself.
      if (session.server === undefined) await session.home();
      const started = await session.call("replaceList", { id, earlier, later, retire, dryRun });
      const job = await followJob(session, started, "links read");
      await session.print(["url", "title", "outcome"], rowsOfJob<ImportRow>(session, job));
      session.say(`"${later}" ${dryRun ? "would replace" : "has replaced"} "${earlier}".`);
      sayWhatWasDropped(session, job.result as Replaced, dryRun ? "Add --retire" : "Import it with --retire", dryRun);
    },
  });
}
