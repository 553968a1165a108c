import type { Option } from "commander";
import type { InputOf } from "../../app/registry.ts";
import { counted } from "../../stats/figures.ts";
import type { Totals } from "../../store/health.ts";
import { type Cli, command, EXIT, option } from "../command.ts";
import { VISIT_COLUMNS } from "../output/columns.ts";
import { findingsInWords } from "../output/first-check.ts";
import type { Session } from "../session.ts";

export const searchOptions = (): Option[] => [
  option("--search <words>", "only links whose address, title, owner or tags hold these words"),
  option("--host <host>", "only links on this host"),
  option("--owner <owner>", "only this owner's links"),
  option("--tag <tag>", "only links with this tag"),
];
export type SearchOptions = Readonly<{ search?: string; host?: string; owner?: string; tag?: string }>;
export const searchOf = ({
  search,
  host,
  owner,
  tag,
}: SearchOptions): Pick<InputOf<"listResources">, "q" | "host" | "owner" | "tag"> => ({ q: search, host, owner, tag });

async function actOnLinks(
  session: Session,
  id: string,
  action: "pause" | "resume" | "remove" | "check",
  typed: readonly string[],
): Promise<number> {
  const [{ findLink }, { chunks }] = await Promise.all([import("../find.ts"), import("../../ports/many.ts")]);
  const ids: string[] = [];
  for (const each of typed) ids.push((await findLink(session, id, each)).id);
  const outcome = { pause: "paused", resume: "resumed", remove: "removed", check: "queued" }[action];
  const rows = await session.rows<{ url: string; outcome: string }>(["url", "outcome"]);
  let status: number = EXIT.done;
  for (const some of chunks(ids, 100)) {
    const { items, refused } = await session.call("changeResources", { id, action, ids: some });
    for (const { url } of items) rows.write({ url, outcome });
    for (const { reason } of refused) session.say(reason);
    if (refused.length > 0) status = EXIT.failed;
  }
  return status;
}

function declareStatus(cli: Cli): void {
  command<[string], SearchOptions & Pick<InputOf<"listResources">, "health">>(cli, {
    usage: "status <collection>",
    summary: "list a collection's links, and where each stands",
    group: "Every day",
    examples: ["status guides", "status guides --health problem --format csv"],
    options: [
      option("--health <health>", "only links that stand so").choices([
        "healthy",
        "problem",
        "suspect",
        "unchecked",
        "waiting",
        "paused",
      ]),
      ...searchOptions(),
    ],
    async run(session, [id], options) {
      const { name, totals, links, paused, ...figures } = await session.call("getCollection", { id });
      await session.print(
        [
          "url",
          "health",
          "condition",
          "verdict",
          "visits",
          "lastVisitAt",
          { name: "incident", value: ({ incident }) => incident?.problem },
          { name: "unconfirmed", value: ({ unconfirmed }) => unconfirmed?.problem },
        ],
        session.all("listResources", { id, health: options.health, ...searchOf(options) }),
      );
      const parts = Object.entries(totals).flatMap(([health, count]) => (count > 0 ? `${count} ${health}` : []));
      session.say(
        `${name}${paused ? " (paused)" : ""}: ${counted(links, "link")}${links > 0 ? `; ${parts.join(", ")}` : ""}.`,
      );
      for (const sentence of findingsInWords(figures)) session.say(sentence);
    },
  });
}

function declareHealth(cli: Cli): void {
  command<[string], { unchecked?: boolean }>(cli, {
    usage: "health <collection>",
    summary: "count a collection's links by health, day by day",
    group: "Watching links",
    examples: ["health guides", "health guides --unchecked"],
    options: [option("--unchecked", "instead, count the links that could not be checked, by host")],
    async run(session, [id], { unchecked }) {
      if (unchecked) {
        const hosts = session.all("listHosts", { id, health: "unchecked" });
        await session.print(["host", "links", "conditions"], hosts, "No link is unchecked.");
        return;
      }
      const { HEALTHS } = await import("../../store/health.ts");
      const rows = await session.rows<Totals & { date: string }>(["date", ...HEALTHS]);
      for await (const { date, totals } of session.all("listHealth", { id })) rows.write({ date, ...totals });
    },
  });
}

function declareHistory(cli: Cli): void {
  command<[string, string]>(cli, {
    usage: "history <collection> <url>",
    summary: "list a link's visits, latest first",
    group: "Watching links",
    examples: ["history guides https://example.org/guide"],
    async run(session, [collection, url]) {
      const { id } = await (await import("../find.ts")).findLink(session, collection, url);
      await session.print(
        ["id", ...VISIT_COLUMNS.slice(1)],
        session.all("listVisits", { id }),
        "It has not been visited yet.",
      );
      const { rhythm } = await session.call("getResource", { id });
      if (rhythm) session.say(rhythm);
    },
  });
}

function declarePausing(cli: Cli, action: "pause" | "resume", summary: string): void {
  command<[string, string[]], SearchOptions>(cli, {
    usage: `${action} <collection> [url...]`,
    summary,
    group: "Watching links",
    examples: [`${action} guides https://example.org/guide`, `${action} guides --host example.org`, `${action} guides`],
    options: searchOptions(),
    async run(session, [id, urls], options) {
      const search = searchOf(options);
      if (Object.values(search).some((value) => value !== undefined)) {
        if (urls.length > 0) throw new Error("Either name the links, or narrow them with options.");
        if (!Object.values(search).every((value) => value !== ""))
          throw new Error("An option that narrows the links must not be empty.");
        const job = await session.call("startResourceBatch", { id, action, all: true, ...search });
        return (await import("../batches.ts")).followBatch(session, job);
      }
      if (urls.length > 0) return actOnLinks(session, id, action, urls);
      const { name } = await session.call("updateCollection", { id, paused: action === "pause" });
      session.say(
        action === "pause" ? `Paused "${name}".` : `Resumed "${name}". Each link is visited when it next falls due.`,
      );
    },
  });
}

export function declareLinks(cli: Cli): void {
  declareStatus(cli);
  declareHealth(cli);
  declareHistory(cli);
  declarePausing(cli, "pause", "stop visiting some links, or a whole collection");
  declarePausing(cli, "resume", "visit them again");
  command<[string, string[]]>(cli, {
    usage: "recheck <collection> <url...>",
    summary: "have some links visited next, by serve, a deployment or the next run",
    group: "Watching links",
    examples: ["recheck guides https://example.org/guide"],
    run: (session, [id, urls]) => actOnLinks(session, id, "check", urls),
  });
  command<[string, string[]], { all?: boolean }>(cli, {
    usage: "remove <collection> [url...]",
    summary: "delete some links, or a whole collection, with their history",
    group: "Watching links",
    examples: ["remove guides https://example.org/guide", "remove guides --all"],
    options: [option("--all", "delete the whole collection")],
    async run(session, [id, urls], { all = false }) {
      if (all === urls.length > 0)
        throw new Error("Either name the links to remove, or give --all to delete the whole collection.");
      if (!all) return actOnLinks(session, id, "remove", urls);
      const { result } = await (await import("../jobs.ts")).followJob(
        session,
        await session.call("deleteCollection", { id }),
        "links deleted",
      );
      session.say(`Deleted "${id}" and its ${counted(Number(result?.removed), "link")}.`);
    },
  });
}
