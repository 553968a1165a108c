// One row of the list: the edit itself, why it stands where it does, and what can be done with it.
import type { Child } from "hono/jsx";
import type { CollectionView } from "../../../app/collections.ts";
import { mayCurate } from "../../../console/collections/frame.tsx";
import type { Ctx } from "../../../console/env.ts";
import { withQuery } from "../../../console/frame/viewing.ts";
import { Slot } from "../../../console/slots.ts";
import { nameOf, Outside } from "../../../console/ui/address.tsx";
import { Button, Field, Form, PostButton } from "../../../console/ui/form.tsx";
import { Badge } from "../../../console/ui/page.tsx";
import { Moment } from "../../../console/ui/time.tsx";
import { grouped } from "../../../stats/figures.ts";
import { NOTE_CHARS } from "../operations/marks.ts";
import type { ChangeRow, ShownEdit } from "../row-shape.ts";
import { SCORES } from "../score.ts";
import { amountsOf, subjectOf } from "../wording.ts";
import { listPath } from "./filter.ts";

export type AboutChange = Readonly<{ change: ChangeRow; collection: CollectionView }>;

/** Buttons beside a change's own. It is drawn for every row, so a panel should load nothing. */
export const CHANGE_ACTIONS = new Slot<AboutChange>();

/** From this many standard deviations, the judge too calls a change unusual. */
const UNUSUAL = 2;

function Edit({ edit }: { edit: ShownEdit }): Child {
  const { kind, change, label, spans } = edit;
  const subject = subjectOf(edit);
  const Mark = { added: "ins", removed: "del" } as const;
  return (
    <p dir="auto" class={`edit is-${change} of-${kind}`}>
      {(subject || label) && (
        <span class="hint">
          {subject}
          {subject && label && ": "}
          {label && kind === "text" && "After "}
          {label && (kind === "data" ? label : <q>{label}</q>)}
        </span>
      )}
      {spans.map(({ text, change }) => {
        if (change === "same") return text;
        const Tag = Mark[change];
        return (
          <Tag>
            <span class="unseen">{change}: </span>
            {text}
          </Tag>
        );
      })}
    </p>
  );
}

function Badges({ change }: { change: ChangeRow }): Child {
  const { important, termsLost, termsGained, edits, surprise, pages, score } = change;
  const standsOut = score >= SCORES.notable;
  const lost = edits.find(({ file, change }) => file && change === "removed")?.file;
  const badges = [
    important && <Badge tone="info">Important</Badge>,
    ...termsLost.map((term) => <Badge tone="bad">Lost “{term}”</Badge>),
    ...termsGained.map((term) => <Badge tone="warn">Gained “{term}”</Badge>),
    standsOut && lost && <Badge tone="bad">{lost === "data" ? "Data removed" : "Document removed"}</Badge>,
    standsOut && surprise >= UNUSUAL && pages === 1 && <Badge>Unusual for this page</Badge>,
  ].filter(Boolean);
  return badges.length > 0 && <div class="row">{badges}</div>;
}

/** `anchor` names the row, so that the screen comes back to it after a form. */
type RowProps = AboutChange & Readonly<{ c: Ctx; anchor: string; extras: Child; isInGroup: boolean }>;

function Buttons({ c, change, anchor }: RowProps): Child {
  const { id, seen, important, note, visitId } = change;
  const action = listPath(c, "/marks");
  const about = `for ${nameOf(change)}`;
  const toggle = (name: string, isSet: boolean, label: string): Child => (
    <PostButton action={action} fields={{ ids: id, anchor, [name]: String(!isSet) }} about={about}>
      {label}
    </PostButton>
  );
  if (seen) return toggle("seen", seen, "Not seen");
  return (
    <>
      {toggle("seen", seen, "Seen")}
      {toggle("important", important, important ? "Not important" : "Important")}
      <PostButton action={listPath(c, "/incident")} fields={{ ids: id, visitId }} about={about}>
        Make an incident
      </PostButton>
      <details data-asks>
        <summary class="button">
          {note ? "Edit the note" : "Add a note"}
          <span class="unseen"> {about}</span>
        </summary>
        <Form id={`note-${anchor}`} action={listPath(c, "/note")} fields={{ ids: id, anchor }}>
          <Field name="note" label="Note" value={note} maxlength={NOTE_CHARS} />
          <Button look="primary">Save the note</Button>
        </Form>
      </details>
    </>
  );
}

export function Row(props: RowProps): Child {
  const { c, change, collection, anchor, extras, isInGroup } = props;
  const { url, time, pages, group, seen, note, markedBy, visitId, beforeVisitId, hasMoreEdits } = change;
  const comparison = withQuery(`/visits/${visitId}`, { before: beforeVisitId });
  const isMany = pages > 1 && !isInGroup;
  const everyPage = withQuery(listPath(c), { group, cursor: undefined });
  return (
    <li id={anchor} class={seen ? "change is-seen" : "change"}>
      <div class="change-head">
        <h3 dir="auto">
          <a href={isMany ? everyPage : comparison} data-step>
            {isMany ? `The same edit on ${grouped(pages)} pages` : nameOf(change)}
          </a>
        </h3>
        <span class="hint">
          <Moment at={time} />
        </span>
      </div>
      <p class="hint">
        {isMany && (
          <>
            Such as <a href={comparison}>{nameOf(change)}</a>,{" "}
          </>
        )}
        <Outside url={url} />
      </p>
      <Badges change={change} />
      {seen ? <p class="hint">Seen. {change.summary}</p> : change.edits.map((edit) => <Edit edit={edit} />)}
      {hasMoreEdits && !seen && (
        <p class="hint">
          {amountsOf(change) && `In all, ${amountsOf(change)}. `}
          <a href={comparison}>
            See the whole change<span class="unseen"> to {nameOf(change)}</span>
          </a>
        </p>
      )}
      {note && (
        <p class="change-note" dir="auto">
          {note} <span class="hint">{markedBy}</span>
        </p>
      )}
      <div class="row change-actions">
        {mayCurate(collection) && <Buttons {...props} />}
        {extras}
      </div>
    </li>
  );
}
