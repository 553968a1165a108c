import { type Cli, command } from "../../../cli/command.ts";

export function declareCommands(cli: Cli): void {
  command<[string]>(cli, {
    usage: "statistics <collection>",
    summary: "say when a collection's content was made, and how well its replacements have restored it",
    group: "Knowing a collection",
    examples: ["statistics guides", "statistics guides --format jsonl"],
    run: async (session, [id]) => (await import("./statistics.ts")).statistics(session, id),
  });
}
