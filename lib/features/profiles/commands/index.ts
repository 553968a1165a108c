import { type Cli, command, numberOption, option } from "../../../cli/command.ts";
import { refuseUnwritable } from "../../../cli/reports.ts";
import type { Session } from "../../../cli/session.ts";
import type { Compared, Comparison } from "../compare.ts";

type Options = Readonly<{ archives?: boolean; social?: boolean; sample?: number; last?: boolean; report?: string }>;

/** The collections' ids, each once. A wrong name is found out before any work is done. */
async function idsOf(session: Session, names: readonly string[]): Promise<Map<string, string>> {
  const { MOST_COMPARED } = await import("../compare.ts");
  if (names.length > MOST_COMPARED) throw new Error(`At most ${MOST_COMPARED} collections can be compared at once.`);
  const found = new Map<string, string>();
  for (const given of names) {
    const { id, name } = await session.call("getCollection", { id: given });
    found.set(id, name);
  }
  return found;
}

/** People read a column for each collection more easily than a row of a dozen figures. */
async function drawTables(session: Session, { profiles, spreads }: Comparison): Promise<void> {
  const { LABELS, MISSING, share, shownFor, valueText } = await import("../wording.ts");
  async function draw<Row>(head: string, rows: readonly Row[], nameOf: (row: Row) => string, cell: Cell<Row>) {
    const columns = profiles.map((profile) => ({
      name: profile.collection,
      value: ({ row }: { row: Row }) => cell(profile, row),
    }));
    const wrapped = rows.map((row) => ({ row }));
    if (head !== "metric" && rows.length > 0) session.terminal.stdout.write("\n");
    await session.print([{ name: head, value: ({ row }) => nameOf(row) }, ...columns], wrapped);
  }
  const ranks = (list: "topics" | "hosts"): number[] =>
    [0, 1, 2, 3, 4].filter((at) => profiles.some((profile) => profile[list][at]));
  const rank = (at: number): string => String(at + 1);

  await draw("metric", shownFor(profiles), (metric) => LABELS[metric].name, valueText);
  await draw("topic", ranks("topics"), rank, ({ topics }, at) => {
    const found = topics[at];
    return found && `${found.topic} (${share(found.rate, found.margin)})`;
  });
  await draw("host", ranks("hosts"), rank, ({ hosts }, at) => hosts[at] && `${hosts[at].host} (${hosts[at].links})`);
  if (profiles.length === 1) return;
  const names = profiles.map(({ collection }) => collection);
  await draw("distance", names, String, ({ distances }, name) => {
    const to = distances.find(({ collection }) => collection === name);
    return to && (to.distance === null ? MISSING : `${share(to.distance)} by ${to.metrics} metrics`);
  });
  const telling = spreads.filter(({ spread }) => spread > 0).slice(0, 3);
  const told = telling.map(({ metric, spread }) => `${LABELS[metric].name.toLowerCase()} (σ ${share(spread)})`);
  if (told.length > 0) session.say(`What tells them apart best: ${told.join(", ")}.`);
}

type Cell<Row> = (profile: Compared, row: Row) => string | undefined;

async function printRows(session: Session, { profiles }: Comparison): Promise<void> {
  const { METRICS } = await import("../profile.ts");
  const metrics = METRICS.map((name) => ({ name, value: (row: Compared) => row.metrics[name] }));
  const distances = profiles.map(({ collection }) => ({
    name: `distance to ${collection}`,
    value: (row: Compared) => row.distances.find((to) => to.collection === collection)?.distance,
  }));
  const topics = { name: "topics", value: (row: Compared) => row.topics.map(({ topic }) => topic) };
  await session.print<Compared>(
    ["collection", "links", "pages", ...metrics, topics, ...(profiles.length > 1 ? distances : [])],
    profiles,
  );
}

async function profile(session: Session, [names]: [string[]], options: Options): Promise<void> {
  const { last, report, archives, social, sample } = options;
  const [{ followJob }, { basisOf, whyMissing }] = await Promise.all([
    import("../../../cli/jobs.ts"),
    import("../wording.ts"),
  ]);
  if (report !== undefined) await refuseUnwritable(report);
  const collections = await idsOf(session, names);
  for (const [id, name] of last ? [] : collections)
    await followJob(
      session,
      await session.call("measureProfile", { id, archives, social, sample }),
      `Profiling ${name}`,
    );

  const [id = "", ...others] = collections.keys();
  const comparison = await session.call("compareProfiles", { id, with: others });
  await (session.options.format === "table" ? drawTables : printRows)(session, comparison);
  for (const each of comparison.profiles) {
    session.say(`${each.collection}: ${basisOf(each)}`);
    for (const why of whyMissing(each)) session.say(`  Missing. ${why}`);
  }
  if (report === undefined) return;
  const { html } = await session.call("getProfileReport", { id, with: others });
  await (await import("node:fs/promises")).writeFile(report, html);
  session.say(`Wrote ${report}.`);
}

export function declareCommands(cli: Cli): void {
  command<[string[]], Options>(cli, {
    usage: "profile <collection...>",
    summary: "characterize collections, and compare them",
    group: "Knowing a collection",
    examples: ["profile ebola", "profile ebola zika --archives --report profiles.html"],
    options: [
      option("--archives", "ask the web archive, for the archival rate and earlier publication dates"),
      option("--social", "ask the social networks that have a key, for the social index rate"),
      numberOption("--sample <links>", "how many links of each collection to ask about (default: 100)", 1),
      option("--last", "show the profiles as they were last measured").conflicts(["archives", "social", "sample"]),
      option("--report <file.html>", "also write one HTML file with the charts"),
    ],
    fetches: true,
    run: profile,
  });
}
