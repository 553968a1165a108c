import { type Cli, command } from "../../../cli/command.ts";

export function declareCommands(cli: Cli): void {
  command<[string]>(cli, {
    usage: "domains <collection>",
    summary: "list a collection's domains, first those that are about to lapse or have changed hands",
    group: "Problems and repairs",
    examples: ["domains guides"],
    fetches: true,
    run: async (session, [id]) => (await import("./domains.ts")).domains(session, id),
  });
}
