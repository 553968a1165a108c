import type { Option } from "commander";
import { type Cli, command, listOption, numberOption, option } from "../../../cli/command.ts";
import type { DateOptions } from "../../passages/commands/date.ts";
import type { BackfillOptions } from "./backfill.ts";

const group = "Problems and repairs";

const archiveOptions = (): Option[] => [
  option("--archive <url>", "the base of a CDX server and its replay (default: the Wayback Machine)"),
  option("--archive-it <number>", "use this Archive-It collection"),
  option("--timemap <url>", "use Memento TimeMaps, at this address followed by the page's"),
  listOption("--from <file>", "use the captures in a WARC or WACZ file; may be repeated").conflicts([
    "archive",
    "archiveIt",
    "timemap",
  ]),
];

function declareHistory(cli: Cli): void {
  command<[string], BackfillOptions>(cli, {
    usage: "backfill <collection>",
    summary: "learn each page's habit from a web archive's copies; no mail is sent",
    group,
    examples: [
      "backfill guides",
      "backfill guides --archive-it 3308 --cited-at 2019-05-01",
      "backfill guides --from crawl.wacz",
    ],
    options: [
      ...archiveOptions(),
      option("--url <url>", "only this link"),
      numberOption("--captures <count>", "the most copies to fetch of each page (default: 60)", 1),
      option("--since <date>", "leave out older copies"),
      option("--cited-at <date>", "when the links were cited, for those that have no such date of their own"),
    ],
    fetches: true,
    run: async (session, [collection], options) =>
      (await import("./backfill.ts")).backfill(session, collection, options),
  });
  command<[string], DateOptions>(cli, {
    usage: "date <url>",
    summary: "say when each passage of a page first appeared",
    group,
    examples: ["date https://example.org/policy", "date https://example.org/policy --from crawl.warc.gz"],
    options: [
      ...archiveOptions(),
      option("--collection <collection>", "use only the stored copies of this collection's link").conflicts([
        "from",
        "archive",
        "archiveIt",
        "timemap",
      ]),
    ],
    fetches: true,
    run: async (session, [url], options) =>
      (await import("../../passages/commands/date.ts")).date(session, url, options),
  });
  command<[string, string]>(cli, {
    usage: "copies <collection> <url>",
    summary: "show a link's last good snapshot and its best archived copy, with a Robust Link to paste",
    group,
    examples: ["copies guides https://example.org/lost"],
    fetches: true,
    run: async (session, [collection, url]) =>
      (await import("../../replacements/commands/replacements.ts")).copies(session, collection, url),
  });
}

function declareReplacing(cli: Cli): void {
  command<[string, string]>(cli, {
    usage: "replacements <collection> <url>",
    summary: "find and rank pages that could stand in for a lost one",
    group,
    examples: ["replacements guides https://example.org/lost"],
    fetches: true,
    run: async (session, [collection, url]) =>
      (await import("../../replacements/commands/replacements.ts")).replacements(session, collection, url),
  });
  command<[string, string, string]>(cli, {
    usage: "replace <collection> <url> <new-url>",
    summary: "give a link a new address; it keeps its history, and its incident is closed",
    group,
    examples: ["replace guides https://example.org/lost https://example.org/found"],
    run: async (session, args) =>
      (await import("../../replacements/commands/replacements.ts")).replace(session, ...args),
  });
}

function declareForCollections(cli: Cli): void {
  command<[string]>(cli, {
    usage: "domains <collection>",
    summary: "list a collection's domains, first those that are about to lapse or have changed hands",
    group,
    examples: ["domains guides"],
    fetches: true,
    run: async (session, [id]) => (await import("../../statistics/commands/statistics.ts")).domains(session, id),
  });
  command<[string, string | undefined]>(cli, {
    usage: "save-pages <collection> [on-or-off]",
    summary: "have a collection's healthy pages saved in the Wayback Machine, or show whether they are",
    group,
    examples: ["save-pages guides on", "save-pages guides"],
    run: async (session, args) => (await import("../../statistics/commands/statistics.ts")).savePages(session, ...args),
  });
  command<[string]>(cli, {
    usage: "statistics <collection>",
    summary: "say when a collection's content was made, and how well its replacements have restored it",
    group: "Knowing a collection",
    examples: ["statistics guides", "statistics guides --format jsonl"],
    run: async (session, [id]) => (await import("../../statistics/commands/statistics.ts")).statistics(session, id),
  });
}

export function declareRepair(cli: Cli): void {
  declareHistory(cli);
  declareReplacing(cli);
  declareForCollections(cli);
}
