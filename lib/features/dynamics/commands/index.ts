import { type Cli, command, numberOption, option } from "../../../cli/command.ts";
import type { ScheduleOptions } from "./dynamics.ts";

export function declareCommands(cli: Cli): void {
  command<[string], { pages?: boolean }>(cli, {
    usage: "dynamics <collection>",
    summary: "measure how a collection's pages change, keep to its topic, gain and lose links, and die",
    group: "Knowing a collection",
    examples: ["dynamics guides", "dynamics guides --pages --format csv"],
    options: [option("--pages", "print a row for each page")],
    run: async (session, [id], { pages }) => (await import("./dynamics.ts")).measure(session, id, pages),
  });
  command<[string, string | undefined], ScheduleOptions>(cli, {
    usage: "schedule <collection> [adaptive-or-fixed]",
    summary: "visit each page as often as its changes are worth, or show whether that is done",
    group: "Knowing a collection",
    examples: [
      "schedule guides adaptive",
      "schedule guides adaptive --min-hours 12 --max-hours 336",
      "schedule guides fixed",
    ],
    options: [
      numberOption("--min-hours <hours>", "the shortest interval (default: the collection's usual one)", 1),
      numberOption("--max-hours <hours>", "the longest interval (default: 168)", 1),
    ],
    run: async (session, [id, choice], options) =>
      (await import("./dynamics.ts")).schedule(session, id, choice, options),
  });
}
