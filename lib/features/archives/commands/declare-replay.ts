import { type Cli, command, listOption, option } from "../../../cli/command.ts";
import type { ReplayOptions } from "./replay.ts";

export function declareReplay(cli: Cli): void {
  command<[string[]], ReplayOptions>(cli, {
    usage: "replay <warc-or-wacz...>",
    summary: "judge archived captures as if they were visits; nothing is fetched or sent",
    group: "Problems and repairs",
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
