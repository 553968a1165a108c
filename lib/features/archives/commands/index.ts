import type { Option } from "commander";
import { type Cli, command, listOption, numberOption, option } from "../../../cli/command.ts";
import type { BackfillOptions } from "./backfill.ts";
import type { ReplayOptions } from "./replay.ts";

export const archiveOptions = (): Option[] => [
  option("--archive <url>", "the base of a CDX server and its replay (default: the Wayback Machine)"),
  option("--archive-it <number>", "use this Archive-It collection"),
  option("--timemap <url>", "use Memento TimeMaps, at this address followed by the page's"),
  listOption("--from <file>", "use the captures in a WARC or WACZ file; may be repeated").conflicts([
    "archive",
    "archiveIt",
    "timemap",
  ]),
];

export function declareCommands(cli: Cli): void {
  command<[string], BackfillOptions>(cli, {
    usage: "backfill <collection>",
    summary: "learn each page's habit from a web archive's copies; no mail is sent",
    group: "Archives and exports",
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
  command<[string, string]>(cli, {
    usage: "copies <collection> <url>",
    summary: "show a link's last good snapshot and its best archived copy, with a Robust Link to paste",
    group: "Archives and exports",
    examples: ["copies guides https://example.org/lost"],
    fetches: true,
    run: async (session, [collection, url]) => (await import("./copies.ts")).copies(session, collection, url),
  });
  command<[string, string | undefined]>(cli, {
    usage: "save-pages <collection> [on-or-off]",
    summary: "have a collection's healthy pages saved in the Wayback Machine, or show whether they are",
    group: "Archives and exports",
    examples: ["save-pages guides on", "save-pages guides"],
    run: async (session, args) => (await import("./saving.ts")).savePages(session, ...args),
  });
  command<[string[]], ReplayOptions>(cli, {
    usage: "replay <warc-or-wacz...>",
    summary: "judge archived captures as if they were visits; nothing is fetched or sent",
    group: "Archives and exports",
    examples: [
      "replay crawl-*.warc.gz",
      "replay site.wacz --pages-only --into guides",
      "replay crawl-*.warc.gz --seeds seeds.txt --off-topic",
    ],
    options: [
      option("--into <collection>", "store the captures as the history of a collection's links"),
      option("--pages-only", "leave out pictures, scripts and the like"),
      listOption("--seeds <url-or-file>", "only this address, or those that a file lists; may be repeated"),
      option("--off-topic", "print the ranges of dates in which each page was not itself, in place of every capture"),
    ],
    local: true,
    run: async (session, [paths], options) => (await import("./replay.ts")).replay(session, paths, options),
  });
}
