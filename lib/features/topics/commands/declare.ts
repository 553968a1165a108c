import { type Cli, command, commandGroup, numberOption, option } from "../../../cli/command.ts";
import type { DiscoverOptions } from "../../discovery/commands/discovery.ts";
import type { ScheduleOptions } from "../../dynamics/commands/dynamics.ts";

const group = "Knowing a collection";

const topic = () => import("./topic.ts");
const dynamics = () => import("../../dynamics/commands/dynamics.ts");
const discovery = () => import("../../discovery/commands/discovery.ts");

function declareTopic(program: Cli): void {
  const cli = commandGroup(program, "topic", "learn a collection's topic, and apply it", group);
  command<[string], { against?: string }>(cli, {
    usage: "train <collection>",
    summary: "learn a collection's topic from its pages, and flag the members that are off it",
    examples: ["topic train ebola", "topic train ebola --against other-diseases"],
    options: [option("--against <collection>", "a collection on other topics (default: pages in general)")],
    fetches: true,
    run: async (session, [id], { against }) => (await topic()).train(session, id, against),
  });
  command<[string, string[]]>(cli, {
    usage: "score <collection> <url-or-warc...>",
    summary: "say whether pages are on a collection's topic",
    examples: ["topic score ebola https://example.org/outbreak", "topic score ebola crawl.warc.gz --format csv"],
    fetches: true,
    run: async (session, args) => (await topic()).score(session, ...args),
  });
  command<[string]>(cli, {
    usage: "show <collection>",
    summary: "say what a topic was learnt from, and list the members that are off it",
    examples: ["topic show ebola"],
    run: async (session, [id]) => (await topic()).show(session, id),
  });
  command<[string]>(cli, {
    usage: "forget <collection>",
    summary: "forget a collection's topic, which also ends discovery",
    examples: ["topic forget ebola"],
    run: async (session, [id]) => (await topic()).forget(session, id),
  });
}

function declareDynamics(cli: Cli): void {
  command<[string], { pages?: boolean }>(cli, {
    usage: "dynamics <collection>",
    summary: "measure how a collection's pages change, keep to its topic, gain and lose links, and die",
    group,
    examples: ["dynamics guides", "dynamics guides --pages --format csv"],
    options: [option("--pages", "print a row for each page")],
    run: async (session, [id], { pages }) => (await dynamics()).measure(session, id, pages),
  });
  command<[string, string | undefined], ScheduleOptions>(cli, {
    usage: "schedule <collection> [adaptive-or-fixed]",
    summary: "visit each page as often as its changes are worth, or show whether that is done",
    group,
    examples: [
      "schedule guides adaptive",
      "schedule guides adaptive --min-hours 12 --max-hours 336",
      "schedule guides fixed",
    ],
    options: [
      numberOption("--min-hours <hours>", "the shortest interval (default: the collection's usual one)", 1),
      numberOption("--max-hours <hours>", "the longest interval (default: 168)", 1),
    ],
    run: async (session, [id, choice], options) => (await dynamics()).schedule(session, id, choice, options),
  });
}

const DECISIONS = {
  accept: "add suggested links to the collection",
  reject: "turn suggested links down for good",
} as const;

function declareDiscovery(cli: Cli): void {
  command<[string], DiscoverOptions>(cli, {
    usage: "discover <collection>",
    summary: "fetch the new links on a collection's pages, and suggest those that are on its topic",
    group,
    examples: ["discover ebola", "discover ebola --all-links --per-day 500", "discover ebola --daily on"],
    options: [
      option("--all-links", "also follow the links that the pages have had all along"),
      numberOption("--per-day <count>", "from now on, the most links to fetch in a day (at first: 100)", 1),
      option("--daily <choice>", "only switch daily discovery on or off").choices(["on", "off"]).conflicts("allLinks"),
    ],
    fetches: true,
    run: async (session, [id], options) => (await discovery()).discover(session, id, options),
  });
  command<[string], { state: "waiting" | "accepted" | "rejected" }>(cli, {
    usage: "suggestions <collection>",
    summary: "list the links that are suggested for a collection, best first",
    group,
    examples: ["suggestions ebola", "suggestions ebola --state rejected"],
    options: [
      option("--state <state>", "which to list").choices(["waiting", "accepted", "rejected"]).default("waiting"),
    ],
    run: async (session, [id], { state }) => (await discovery()).list(session, id, state),
  });
  for (const action of ["accept", "reject"] as const) {
    command<[string, string[]], { all?: boolean; undo?: boolean }>(cli, {
      usage: `${action} <collection> [url...]`,
      summary: DECISIONS[action],
      group,
      examples: [`${action} ebola https://example.org/outbreak`, `${action} ebola --all`],
      options: [
        option("--all", "every suggestion that waits"),
        option("--undo", "put them back in the queue").conflicts("all"),
      ],
      run: async (session, [id, urls], { all, undo }) =>
        (await discovery()).decide(session, id, undo ? "undo" : action, urls, all),
    });
  }
}

export function declareInsight(cli: Cli): void {
  declareTopic(cli);
  declareDynamics(cli);
  declareDiscovery(cli);
}
