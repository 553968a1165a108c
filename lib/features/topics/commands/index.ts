import { type Cli, command, commandGroup, option } from "../../../cli/command.ts";

const topic = () => import("./topic.ts");

export function declareCommands(program: Cli): void {
  const cli = commandGroup(program, "topic", "learn a collection's topic, and apply it", "Knowing a collection");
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
