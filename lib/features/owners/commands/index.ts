import { type Cli, command, listOption, option } from "../../../cli/command.ts";
import type { OwnersOptions, WorklistOptions } from "./owners.ts";

export function declareCommands(cli: Cli): void {
  command<[string], OwnersOptions>(cli, {
    usage: "owners <collection>",
    summary: "list who looks after the citing pages, give them addresses, and switch their digests on",
    group: "Telling people",
    examples: [
      "owners guides",
      "owners guides --addresses staff.csv --digest weekly",
      'owners guides --address "Ann Reed=ann@example.org"',
    ],
    options: [
      option("--addresses <file>", "read names and mail addresses from a list, or - for standard input"),
      listOption("--address <name=address>", "give one owner an address, or with nothing after = take it away"),
      option("--digest <cadence>", "how often, at most, each owner is written to").choices(["daily", "weekly", "off"]),
      option("--renew-link <name>", "end the link in an owner's digests so far, and send them a new one"),
    ],
    run: async (session, [id], options) => (await import("./owners.ts")).owners(session, id, options),
  });
  command<[string], WorklistOptions>(cli, {
    usage: "worklist <collection>",
    summary: "list the citations that need mending, by owner and page",
    group: "Telling people",
    examples: ["worklist guides", 'worklist guides --owner "Ann Reed" --format csv', "worklist guides --unowned"],
    options: [
      option("--owner <name>", "only this owner's"),
      option("--unowned", "only those that have no owner").conflicts("owner"),
    ],
    run: async (session, [id], options) => (await import("./owners.ts")).worklist(session, id, options),
  });
}
