import type { LinkEntry } from "../../formats/links/entry.ts";
import type { Condition } from "../../judge/terms.ts";
import { messageOf } from "../../ports/errors.ts";
import { counted } from "../../stats/figures.ts";
import type { VisitRequest, Web } from "../../web/contract.ts";
import { type Cli, command, EXIT, encodingOption, option } from "../command.ts";
import type { RowWriter } from "../output/rows.ts";
import type { Session } from "../session.ts";

type CheckRow = Readonly<{
  url: string;
  finalUrl: string | null;
  status: number | null;
  condition: Condition;
  title: string | null;
  reasons: readonly string[];
}>;

async function checkOne(
  web: Web,
  { url, cited, problem, title }: LinkEntry,
  options: Pick<VisitRequest, "ignoreRobots" | "signal">,
): Promise<CheckRow> {
  const unseen = { url: url ?? cited, finalUrl: null, status: null, title: null };
  if (url === undefined) return { ...unseen, condition: "invalid", reasons: [problem ?? "This is not a web address."] };
  const { look, PATIENCE_MS } = await import("../../pipeline/look.ts");
  const mayInferTimeout = async (): Promise<boolean> => true;
  const seen = await look(web, { url, ...options, expectation: { title }, patienceMs: PATIENCE_MS, mayInferTimeout });
  if (seen.outcome === "deferred") {
    const isByRule = seen.cause === "left-alone" || seen.cause === "budget";
    const why = isByRule ? "A rule for its host forbids the visit" : "The site has been turning our requests away";
    return {
      ...unseen,
      condition: isByRule ? "disallowed" : "blocked",
      reasons: [`${why}, so this link was not tried.`],
    };
  }
  const { exchange, assessment, page } = seen;
  const { condition, reasons } = assessment;
  return {
    url,
    finalUrl: exchange.finalUrl,
    status: exchange.status ?? null,
    condition,
    title: page?.title || null,
    reasons,
  };
}

/** Stores nothing, yet keeps the rules that the store has for hosts. */
async function webUnderRules(session: Session): Promise<Web> {
  const { listHostRules, setHostRule } = await import("../../web/host-rules.ts");
  const rules = await session
    .home("read")
    .then(({ table }) => listHostRules(table))
    .catch((error) => {
      session.say(`The rules for hosts could not be read, so none applies. ${messageOf(error)}`);
      return [];
    });
  const { table, web } = await session.home("none");
  for (const rule of rules) await setHostRule(table, rule);
  return web;
}

/** Writes rows in the order of the input. A link that Ctrl-C or a fault of ours cuts off has none, and costs no other its row. */
async function checkAll(
  session: Session,
  entries: readonly LinkEntry[],
  rows: RowWriter<CheckRow>,
  ignoreRobots?: boolean,
): Promise<CheckRow[]> {
  const [{ Lanes, HOSTS_AT_ONCE }, { hostOf }, { groupBy }, web] = await Promise.all([
    import("../../pipeline/embedded/lanes.ts"),
    import("../../page/address.ts"),
    import("../../ports/many.ts"),
    webUnderRules(session),
  ]);
  const signal = session.interruption();
  const ended = new Map<number, CheckRow | undefined>();
  let written = 0;
  function writeWhile(isReady: () => boolean): void {
    for (; isReady(); written++) {
      const row = ended.get(written);
      if (row) rows.write(row);
    }
  }

  const lanes = new Lanes<[number, LinkEntry]>(HOSTS_AT_ONCE, async ([place, entry]): Promise<void> => {
    const row = await checkOne(web, entry, { ignoreRobots, signal }).catch((error) => {
      if (!signal.aborted) session.say(`${entry.url} could not be checked: ${messageOf(error)}`);
      return undefined;
    });
    if (signal.aborted) return lanes.clear();
    ended.set(place, row);
    writeWhile(() => ended.has(written));
    session.progress.show("links checked", ended.size, entries.length, () => lanes.leastMsLeft());
  });
  for (const [host, lane] of groupBy(entries.entries(), ([, { url }]) => (url ? hostOf(url) : "")))
    lanes.add(host, lane);
  await lanes.idle();
  writeWhile(() => written < entries.length);
  return [...ended.values()].filter((row) => row !== undefined);
}

export function declareCheck(cli: Cli): void {
  command<[string[]], { ignoreRobots?: boolean; encoding?: string }>(cli, {
    usage: "check <url-or-file...>",
    summary: "look at links once, and store nothing",
    group: "Every day",
    examples: ["check https://example.org/guide", "check links.csv --format csv > checked.csv"],
    options: [option("--ignore-robots", "visit even where robots.txt forbids it"), encodingOption()],
    fetches: true,
    local: true,
    async run(session, [args], { ignoreRobots, encoding }) {
      const [{ readInputs }, { groupOf }, { groupBy }] = await Promise.all([
        import("../inputs.ts"),
        import("../../judge/terms.ts"),
        import("../../ports/many.ts"),
      ]);
      const { inputs, unread } = await readInputs(session, args, encoding);
      const byAddress = groupBy(
        inputs.flatMap(({ entries }) => entries),
        (entry) => entry.url ?? entry.cited,
      );
      const entries = [...byAddress.values()].flatMap((same) => same.slice(0, 1));
      const rows = await session.rows<CheckRow>([
        "url",
        { name: "finalUrl", csvOnly: true },
        "status",
        "condition",
        "title",
        "reasons",
      ]);

      const checked = await checkAll(session, entries, rows, ignoreRobots);
      rows.end();

      const groups = checked.map(({ condition }) => groupOf(condition));
      const [fine, unsure] = ["fine", "cannot-tell"].map(
        (wanted) => groups.filter((group) => group === wanted).length,
      ) as [number, number];
      const problems = groups.length - fine - unsure;
      if (groups.length > 1)
        session.say(
          `${counted(groups.length, "link")}: ${fine} fine, ${problems} with a problem, ${unsure} that could not be checked.`,
        );
      const left = entries.length - checked.length;
      if (left > 0) session.say(`Left out ${counted(left, "link")}.`);
      if (unread + left > 0) return EXIT.failed;
      return problems > 0 ? EXIT.found : EXIT.done;
    },
  });
}
