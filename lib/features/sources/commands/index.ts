import { type Cli, command, numberOption, option } from "../../../cli/command.ts";
import { CONNECTORS } from "../connectors/index.ts";
import type { ScanWishes } from "../operations/start.ts";
import type { Switch } from "./linked-files.ts";
import type { CitationFilter, SourceChanges } from "./sources.ts";

const MOST_HOURS = 366 * 24;

export function declareCommands(cli: Cli): void {
  command<[string, string], Omit<ScanWishes, "everyHours"> & { every?: number }>(cli, {
    usage: "scan <collection> <url-file-or-folder>",
    summary: "read a site, repository, export or folder, and watch the links that it cites",
    group: "Every day",
    examples: [
      "scan guides https://guides.example.edu/ --every 24",
      "scan theses ./theses --dry-run",
      "scan guides export.xml",
    ],
    options: [
      numberOption("--every <hours>", "scan it again at this interval", 1, MOST_HOURS),
      option("--dry-run", "show what would happen, and change nothing"),
      option("--kind <kind>", "what it is, if that should not be worked out").choices(Object.keys(CONNECTORS)),
      option("--name <name>", "what to call the source (default: its own title)"),
      option("--afresh", "read every page again, even those that seem not to have changed"),
    ],
    fetches: true,
    run: async (session, [collection, place], { every: everyHours, dryRun, kind, name, afresh }) =>
      (await import("./scan.ts")).scan(session, collection, place, { everyHours, dryRun, kind, name, afresh }),
  });
  command<[string], Switch>(cli, {
    usage: "linked-files <collection>",
    summary: "also watch the documents and data files that a collection's pages link to",
    group: "Watching links",
    examples: ["linked-files guides --on"],
    options: [
      option("--on", "add the files now, and follow the pages' edits").conflicts("off"),
      option("--off", "stop, and pause the files that nothing else cites"),
    ],
    run: async (session, [id], wanted) => (await import("./linked-files.ts")).linkedFiles(session, id, wanted),
  });
  command<[string, string | undefined], CitationFilter>(cli, {
    usage: "citations <collection> [url]",
    summary: "list where links are cited, and whether each place still has to be mended",
    group: "Problems and repairs",
    examples: ["citations guides --state to-fix", "citations guides https://example.org/report"],
    options: [
      option("--state <state>", "only those in this state").choices(["current", "to-fix", "dropped"]),
      option("--source <source>", "only those of one source or imported list"),
    ],
    run: async (session, [id, url], { state, source }) =>
      (await import("./sources.ts")).citations(session, id, { url, state, source }),
  });
  command<[string, string | undefined], SourceChanges>(cli, {
    usage: "sources <collection> [source]",
    summary: "list the sources with their last readings, or rename, reschedule, rescan or remove one",
    group: "Bringing links in",
    examples: [
      "sources guides",
      'sources guides "Research guides" --every 168',
      "sources guides export.xml --remove --retire",
    ],
    options: [
      option("--name <name>", "rename it"),
      numberOption("--every <hours>", "scan it at this interval; 0 ends its schedule", 0, MOST_HOURS),
      option("--rescan", "scan it again now"),
      option("--remove", "remove it, with its citations; its links stay").conflicts(["name", "every", "rescan"]),
      option("--retire", "with --remove, pause the links that nothing else cites"),
    ],
    fetches: true,
    run: async (session, [id, source], changes) => (await import("./sources.ts")).sources(session, id, source, changes),
  });
}
