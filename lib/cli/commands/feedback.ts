import type { VisitView } from "../../app/visits.ts";
import { LABELS, type Label } from "../../judge/terms.ts";
import { type Cli, command } from "../command.ts";
import type { Columns } from "../output/rows.ts";
import type { Session } from "../session.ts";

const COLUMNS: Columns<VisitView> = [
  "id",
  "url",
  "time",
  "verdict",
  { name: "label", value: (row) => row.label?.label },
];
const CHOICES = [...LABELS, "undo"];

/** An incident has the id of the visit that opened it. Such an id is taken for the incident's. */
async function relabel(session: Session, id: string, label: Label | "undo"): Promise<VisitView> {
  const { isRefusal } = await import("../find.ts");
  const kind = await session.call("getIncident", { id }).then(
    () => "Incident" as const,
    (error) => (isRefusal(error, "not-found") ? ("Visit" as const) : Promise.reject(error)),
  );
  return label === "undo" ? session.call(`unlabel${kind}`, { id }) : session.call(`label${kind}`, { id, label });
}

export function declareFeedback(cli: Cli): void {
  command<[Label | "undo", string[]]>(cli, {
    usage: "label <label> <visit-or-incident...>",
    summary: `teach the judge what a visit or incident really was: ${CHOICES.join(", ")}`,
    group: "Watching links",
    examples: ["label fine INCIDENT", "label topic-shift VISIT", "label undo VISIT"],
    async run(session, [label, ids]) {
      if (!CHOICES.includes(label)) throw new Error(`The label must be one of ${CHOICES.join(", ")}.`);
      return (await import("../each.ts")).actOnEach(session, COLUMNS, ids, (id) => relabel(session, id, label));
    },
  });
}
