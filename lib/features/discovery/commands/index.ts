import { type Cli, command, numberOption, option } from "../../../cli/command.ts";
import type { DiscoverOptions } from "./discovery.ts";

export function declareCommands(cli: Cli): void {
  command<[string], DiscoverOptions>(cli, {
    usage: "discover <collection>",
    summary: "fetch the new links on a collection's pages, and suggest those that are on its topic",
    group: "Finding more links",
    examples: ["discover ebola", "discover ebola --all-links --per-day 500", "discover ebola --daily on"],
    options: [
      option("--all-links", "also follow the links that the pages have had all along"),
      numberOption("--per-day <count>", "from now on, the most links to fetch in a day (at first: 100)", 1),
      option("--daily <choice>", "only switch daily discovery on or off").choices(["on", "off"]).conflicts("allLinks"),
    ],
    fetches: true,
    run: async (session, [id], options) => (await import("./discovery.ts")).discover(session, id, options),
  });
}
