// Deciding on one incident: the buttons, what has been decided, and where the curator goes next.

import type { Child } from "hono/jsx";
import type { IncidentView } from "../../app/incidents.ts";
import type { InputOf } from "../../app/registry.ts";
import { shorten } from "../../page/text.ts";
import { asked, type Ctx, idOf } from "../env.ts";
import { goTo } from "../frame/notice.ts";
import type { Posted } from "../frame/submit.ts";
import { useViewing } from "../frame/viewing.ts";
import { startOfDay } from "../frame/zone.ts";
import { nameOf } from "../ui/address.tsx";
import { Button, Field, Form, Key, PostButton } from "../ui/form.tsx";
import { Callout } from "../ui/page.tsx";
import { Ago, dayOf, Moment } from "../ui/time.tsx";
import { DecisionButtons, didTo, ForceBox, RESOLUTION_WORDS, SnoozeField } from "./decisions.tsx";
import { incidentPath } from "./filters.ts";

/** Who did what, with the way to take it back. */
export function Decided({ incident, action }: { incident: IncidentView; action?: string }): Child {
  const { decision, closedAt, resolution, state } = incident;
  if (closedAt && (resolution === "recovered" || resolution === "settled")) {
    return (
      <Callout tone="good">
        {RESOLUTION_WORDS[resolution]} <Ago at={closedAt} />, which closed this incident.
      </Callout>
    );
  }
  const undo = action && (
    <PostButton action={action} fields={{ action: "undo", version: incident.version }} shortcut="u">
      Undo
    </PostButton>
  );
  return (
    decision && (
      <Callout action={undo}>
        <strong>{decision.by}</strong> {didTo("this link", decision)} (<Ago at={decision.at} />
        ).{" "}
        {decision.until && (
          <>
            The snooze {state === "snoozed" ? "ends" : "ended"} on <Moment at={decision.until} />.
          </>
        )}
      </Callout>
    )
  );
}

type DecideProps = Readonly<{ action: string; version: string; onward: string }>;

export function Decide({ action, version, onward }: DecideProps): Child {
  const typed = useViewing().refused?.typed;
  return (
    <div class="decide">
      <Form id="decide" action={action} fields={{ onward, version }} class="contents">
        <DecisionButtons />
      </Form>
      <details data-asks open={typed?.has("until")}>
        <summary class="button" aria-keyshortcuts="z">
          Snooze until… <Key shortcut="z" />
        </summary>
        <Form id="snooze" action={action} fields={{ action: "snooze", onward, version }} class="filters">
          <SnoozeField required />
          <Button look="primary">Put it off</Button>
        </Form>
      </details>
      <details data-asks open={typed?.has("url")}>
        <summary class="button" aria-keyshortcuts="r">
          Replace the link <Key shortcut="r" />
        </summary>
        <Form id="replace" action={action} fields={{ action: "replace", onward, version }} class="stack">
          <Field name="url" label="The new address" required hint="It is looked at before it is taken." />
          <ForceBox />
          <div>
            <Button look="primary">Replace</Button>
          </div>
        </Form>
      </details>
    </div>
  );
}

/** Leaves room in the notice for a warning. */
const NAME_CHARS = 60;

export async function decide(c: Ctx, form: Posted): Promise<Response> {
  const action = form.choice<InputOf<"decideIncident">["action"]>("action");
  const { warning, ...incident } = await c.var.call("decideIncident", {
    id: idOf(c),
    action,
    url: form.optional("url"),
    force: form.ticked("force"),
    until: startOfDay(form.optional("until")),
    version: form.optional("version") ?? asked(c, "version"),
  });
  const { id, decision, version } = incident;
  const here = incidentPath(c, id);
  if (action === "undo" || !decision) return goTo(c, here, "You undid the decision.");
  const did = `You ${didTo(`“${shorten(nameOf(incident), NAME_CHARS)}”`, decision)}`;
  // The curator stays where there is something more to see or do about this link.
  const stays = warning || (action === "replace" && (await c.var.call("listElsewhere", { id })).items.length > 0);
  const onward = stays ? undefined : form.optional("onward");
  return goTo(c, onward ?? here, {
    text: `${did}${decision.until ? ` until ${dayOf(decision.until)}` : ""}. ${warning ?? ""}`.trim(),
    tone: warning ? "warn" : undefined,
    // The incident's own screen has an Undo already.
    undo: onward ? { action: incidentPath(c, id, "/decision"), fields: { action: "undo", version } } : undefined,
  });
}
