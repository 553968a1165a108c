// Two snapshots side by side, with the changed words marked.
import type { Child } from "hono/jsx";
import type { ComparedRow, ComparisonView } from "../../app/comparisons.ts";
import type { VisitView } from "../../app/visits.ts";
import { counted } from "../../stats/figures.ts";
import { Badge, Callout, Disclosure } from "./page.tsx";
import { Moment, withLocalTimes } from "./time.tsx";

/** One side shows the words that were removed, and the other those that were added. */
type Side = "removed" | "added";
/** `near` is about where a row stands among the passages of each side's page. */
type PlacedRow = ComparedRow & Readonly<{ near: Readonly<Record<Side, number>> }>;
type Run = { changed: boolean; skipped: number; rows: PlacedRow[] };

/** A passage of one visit's page. */
export type Pointed = Readonly<{ visitId: string; text: string; near: number }>;
/** Draws what can be done about a passage that has changed. */
type Choices = (pointed: Pointed) => Child;

/** Changes that follow one another share a line of the grid, so that what went faces what came. */
function runsOf(rows: readonly ComparedRow[]): Run[] {
  const runs: Run[] = [];
  const passed = { removed: 0, added: 0 };
  for (const unplaced of rows) {
    const { change, skipped } = unplaced;
    const row = { ...unplaced, near: { removed: passed.removed + skipped, added: passed.added + skipped } };
    passed.removed += skipped + Number(change !== "added");
    passed.added += skipped + Number(change !== "removed");
    const changed = row.change !== "same" && row.change !== "moved";
    const last = runs.at(-1);
    if (last?.changed === changed && row.skipped === 0) last.rows.push(row);
    else runs.push({ changed, skipped: row.skipped, rows: [row] });
  }
  return runs;
}

function Passage({ row, side }: { row: ComparedRow; side: Side }): Child {
  const Mark = side === "added" ? "ins" : "del";
  const spans = row.spans.filter(({ change }) => change === "same" || change === side);
  if (spans.length === 0) return null;
  return (
    <p dir="auto" class={row.change === side ? "whole" : undefined}>
      {row.hidden && <Badge tone="warn">Hidden from readers</Badge>}{" "}
      {spans.map(({ text, change }) => (change === "same" ? text : <Mark>{text}</Mark>))}
    </p>
  );
}

type CellProps = Readonly<{ run: Run; side: Side; visit?: VisitView; choices?: Choices }>;

function Cell({ run, side, visit, choices }: CellProps): Child {
  const choicesFor = ({ change, spans, near }: PlacedRow): Child => {
    // An edited passage is offered once, on the side where it stands now.
    const isOffered = change === side || (change === "edited" && side === "added");
    const text = spans.flatMap((span) => (span.change === "same" || span.change === side ? span.text : [])).join("");
    return isOffered && visit && choices?.({ visitId: visit.id, text, near: near[side] });
  };
  const shows = run.rows.some(({ spans }) => spans.some(({ change }) => change === "same" || change === side));
  return (
    <div class={`${side} ${run.changed ? "changed" : "same"}`} aria-hidden={!run.changed && side === "added"}>
      {run.changed && shows && <span class="unseen">{side === "added" ? "After" : "Before"}</span>}
      {run.rows.map((row) => (
        <>
          <Passage row={row} side={side} />
          {choicesFor(row)}
        </>
      ))}
    </div>
  );
}

function whyNoPage({ status, condition }: VisitView): string {
  if (status === null) return "The site gave no page.";
  return condition === "ok" || status < 300
    ? "There is no copy of the page to show."
    : `The site answered with error ${status}.`;
}

function Heading({ name, visit }: { name: string; visit?: VisitView }): Child {
  return (
    <div>
      <h3>{name}</h3>
      {visit ? (
        <p class="hint">
          <Moment at={visit.time} />{" "}
          {visit.hasSnapshot ? (
            <a href={`/visits/${visit.id}/snapshot`}>
              Snapshot<span class="unseen"> from {name.toLowerCase()}</span>
            </a>
          ) : (
            whyNoPage(visit)
          )}
        </p>
      ) : (
        <p class="hint">No earlier version is kept.</p>
      )}
    </div>
  );
}

function Addresses({ urls, did }: { urls: readonly string[]; did: string }): Child {
  return (
    urls.length > 0 && (
      <Disclosure summary={`${counted(urls.length, "link")} ${did}`}>
        <ul class="hint">
          {urls.map((url) => (
            <li class="address">{url}</li>
          ))}
        </ul>
      </Disclosure>
    )
  );
}

export function Comparison({ comparison, choices }: { comparison: ComparisonView; choices?: Choices }): Child {
  const { before, after, rows, cutShort, damage, summary, unread, linksAdded, linksRemoved } = comparison;
  const both = before?.hasSnapshot && after.hasSnapshot;
  // With only one side, every word would be marked as changed, so no marks are shown.
  const shown = both ? "diff-body" : "diff-body unmarked";
  return (
    <>
      {damage && <Callout tone="warn">{withLocalTimes(damage)}</Callout>}
      {summary.length > 0 && <p dir="auto">{summary.join(" ")}</p>}
      {unread && <Callout tone="warn">{unread}</Callout>}
      <div class="diff">
        <div class="diff-head">
          <Heading name="Before" visit={before} />
          <Heading name="After" visit={after} />
        </div>
        {rows.length > 0 && (
          <section class={shown} tabindex={0} aria-label="The text before and after">
            {runsOf(rows).map((run) => (
              <>
                {run.skipped > 0 && <div class="fold">{counted(run.skipped, "unchanged passage")}</div>}
                <Cell run={run} side="removed" visit={before} choices={choices} />
                <Cell run={run} side="added" visit={after} choices={choices} />
              </>
            ))}
            {cutShort && <div class="fold">More changed than is shown here.</div>}
          </section>
        )}
      </div>
      {both && rows.length === 0 && !unread && <p class="hint">The text is the same in both.</p>}
      {both && <Addresses urls={linksAdded} did="added" />}
      {both && <Addresses urls={linksRemoved} did="removed" />}
    </>
  );
}
