import { type Cli, command, numberOption, option } from "../../../cli/command.ts";
import type { ConnectOptions } from "./connect.ts";
import type { FixOptions } from "./fix.ts";

export function declareCommands(cli: Cli): void {
  command<[string], FixOptions>(cli, {
    usage: "fix <collection>",
    summary: "write accepted addresses into WordPress, MediaWiki, Koha and folders",
    group: "Every day",
    examples: ["fix guides --dry-run", "fix guides", "fix guides --undo"],
    options: [
      option("--dry-run", "show what would be written, and write nothing"),
      option("--preview <id>", "write only what that dry run showed").conflicts(["dryRun", "undo"]),
      option("--undo", "put back the pages that the last fix wrote"),
      numberOption("--run <number>", "undo this run, and not the last", 1).implies({ undo: true }),
      option("--history", "list the runs").conflicts(["dryRun", "undo", "preview", "run"]),
    ],
    fetches: true,
    run: async (session, [id], options) => (await import("./fix.ts")).fix(session, id, options),
  });
  command<[string, string | undefined], ConnectOptions>(cli, {
    usage: "connect <collection> [source]",
    summary: "give the credential with which a WordPress, MediaWiki or Koha is read and mended, or list them",
    group: "Problems and repairs",
    examples: [
      "connect guides https://blog.example.edu/ --user ann",
      "connect catalogue koha --url https://staff.example.edu/ --user CLIENT-ID < secret.txt",
      "connect guides",
    ],
    options: [
      option("--user <name>", "the user's, bot's or API key's name; the password is read from standard input"),
      option("--url <url>", "the address of Koha's staff interface"),
      option("--remove", "forget the credential").conflicts(["user", "url"]),
    ],
    fetches: true,
    run: async (session, [id, source], options) => (await import("./connect.ts")).connect(session, id, source, options),
  });
}
