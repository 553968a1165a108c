// A page shaded by the age of its passages. Each shade has its date in words beside it.

import { Hono } from "hono";
import type { Child } from "hono/jsx";
import type { OutputOf } from "../../../app/registry.ts";
import { asked, type ConsoleEnv, type Ctx } from "../../../console/env.ts";
import { localDay, startOfDay } from "../../../console/frame/zone.ts";
import { linkOf, linkPath, showLink } from "../../../console/link/frame.tsx";
import type { LinkInCollection } from "../../../console/slots.ts";
import { Button, Checkbox, Field, Form } from "../../../console/ui/form.tsx";
import { Badge, Callout, Card, Empty, Pager } from "../../../console/ui/page.tsx";
import { dayOf } from "../../../console/ui/time.tsx";
import { DAY_MS, type Iso } from "../../../ports/clock.ts";
import { runsBy } from "../../../ports/many.ts";
import { counted, grouped } from "../../../stats/figures.ts";
import { whyNoCopy } from "../../archives/screens/index.ts";
import { WITHOUT_HISTORY } from "../passage.ts";

type Dating = OutputOf<"getPassages">;
type Passage = Dating["items"][number];
type Run = readonly [Passage, ...Passage[]];

const PASSAGES_PER_PAGE = 300;

/** Newest first. */
const AGES = [
  { label: "Up to a week old", mostDays: 7 },
  { label: "A month", mostDays: 30 },
  { label: "Three months", mostDays: 90 },
  { label: "A year", mostDays: 365 },
  { label: "Older, or in the oldest copy", mostDays: Infinity },
] as const;

/** With no copy that lacks it, a passage may be of any age. */
function shadeOf({ firstSeen, after }: Passage, seenAt: Iso): string {
  if (!firstSeen) return "undated";
  const ageDays = after ? (Date.parse(seenAt) - Date.parse(firstSeen)) / DAY_MS : Infinity;
  return `age-${AGES.findIndex(({ mostDays }) => ageDays <= mostDays)}`;
}

function whenOf({ method, after, by, editedAt }: Passage): string {
  const span = after && [...new Set([dayOf(after), dayOf(by)])].join(" to ");
  if (method === "unknown") return "Date unknown";
  if (method === "inferred") return `Probably ${span ?? `before ${dayOf(by)}`}`;
  const appeared = span ? `Appeared ${span}` : `Already there on ${dayOf(by)}`;
  return editedAt ? `${appeared}, reworded by ${dayOf(editedAt)}` : appeared;
}

const runsOf = (passages: readonly Passage[]): Run[] =>
  runsBy(passages, (first, next) => whenOf(first) === whenOf(next) && first.addedSince === next.addedSince);

function Shaded({
  passages,
  seenAt,
  addedWords,
}: {
  passages: readonly Passage[];
  seenAt: Iso;
  addedWords: string;
}): Child {
  return (
    <>
      <ul class="legend">
        {AGES.map(({ label }, at) => (
          <li>
            <span class={`swatch age-${at}`} />
            {label}
          </li>
        ))}
      </ul>
      <ol class="passages">
        {runsOf(passages).map((run) => (
          <li class={`${shadeOf(run[0], seenAt)} ${run[0].method}`}>
            <div>
              <p class="hint">{whenOf(run[0])}</p>
              {run[0].addedSince && <Badge tone="info">{addedWords}</Badge>}
            </div>
            <div class="stack">
              {run.map(({ text }) => (
                <p dir="auto">{text}</p>
              ))}
            </div>
          </li>
        ))}
      </ol>
    </>
  );
}

function WithoutHistory({ link }: Pick<LinkInCollection, "link">): Child {
  return (
    <Callout tone="warn">
      {WITHOUT_HISTORY} For observed dates, <a href={linkPath(link, "/archives")}>learn from its old copies</a>.
    </Callout>
  );
}

/** `occasion` is what happened on the day `since`. */
function News({
  dating,
  path,
  only,
  occasion,
}: {
  dating: Dating;
  path: string;
  only: boolean;
  occasion: string;
}): Child {
  const { items, since } = dating;
  const added = items.filter(({ addedSince }) => addedSince).length;
  const unsure = items.filter(({ addedSince, by }) => !addedSince && by.slice(0, 10) > since.slice(0, 10)).length;
  return (
    <>
      <p class="sentence">
        {added === 0 ? "None" : grouped(added)} of its {counted(items.length, "passage")} {added === 1 ? "is" : "are"}{" "}
        known to have appeared after {dayOf(since)}
        {occasion}.
      </p>
      {unsure > 0 && (
        <p class="hint">For {counted(unsure, "passage")}, there is no copy near enough to that day to tell.</p>
      )}
      <Form action={path} method="get" class="filters since">
        <Field name="since" type="date" label="New since" value={localDay(Date.parse(since))} />
        <Checkbox name="only" label="Only what is new" checked={only} />
        <Button>Show</Button>
      </Form>
    </>
  );
}

function Dated({
  c,
  link: { link },
  dating,
  seenAt,
}: {
  c: Ctx;
  link: LinkInCollection;
  dating: Dating;
  seenAt: Iso;
}): Child {
  const only = asked(c, "only") !== undefined;
  const start = Math.max(0, Number.parseInt(asked(c, "cursor") ?? "", 10) || 0);
  const end = start + PASSAGES_PER_PAGE;
  const chosen = dating.items.filter(({ addedSince }) => addedSince || !only);
  const origin = dating.since === link.addedAt ? "added" : "cited";
  const [occasion, addedWords] = asked(c, "since")
    ? ["", `New since ${dayOf(dating.since)}`]
    : [`, when the link was ${origin}`, `New since the link was ${origin}`];
  return (
    <Card title="When each passage appeared" hint={`The page as it was on ${dayOf(seenAt)}, without its short lines.`}>
      {dating.items[0]?.method !== "observed" ? (
        <WithoutHistory link={link} />
      ) : (
        <News dating={dating} path={linkPath(link, "/passages")} only={only} occasion={occasion} />
      )}
      {chosen.length > 0 && <Shaded passages={chosen.slice(start, end)} seenAt={seenAt} addedWords={addedWords} />}
      <Pager cursor={end < chosen.length ? String(end) : undefined} />
    </Card>
  );
}

async function passagesScreen(c: Ctx): Promise<Response> {
  const subject = await linkOf(c);
  const dating = await c.var.call("getPassages", { id: subject.link.id, since: startOfDay(asked(c, "since")) });
  const { seenAt, items } = dating;
  const content =
    seenAt && items.length > 0 ? (
      <Dated c={c} link={subject} dating={dating} seenAt={seenAt} />
    ) : (
      <Empty title="Nothing to date">
        {seenAt
          ? "The page has no passage of 50 characters or more."
          : whyNoCopy((await c.var.call("getCopies", { id: subject.link.id })).healthyAt)}
      </Empty>
    );
  return showLink(c, subject, "Passages", content);
}

export const passageRoutes = new Hono<ConsoleEnv>().get("/resources/:id/passages", passagesScreen);
