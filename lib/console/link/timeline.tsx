// A link's visits, latest first, with each run of like visits on one line.

import type { Child } from "hono/jsx";
import type { VisitView } from "../../app/visits.ts";
import { ABNORMAL_VERDICTS, groupOf } from "../../judge/terms.ts";
import { runsBy } from "../../ports/many.ts";
import { counted } from "../../stats/figures.ts";
import { Badge, type Tone } from "../ui/page.tsx";
import { wordsFor } from "../ui/terms.tsx";
import { dayOf, Moment, withLocalTimes } from "../ui/time.tsx";

export const isTroubled = ({ condition, verdict }: VisitView): boolean =>
  !["fine", "cannot-tell"].includes(groupOf(condition)) || ABNORMAL_VERDICTS.some((one) => one === verdict);

/** A visit in two or three words. */
export const outcomeOf = ({ condition, verdict }: VisitView): string =>
  wordsFor(condition === "ok" ? (verdict ?? "not-judged") : condition);

export function visitTone(visit: VisitView): Tone {
  if (isTroubled(visit)) return "bad";
  return visit.condition === "ok" ? "good" : "info";
}

const EVENT_WORDS = {
  opened: "Incident opened",
  changed: "The problem changed",
  recovered: "Recovered",
  settled: "A new normal",
} as const;

const standsOut = ({ event, label, notable }: VisitView): boolean => Boolean(event ?? label ?? notable);

/** A page that is well takes one line, however often it changed. */
const kindOf = (visit: VisitView): string =>
  visit.verdict?.match(/^(no|normal)-change$/) && visit.condition === "ok" ? "as usual" : outcomeOf(visit);

const runsOf = (visits: readonly VisitView[]): [VisitView, ...VisitView[]][] =>
  runsBy(visits, (first, next) => !standsOut(first) && !standsOut(next) && kindOf(first) === kindOf(next));

function VisitLink({ visit }: { visit: VisitView }): Child {
  return (
    <a href={`/visits/${visit.id}`}>
      <Moment at={visit.time} />
    </a>
  );
}

function One({ visit }: { visit: VisitView }): Child {
  const { id, event, label, archive, reasons, notable } = visit;
  return (
    <>
      <div class="row">
        <strong>{outcomeOf(visit)}</strong>
        {event && <Badge tone={visitTone(visit)}>{EVENT_WORDS[event]}</Badge>}
        {notable && <Badge>Notable</Badge>}
        {archive && <Badge>From an archive</Badge>}
        <span class="when hint">
          <VisitLink visit={visit} />
        </span>
      </div>
      <p class="hint">
        {withLocalTimes(reasons.join(" "))} {label && `${label.by} labelled it “${wordsFor(label.label)}”.`}{" "}
        {event === "opened" && <a href={`/incidents/${id}`}>See the incident</a>}
      </p>
    </>
  );
}

function Many({ run }: { run: readonly [VisitView, ...VisitView[]] }): Child {
  const [latest] = run;
  const usual = kindOf(latest) === "as usual";
  const changes = run.filter(({ verdict }) => verdict === "normal-change").length;
  return (
    <details>
      <summary class="row">
        <strong>{usual ? "As usual" : outcomeOf(latest)}</strong>
        <span class="opener hint">
          {counted(run.length, "visit")}
          {usual && `, ${changes === 0 ? "no change" : counted(changes, "normal change")}`}
        </span>
        <span class="when hint">
          {[...new Set([run.at(-1) ?? latest, latest].map(({ time }) => dayOf(time)))].join(" to ")}
        </span>
      </summary>
      <ul class="hint">
        {run.map((visit) => (
          <li>
            <VisitLink visit={visit} /> {outcomeOf(visit)}
          </li>
        ))}
      </ul>
    </details>
  );
}

export function Timeline({ visits }: { visits: readonly VisitView[] }): Child {
  if (visits.length === 0) return <p class="hint">It has not been visited yet.</p>;
  return (
    <ol class="timeline">
      {runsOf(visits).map((run) => (
        <li class={visitTone(run[0])}>{run.length === 1 ? <One visit={run[0]} /> : <Many run={run} />}</li>
      ))}
    </ol>
  );
}
