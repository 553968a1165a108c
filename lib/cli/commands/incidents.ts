import type { IncidentView } from "../../app/incidents.ts";
import type { InputOf } from "../../app/registry.ts";
import { everyItem } from "../../ports/records.ts";
import { type Cli, command, EXIT, forceOption, option } from "../command.ts";
import { unconfirmedInWords } from "../output/first-check.ts";
import type { Columns } from "../output/rows.ts";
import type { Session } from "../session.ts";
import { type SearchOptions, searchOf, searchOptions } from "./links.ts";

const COLUMNS: Columns<IncidentView> = [
  "id",
  "url",
  "problem",
  "since",
  { name: "state", value: (row) => row.resolution ?? row.state },
  "reasons",
];
const OPEN_STATES = ["new", "unconfirmed", "confirmed", "snoozed"];
const ACTIONS = ["fine", "problem", "snooze", "replace", "stop", "undo"];

type ListOptions = SearchOptions &
  Readonly<{ state?: IncidentView["state"] }> &
  Pick<InputOf<"listIncidents">, "problem">;

type TriageAction = InputOf<"decideIncident">["action"];
type TriageOptions = SearchOptions &
  Pick<InputOf<"startIncidentBatch">, "until" | "seenAt" | "all" | "collection" | "state" | "problem"> &
  Readonly<{ url?: string; force?: boolean }>;

async function triage(session: Session, action: TriageAction, ids: string[], options: TriageOptions): Promise<number> {
  const { until, url, force, seenAt, all = false, collection, state, problem } = options;
  const filters = { collection, state, problem, ...searchOf(options) };
  if (!ACTIONS.includes(action)) throw new Error(`The action must be one of ${ACTIONS.join(", ")}.`);
  if (all === ids.length > 0) throw new Error("Either name the incidents, or give --all for all that match.");
  if (!all && Object.values(filters).some(Boolean))
    throw new Error("The options that narrow the incidents need --all.");
  const { actOnEach } = await import("../each.ts");
  const columns = COLUMNS.slice(0, -1);
  if (action === "replace" || action === "undo" || (ids.length === 1 && !seenAt)) {
    if (all || seenAt) throw new Error(`"triage ${action}" takes neither --all nor --seen-at.`);
    return actOnEach(session, columns, ids, async (id) => {
      const decided = await session.call("decideIncident", { id, action, until, url, force });
      if (decided.warning) session.say(decided.warning);
      if (action === "snooze") session.say(`Snoozed until ${decided.decision?.until}.`);
      if (action === "replace") await (await import("../elsewhere.ts")).offerElsewhere(session, decided.resourceId);
      return decided;
    });
  }
  const [{ followBatch, sayHowToUndo }, { chunks }] = await Promise.all([
    import("../batches.ts"),
    import("../../ports/many.ts"),
  ]);
  if (all) {
    const input = { action, until, seenAt, all, ...filters, state: state ?? "new" };
    return followBatch(session, await session.call("startIncidentBatch", input));
  }
  const rows = await session.rows(columns);
  let status: number = EXIT.done;
  for (const some of chunks(ids, 100)) {
    const { items, batchId } = await session.call("decideIncidents", { ids: some, action, until, seenAt });
    for (const { id, incident, refused } of items) {
      if (incident) rows.write(incident);
      else session.say(`${id}: ${refused}`);
    }
    if (items.some(({ refused }) => refused)) status = EXIT.failed;
    if (batchId && items.some(({ incident }) => incident)) sayHowToUndo(session, batchId);
  }
  return status;
}

export function declareIncidents(cli: Cli): void {
  command<[string | undefined], ListOptions>(cli, {
    usage: "incidents [collection]",
    summary: "list open incidents, worst first",
    group: "Every day",
    examples: ["incidents", "incidents guides --state new --host example.org", "incidents guides --state closed"],
    options: [
      option("--state <state>", "only incidents in this state").choices([...OPEN_STATES, "closed"]),
      option("--problem <problem>", "only this problem, such as not-found or parked"),
      ...searchOptions(),
    ],
    async run(session, [collection], { state, problem, ...search }) {
      if (state !== "closed") {
        await session.print(
          COLUMNS,
          everyItem(async (cursor) => {
            const page = await session.call("listIncidents", {
              collection,
              state,
              problem,
              ...searchOf(search),
              cursor,
              limit: 500,
            });
            for (const { name } of (!cursor && page.rebuilding) || [])
              session.say(`"${name}" is left out, because its index is being rebuilt. Try again in a few minutes.`);
            if (!page.cursor && page.unconfirmed > 0 && (state ?? "new") === "new")
              session.say(unconfirmedInWords(page.unconfirmed));
            return page;
          }),
          "No open incidents.",
        );
      } else if (collection === undefined) throw new Error("Name the collection whose closed incidents you want.");
      else await session.print(COLUMNS, session.all("listClosedIncidents", { id: collection }), "No closed incidents.");
    },
  });
  command<[TriageAction, string[]], TriageOptions>(cli, {
    usage: "triage <action> [incident...]",
    summary: `decide on incidents: ${ACTIONS.join(", ")}`,
    group: "Every day",
    examples: [
      "triage fine INCIDENT",
      "triage snooze INCIDENT --until 2030-09-01",
      "triage replace INCIDENT --url https://example.org/new",
      "triage fine --all --collection guides --host example.org",
      "triage undo INCIDENT",
    ],
    options: [
      option("--until <date>", "the date or time at which a snooze ends (default: in a week)"),
      option("--url <url>", "the address that replaces the link"),
      forceOption(),
      option("--seen-at <time>", "when you looked: leave alone an incident that has changed since"),
      option("--all", "all open incidents that match the options below"),
      option("--collection <collection>", "only this collection's"),
      option("--state <state>", "only those in this state (default: new)").choices(OPEN_STATES),
      option("--problem <problem>", "only this problem, such as not-found or parked"),
      ...searchOptions(),
    ],
    fetches: true,
    run: (session, [action, ids], options) => triage(session, action, ids, options),
  });
  command<[string]>(cli, {
    usage: "undo <batch>",
    summary: "take back a decision on many links, or a rewrite, by the id that activity lists",
    group: "Problems and repairs",
    examples: ["undo BATCH"],
    run: async (session, [id]) =>
      (await import("../batches.ts")).followBatch(session, await session.call("undoBatch", { id })),
  });
  command<[string]>(cli, {
    usage: "activity <collection>",
    summary: "list who did what, latest first",
    group: "Problems and repairs",
    examples: ["activity guides"],
    run: async (session, [id]) =>
      void (await session.print(["at", "by", "did", "batchId"], session.all("listActivity", { id }))),
  });
}
