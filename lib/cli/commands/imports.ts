import type { Earlier, Tally } from "../../app/imports/job.ts";
import type { ImportRow } from "../../app/imports/reconcile.ts";
import type { JobView } from "../../app/jobs/job.ts";
import { counted } from "../../stats/figures.ts";
import { type Cli, command, EXIT, encodingOption, numberOption, option } from "../command.ts";
import type { Session } from "../session.ts";
import { declareLists, RETIRE, sayWhatWasDropped, suggestReplacing } from "./lists.ts";

type Result = Tally & Earlier & Readonly<{ source?: string }>;
type ImportOptions = { dryRun?: boolean; retire?: boolean; source?: string; replaces?: string; encoding?: string };

async function showImport(session: Session, collection: string, started: JobView, dryRun?: boolean): Promise<number> {
  const { followJob, rowsOfJob } = await import("../jobs.ts");
  const job = await followJob(session, started, "links read");
  await session.print(["url", "title", "outcome", "where", "reason"], rowsOfJob<ImportRow>(session, job));
  const result = job.result as Result;
  const { added, duplicate, invalid, skipped } = result;
  (await import("../inputs.ts")).warnOfEncoding(session, "The list", job.result ?? {});
  session.say(`${dryRun ? "Would add" : "Added"} ${added}; ${duplicate} there already; ${invalid + skipped} left out.`);
  sayWhatWasDropped(session, result, "Add --retire", dryRun);
  suggestReplacing(session, collection, result, dryRun);
  return added + duplicate + skipped > 0 ? EXIT.done : EXIT.failed;
}

function declareImport(cli: Cli): void {
  command<[string, string], ImportOptions>(cli, {
    usage: "import <collection> <file-or-url>",
    summary: "bring a collection into line with a list, page, feed, sitemap or repository",
    group: "Bringing links in",
    examples: [
      "import catalogue records.mrc --dry-run",
      "import catalogue records-may.mrc --replaces records.mrc --retire",
      "import site https://example.org/sitemap.xml",
    ],
    options: [
      option("--dry-run", "show what would happen, and change nothing"),
      option("--retire", RETIRE),
      option("--replaces <name>", "the name of an earlier list whose place this one takes"),
      encodingOption(),
      option(
        "--source <name>",
        "the name by which the list was imported before (default: the file's name, or the URL)",
      ),
    ],
    fetches: true,
    async run(session, [name, list], { dryRun, retire, source, replaces, encoding }) {
      const [{ readListFile }, { intoCollection, findCollectionId }, { refuseEarly, startFileImport }] =
        await Promise.all([import("../inputs.ts"), import("../find.ts"), import("../importing.ts")]);
      const file = /^https?:\/\//i.test(list) ? undefined : await readListFile(session, list);
      if (file) await refuseEarly(file, encoding);
      async function importInto(where: Session, id: string): Promise<number> {
        const input = { id, source, replaces, dryRun, retire, encoding };
        const job = file ? startFileImport(where, file, input) : where.call("startImport", { ...input, url: list });
        return showImport(where, name, await job, dryRun);
      }
      if (!dryRun) return intoCollection(session, name, (id) => importInto(session, id));
      const id = await findCollectionId(session, name);
      if (id !== undefined) return importInto(session, id);
      // A dry run is a job, and a job needs a collection.
      session.say(`Would make the collection "${name}".`);
      return session.rehearse(async (empty) => importInto(empty, (await empty.call("createCollection", { name })).id), {
        onDisk: file?.version !== undefined,
      });
    },
  });
}

function declareFollow(cli: Cli): void {
  command<[string, string | undefined], { every?: number; retire?: boolean; encoding?: string }>(cli, {
    usage: "follow <collection> [url]",
    summary: "import a feed or sitemap now and at an interval, or list those that are followed",
    group: "Bringing links in",
    examples: ["follow news https://example.org/feed.xml --every 6", "follow news"],
    options: [
      numberOption("--every <hours>", "how often to read it (default: 24)", 1),
      option("--retire", RETIRE),
      encodingOption(),
    ],
    fetches: true,
    async run(session, [name, url], { every, retire, encoding }) {
      if (url === undefined) {
        const rows = (await session.call("listFollows", { id: name })).items.map(({ job, ...follow }) => ({
          ...follow,
          readAt: job.endedAt ?? null,
          nextReadAt: job.nextRunAt ?? null,
          error: job.error,
        }));
        await session.print(
          ["url", "everyHours", "retire", "readAt", "nextReadAt", "error"],
          rows,
          "It follows nothing.",
        );
        return EXIT.done;
      }
      return (await import("../find.ts")).intoCollection(session, name, async (id) => {
        const { job, everyHours } = await session.call("followList", { id, url, everyHours: every, retire, encoding });
        session.say(`It will be read every ${counted(everyHours, "hour")}, until "linkdrift unfollow".`);
        return showImport(session, name, job);
      });
    },
  });
  command<[string, string]>(cli, {
    usage: "unfollow <collection> <url>",
    summary: "stop following a feed or sitemap; its links stay",
    group: "Bringing links in",
    examples: ["unfollow news https://example.org/feed.xml"],
    async run(session, [id, url]) {
      await session.call("unfollowList", { id, url });
      session.say(`Stopped following ${url}.`);
    },
  });
}

export function declareImports(cli: Cli): void {
  declareImport(cli);
  declareLists(cli);
  declareFollow(cli);
}
