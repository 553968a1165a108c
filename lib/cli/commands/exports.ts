import { extname } from "node:path";
import type { Command, Option } from "commander";
import { describeLosses } from "../../app/exports/losses.ts";
import type { RewriteRow } from "../../app/exports/rewrite-plan.ts";
import type { JobView } from "../../app/jobs/job.ts";
import type { InputOf } from "../../app/registry.ts";
import { RefusalError } from "../../ports/errors.ts";
import { counted } from "../../stats/figures.ts";
import { type Cli, command, EXIT, forceOption, option } from "../command.ts";
import type { Session } from "../session.ts";
import { type SearchOptions, searchOf, searchOptions } from "./links.ts";

type Export = InputOf<"startExport">;

export type ExportOptions = SearchOptions & Pick<Export, "health"> & Readonly<{ changes?: boolean }>;

/** A kind of file that a feature adds to `export`, with the options that are for it alone. */
type AddedFormat<Options = object> = Readonly<{
  extensions: readonly string[];
  options: readonly Option[];
  examples: readonly string[];
  /** Starts a job whose file can be downloaded as an export's. */
  start(session: Session, collection: string, extension: string, options: ExportOptions & Options): Promise<JobView>;
}>;

const addedFormats = new WeakMap<Command, AddedFormat[]>();

export function addExportFormat<Options>({ parent }: Cli, format: AddedFormat<Options>): void {
  const declared = parent.commands.find((each) => each.name() === "export");
  for (const each of format.options) declared?.addOption(each);
  declared?.addHelpText("after", format.examples.map((example) => `  linkdrift ${example}`).join("\n"));
  addedFormats.set(parent, [...(addedFormats.get(parent) ?? []), format]);
}

function startFile(
  session: Session,
  id: string,
  path: string,
  options: ExportOptions,
  added: readonly AddedFormat[],
): Promise<JobView> {
  const extension = extname(path).toLowerCase();
  const chosen = added.find(({ extensions }) => extensions.includes(extension));
  for (const other of added.filter((each) => each !== chosen)) {
    const stray = other.options.find((each) => each.attributeName() in options);
    if (stray) throw new RefusalError("invalid", `${stray.long} is for a ${other.extensions.join(" or ")} file.`);
  }
  if (chosen) return chosen.start(session, id, extension, options);
  const format = formatOf(path, added);
  const content = options.changes ? "changes" : format === "warc" ? "snapshots" : "report";
  return session.call("startExport", { id, content, format, health: options.health, ...searchOf(options) });
}

function formatOf(path: string, added: readonly AddedFormat[]): Export["format"] {
  const extension = /\.(csv|xlsx|json|mrc|warc(?=\.gz$))(?:\.gz)?$/i.exec(path);
  const format = extension?.[1]?.toLowerCase();
  if (format && (format === "warc") === /\.gz$/i.test(path)) return format as Export["format"];
  const endings = [".csv", ".xlsx", ".json", ...added.flatMap(({ extensions }) => extensions), ".mrc"].join(", ");
  throw new RefusalError("invalid", `End the file's name with ${endings} or .warc.gz, which says what to write.`);
}

function declareExport(cli: Cli): void {
  command<[string, string], ExportOptions>(cli, {
    usage: "export <collection> <file>",
    summary: "save a report, the old and new addresses, or the snapshots",
    group: "Archives and exports",
    examples: [
      "export guides report.xlsx --health problem",
      "export guides fixes.csv --changes",
      "export catalogue corrected.mrc --changes",
      "export guides snapshots.warc.gz",
    ],
    options: [
      option("--changes", "list old and new addresses, or in a .mrc file the corrected records"),
      option("--health <health>", "only links that stand so, such as problem or unchecked"),
      ...searchOptions(),
    ],
    async run(session, [id, path], options) {
      const [{ followJob }, { download }] = await Promise.all([import("../jobs.ts"), import("../transfer.ts")]);
      const started = await startFile(session, id, path, options, addedFormats.get(cli.parent) ?? []);
      const { result } = await followJob(session, started, "links exported");
      await download(session, started.id, path);
      await session.print(
        ["file", "rows", "sizeBytes"],
        [{ file: path, rows: result?.rows, sizeBytes: result?.sizeBytes }],
      );
      const losses = describeLosses(result ?? {});
      if (losses) session.say(losses);
      if (/\.mrc$/i.test(path) && result?.rows === 0 && !losses)
        session.say("No record has a fix, so the file is empty.");
      return result?.lost || result?.unwritable ? EXIT.failed : EXIT.done;
    },
  });
}

function declareRewrite(cli: Cli): void {
  command<[string, string, string], { regex?: boolean; dryRun?: boolean; force?: boolean }>(cli, {
    usage: "rewrite <collection> <find> <replace>",
    summary: "give new addresses to the links that match a pattern, as when a vendor or a proxy moves",
    group: "Problems and repairs",
    examples: [
      "rewrite journals ://old.example.com/ ://new.example.com/ --dry-run",
      "rewrite journals 'http://example.com/view?id=*' 'https://example.com/article/*'",
      "rewrite journals ezproxy.example.edu example.idm.oclc.org",
    ],
    options: [
      option("--regex", "read <find> as a regular expression, whose groups are $1 to $9"),
      option("--dry-run", "show what would be rewritten, and change no link"),
      forceOption(),
    ],
    fetches: true,
    async run(session, [id, find, replace], { regex, dryRun, force }) {
      const { followJob, rowsOfJob } = await import("../jobs.ts");
      // A dry run is a job too, so it needs the store itself.
      if (session.server === undefined) await session.home();
      const job = await followJob(
        session,
        await session.call("rewriteResources", { id, find, replace, regex, dryRun, force }),
        "links rewritten",
      );
      await session.print(["url", "newUrl", "outcome", "reason", "warning"], rowsOfJob<RewriteRow>(session, job));
      const { rewritten = 0, skipped = 0 } = job.result as Record<RewriteRow["outcome"], number>;
      session.say(`${dryRun ? "Would rewrite" : "Rewrote"} ${counted(rewritten, "link")}; ${skipped} skipped.`);
      if (dryRun || rewritten === 0) return;
      (await import("../batches.ts")).sayHowToUndo(session, job.id);
      await (await import("../elsewhere.ts")).offerBatchElsewhere(session, job.id);
    },
  });
}

export function declareExports(cli: Cli): void {
  declareExport(cli);
  declareRewrite(cli);
}
