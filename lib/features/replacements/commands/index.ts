import { type Cli, command } from "../../../cli/command.ts";

export function declareCommands(cli: Cli): void {
  command<[string, string]>(cli, {
    usage: "replacements <collection> <url>",
    summary: "find and rank pages that could stand in for a lost one",
    group: "Problems and repairs",
    examples: ["replacements guides https://example.org/lost"],
    fetches: true,
    run: async (session, [collection, url]) =>
      (await import("./replacements.ts")).replacements(session, collection, url),
  });
  command<[string, string, string]>(cli, {
    usage: "replace <collection> <url> <new-url>",
    summary: "give a link a new address; it keeps its history, and its incident is closed",
    group: "Problems and repairs",
    examples: ["replace guides https://example.org/lost https://example.org/found"],
    run: async (session, args) => (await import("./replacements.ts")).replace(session, ...args),
  });
}
