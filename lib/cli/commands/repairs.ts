import type { JobView } from "../../app/jobs/job.ts";
import { type Cli, command, forceOption, option } from "../command.ts";
import type { Session } from "../session.ts";
import { type SearchOptions, searchOf, searchOptions } from "./links.ts";

const followBatch = async (session: Session, job: JobView, options?: { mayRepeat: boolean }): Promise<number> =>
  (await import("../batches.ts")).followBatch(session, job, options);

/** The links that are named, or else all that the options match. */
async function chosen(session: Session, collection: string, urls: readonly string[], options: SearchOptions) {
  const search = searchOf(options);
  if (Object.values(search).includes("")) throw new Error("An option that narrows the links must not be empty.");
  if (urls.length === 0) return { all: true, ...search };
  if (Object.values(search).some(Boolean)) throw new Error("Either name the links, or narrow them with options.");
  const [{ findLink }, ids] = [await import("../find.ts"), [] as string[]];
  for (const url of urls) ids.push((await findLink(session, collection, url)).id);
  return { ids };
}

function declareMoves(cli: Cli): void {
  command<[string, string[]], SearchOptions & { accept?: boolean }>(cli, {
    usage: "moves <collection> [url...]",
    summary: "list the pages that have moved for good, or accept their new addresses",
    group: "Problems and repairs",
    examples: ["moves guides", "moves guides --accept", "moves guides https://example.org/old --accept"],
    options: [option("--accept", "give the named links, or all that match, their new addresses"), ...searchOptions()],
    async run(session, [id, urls], options) {
      if (options.accept)
        return followBatch(
          session,
          await session.call("acceptMoves", { id, ...(await chosen(session, id, urls, options)) }),
          { mayRepeat: true },
        );
      if (urls.length > 0) throw new Error("Add --accept to give these links their new addresses.");
      const moves = session.all("listMoves", { id, ...searchOf(options) });
      if (await session.print(["url", "movedTo", "title"], moves, "No page has moved for good."))
        session.say("Add --accept to give them these addresses.");
      return undefined;
    },
  });
}

function declareVouch(cli: Cli): void {
  command<[string, string[]], SearchOptions & { until?: string; undo?: boolean }>(cli, {
    usage: "vouch <collection> [url...]",
    summary: 'say "I looked, it is fine" of links that could not be checked',
    group: "Problems and repairs",
    examples: ["vouch guides https://example.org/walled", "vouch guides --host example.org --until 2030-09-01"],
    options: [
      option("--until <date>", "how long that holds (default: 90 days; at most a year)"),
      option("--undo", "take it back from the named links"),
      ...searchOptions(),
    ],
    async run(session, [id, urls], { until, undo, ...options }) {
      if (urls.length === 0 && (undo || !Object.values(searchOf(options)).some(Boolean)))
        throw new Error(undo ? "Name the links." : "Name the links that you looked at, or their site with --host.");
      const links = await chosen(session, id, urls, options);
      const action = undo ? "unvouch" : "vouch";
      return followBatch(
        session,
        await session.call("startResourceBatch", { id, action, until, health: "unchecked", ...links }),
      );
    },
  });
}

export function declareRepairs(cli: Cli): void {
  declareMoves(cli);
  declareVouch(cli);
  command<[string, string], { force?: boolean }>(cli, {
    usage: "replace-elsewhere <collection> <url>",
    summary: "give a replaced link's new address to your other collections that hold its old one",
    group: "Problems and repairs",
    examples: ["replace-elsewhere guides https://example.org/found"],
    options: [forceOption()],
    fetches: true,
    async run(session, [collection, url], { force }) {
      const { id } = await (await import("../find.ts")).findLink(session, collection, url);
      const job = await session.call("replaceElsewhere", { id, force });
      if (job.warning) session.say(job.warning);
      return followBatch(session, job);
    },
  });
  command<[string]>(cli, {
    usage: "repeat-elsewhere <batch>",
    summary: "give the new addresses of a bulk move or a rewrite to your other collections that hold the old ones",
    group: "Problems and repairs",
    examples: ["repeat-elsewhere BATCH"],
    run: async (session, [id]) => followBatch(session, await session.call("repeatBatchElsewhere", { id })),
  });
}
