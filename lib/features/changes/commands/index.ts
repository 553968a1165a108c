import { type Cli, command, commandGroup, option } from "../../../cli/command.ts";
import type { ChangesOptions, MarkOptions } from "./changes.ts";

function declareFeeds(cli: Cli): void {
  const feed = commandGroup(
    cli,
    "feed",
    "make, list and revoke the Atom feeds of a collection's changes",
    "Telling people",
  );
  command<[string]>(feed, {
    usage: "create <collection>",
    summary: "make a secret address for a feed reader",
    examples: ["feed create guides"],
    async run(session, [id]) {
      const made = await session.call("createChangeFeed", { id });
      const url = URL.parse(made.url, session.server)?.href ?? made.url;
      await session.print(["id", "url"], [{ ...made, url }]);
      const where = url.startsWith("/") ? ' It follows the address at which "linkdrift serve" answers.' : "";
      session.say(`Keep the address now, since it is not shown again.${where}`);
    },
  });
  command<[string]>(feed, {
    usage: "list <collection>",
    summary: "list the feeds, and who made them",
    examples: ["feed list guides"],
    async run(session, [id]) {
      await session.print(["id", "by", "createdAt"], session.all("listChangeFeeds", { id }), "There are no feeds.");
    },
  });
  command<[string, string]>(feed, {
    usage: "revoke <collection> <id>",
    summary: "make a feed's address stop working",
    examples: ["feed revoke guides FEED_ID"],
    async run(session, [id, feedId]) {
      await session.call("revokeChangeFeed", { id, feedId });
      session.say("The feed is revoked.");
    },
  });
}

export function declareCommands(cli: Cli): void {
  command<[string], ChangesOptions>(cli, {
    usage: "changes <collection>",
    summary: "list what has changed on a collection's pages, the most notable first",
    group: "Every day",
    examples: [
      "changes guides",
      "changes guides --since 2026-01-01 --term equity",
      "changes guides --output week.xlsx",
    ],
    options: [
      option("--since <date>", "the start, as an ISO date or time (default: a week before the end)"),
      option("--until <date>", "the last day, or the end as a time (default: now)"),
      option("--state <state>", "only the changes that are marked so").choices(["unseen", "seen", "important"]),
      option("--term <text>", "only the changes that gained or lost this watched term"),
      option("--group <group>", "only the pages that have one edit"),
      option("--owner <owner>", "only the links of this owner"),
      option("--search <words>", "only the links whose address, title, owner or tags have these words"),
      option("--output <file>", "save them as a spreadsheet (.xlsx or .csv)"),
    ],
    run: async (session, [id], options) => (await import("./changes.ts")).changes(session, id, options),
  });
  command<[string, string[]], MarkOptions>(cli, {
    usage: "mark <collection> <id...>",
    summary: "mark changes as seen or important, note something on them, or make them incidents",
    group: "Watching links",
    examples: ["mark guides CHANGE_ID --seen", 'mark guides CHANGE_ID --important --note "Asked the agency"'],
    options: [
      option("--seen", "they have been read"),
      option("--no-seen", "they are to be read again"),
      option("--important", "they matter, and their snapshots are kept for good"),
      option("--no-important", "they do not"),
      option("--note <text>", "a note; an empty one takes the old one away"),
      option("--incident", "make an incident of each"),
    ],
    run: async (session, [id, ids], options) => (await import("./changes.ts")).mark(session, id, ids, options),
  });
  declareFeeds(cli);
}
