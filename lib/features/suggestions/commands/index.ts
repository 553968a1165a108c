import { type Cli, command, option } from "../../../cli/command.ts";

const DECISIONS = {
  accept: "add suggested links to the collection",
  reject: "turn suggested links down for good",
} as const;

export function declareCommands(cli: Cli): void {
  command<[string], { state: "waiting" | "accepted" | "rejected" }>(cli, {
    usage: "suggestions <collection>",
    summary: "list the links that are suggested for a collection, best first",
    group: "Finding more links",
    examples: ["suggestions ebola", "suggestions ebola --state rejected"],
    options: [
      option("--state <state>", "which to list").choices(["waiting", "accepted", "rejected"]).default("waiting"),
    ],
    run: async (session, [id], { state }) => (await import("./suggestions.ts")).list(session, id, state),
  });
  for (const action of ["accept", "reject"] as const) {
    command<[string, string[]], { all?: boolean; undo?: boolean }>(cli, {
      usage: `${action} <collection> [url...]`,
      summary: DECISIONS[action],
      group: "Finding more links",
      examples: [`${action} ebola https://example.org/outbreak`, `${action} ebola --all`],
      options: [
        option("--all", "every suggestion that waits"),
        option("--undo", "put them back in the queue").conflicts("all"),
      ],
      run: async (session, [id, urls], { all, undo }) =>
        (await import("./suggestions.ts")).decide(session, id, undo ? "undo" : action, urls, all),
    });
  }
}
