import { type Cli, command, forceOption } from "../../../cli/command.ts";

export function declareCommands(cli: Cli): void {
  command<[string, string | undefined]>(cli, {
    usage: "replacements <collection> [url]",
    summary: "find and rank pages that could stand in for a lost one, or for all that the first check found dead",
    group: "Problems and repairs",
    examples: ["replacements guides https://example.org/lost", "replacements guides"],
    fetches: true,
    async run(session, [collection, url]) {
      const { replacements, firstReplacements } = await import("./replacements.ts");
      return url === undefined ? firstReplacements(session, collection) : replacements(session, collection, url);
    },
  });
  command<[string, string, string], { force?: boolean }>(cli, {
    usage: "replace <collection> <url> <new-url>",
    summary: "give a link a new address that works; it keeps its history, and its incident is closed",
    group: "Problems and repairs",
    examples: ["replace guides https://example.org/lost https://example.org/found"],
    options: [forceOption()],
    fetches: true,
    run: async (session, args, { force }) => (await import("./replacements.ts")).replace(session, args, force),
  });
}
