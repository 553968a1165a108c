import { type Cli, command, numberOption, option } from "../../../cli/command.ts";
import type { ReportOptions } from "./report.ts";

export function declareCommands(cli: Cli): void {
  command<[string], ReportOptions>(cli, {
    usage: "report <collection>",
    summary: "count the links watched, found broken and fixed, by month, owner and guide",
    group: "Knowing a collection",
    examples: ["report guides --out report.html", "report guides --months 3 --by owner --format csv"],
    options: [
      option("--out <file.html>", "also write the whole report as one printable file, with charts"),
      numberOption("--months <count>", "how many months it covers (default: 12)", 1, 60),
      option("--by <rows>", "which rows to print").choices(["month", "owner", "guide"]).default("month"),
    ],
    run: async (session, [id], options) => (await import("./report.ts")).report(session, id, options),
  });
}
