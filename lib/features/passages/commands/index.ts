import { type Cli, command, option } from "../../../cli/command.ts";
import { archiveOptions } from "../../archives/commands/index.ts";
import type { DateOptions } from "./date.ts";

export function declareCommands(cli: Cli): void {
  command<[string], DateOptions>(cli, {
    usage: "date <url>",
    summary: "say when each passage of a page first appeared",
    group: "Archives and exports",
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
    run: async (session, [url], options) => (await import("./date.ts")).date(session, url, options),
  });
}
