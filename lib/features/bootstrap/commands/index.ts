import type { InputOf } from "../../../app/registry.ts";
import { type Cli, command, EXIT, numberOption } from "../../../cli/command.ts";
import type { Session } from "../../../cli/session.ts";
import type { Source } from "../../../formats/source.ts";
import type { SeedRow } from "../offer.ts";
import type { BootstrapResult } from "../operations/job.ts";

type SourceName = InputOf<"startBootstrap">["source"];

/** Of an X archive only the posts are sent, packed to fit an upload. */
async function fileToSend(path: string): Promise<Source> {
  const [{ bytesSource, fileSource }, { postsOfArchive }, { gzipSync }] = await Promise.all([
    import("../../../formats/source.ts"),
    import("../../../formats/stories/read.ts"),
    import("node:zlib"),
  ]);
  const file = await fileSource(path);
  const posts = await postsOfArchive(file);
  return posts ? bytesSource(path, gzipSync(posts)) : file;
}

/** Refuses before a collection is made for nothing. */
async function usableSource(session: Session, name: string): Promise<SourceName> {
  const { RefusalError } = await import("../../../ports/errors.ts");
  const { items } = await session.call("listBootstrapSources", {});
  const found = items.find(({ source }) => source === name.toLowerCase());
  if (found?.available) return found.source;
  const names = items.map(({ source }) => source).join(", ");
  const why = found ? `is not set up. It needs ${found.needs}` : `is unknown. Choose one of ${names}`;
  throw new RefusalError("invalid", `The source "${name}" ${why}.`);
}

export function declareCommands(cli: Cli): void {
  command<[string, string, string[]], { limit?: number }>(cli, {
    usage: "bootstrap <collection> <source> <query-or-file...>",
    summary:
      "suggest links from wikipedia, search, reddit, bluesky, mastodon, x, or a file (Storify, Moment, X archive)",
    group: "Finding more links",
    examples: [
      "bootstrap ebola wikipedia Ebola virus",
      "bootstrap ebola reddit r/ebola vaccine --limit 50",
      "bootstrap archiving mastodon WebArchiving",
      "bootstrap our-posts file twitter-archive.zip",
    ],
    options: [numberOption("--limit <number>", "how many posts or search results to read (default: 100)", 1, 1000)],
    fetches: true,
    async run(session, [name, from, words], { limit }) {
      const [{ ensureCollection }, { followJob, rowsOfJob }, { upload }, { summaryOf }, { basename }] =
        await Promise.all([
          import("../../../cli/find.ts"),
          import("../../../cli/jobs.ts"),
          import("../../../cli/transfer.ts"),
          import("../operations/job.ts"),
          import("node:path"),
        ]);
      const source = await usableSource(session, from);
      const files = source === "file" ? await Promise.all(words.map(fileToSend)) : [undefined];
      const id = await ensureCollection(session, name);
      const rows = await session.rows<SeedRow>(["url", "outcome", "title", "date"]);
      let [offered, isWhole] = [0, true];
      try {
        for (const file of files) {
          const what = file
            ? { upload: await upload(session, id, file), name: basename(file.name) }
            : { query: words.join(" "), limit };
          const job = await followJob(
            session,
            await session.call("startBootstrap", { id, source, ...what }),
            "links read",
          );
          for await (const row of rowsOfJob<SeedRow>(session, job)) rows.write(row);
          const result = job.result as BootstrapResult;
          session.say(summaryOf(result));
          offered += result.offered;
          isWhole &&= !result.problem;
        }
      } finally {
        rows.end();
      }
      if (offered > 0) session.say('Nothing joins the collection until it is accepted: see "linkdrift accept --help".');
      return isWhole ? EXIT.done : EXIT.failed;
    },
  });
}
