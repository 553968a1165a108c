import type { InputOf } from "../../app/registry.ts";
import type { VisitView } from "../../app/visits.ts";
import { LABELS, type Label } from "../../judge/terms.ts";
import { DEFAULT_DETECTOR, DETECTOR_NAMES } from "../../research/reference/names.ts";
import { type Cli, command, option } from "../command.ts";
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
    group: "Problems and repairs",
    examples: ["label fine INCIDENT", "label topic-shift VISIT", "label undo VISIT"],
    async run(session, [label, ids]) {
      if (!CHOICES.includes(label)) throw new Error(`The label must be one of ${CHOICES.join(", ")}.`);
      return (await import("../each.ts")).actOnEach(session, COLUMNS, ids, (id) => relabel(session, id, label));
    },
  });
  command<[string], { use?: InputOf<"setDetector">["detector"] }>(cli, {
    usage: "detector <collection>",
    summary: "show or choose the detector that judges a collection's changes",
    group: "Research",
    examples: ["detector guides", "detector guides --use svm-ramp", "detector guides --use default"],
    options: [option("--use <detector>", "the one to use from now on").choices([DEFAULT_DETECTOR, ...DETECTOR_NAMES])],
    async run(session, [id], { use }) {
      const row = await (use
        ? session.call("setDetector", { id, detector: use })
        : session.call("getDetector", { id }));
      await session.print(["detector", "labels", "threshold"], [row]);
    },
  });
}
