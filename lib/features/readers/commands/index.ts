import { type Cli, command, option } from "../../../cli/command.ts";
import type { ReadersOptions } from "./readers.ts";

export function declareCommands(cli: Cli): void {
  command<[string], ReadersOptions>(cli, {
    usage: "readers <collection>",
    summary: "publish a script that sends your pages' readers to replacements and archived copies",
    group: "Telling people",
    examples: ["readers guides --on", "readers guides --on --out site/linkdrift.js", "readers guides --off"],
    options: [
      option("--on", "publish it, or bring it up to date now"),
      option("--off", "take it down").conflicts(["on", "out"]),
      option(
        "--public-hosts <hosts>",
        "publish it, counting these hosts as public though their addresses are private; separate them with commas",
      ).conflicts("off"),
      option("--out <file.js>", "also save it, to serve it from a site of your own"),
    ],
    run: async (session, [id], options) => (await import("./readers.ts")).readers(session, id, options),
  });
}
