// Where links are cited, for a whole collection or for one source.
import { Hono } from "hono";
import type { Child } from "hono/jsx";
import { collectionOf, showCollection } from "../../../console/collections/frame.tsx";
import { asked, type ConsoleEnv, type Ctx, idOf } from "../../../console/env.ts";
import { withQuery } from "../../../console/frame/viewing.ts";
import { linkPath } from "../../../console/link/frame.tsx";
import { Named, Outside, shortAddress } from "../../../console/ui/address.tsx";
import { Button, Field, Form } from "../../../console/ui/form.tsx";
import { Badge, Card, Pager, Tabs, type Tone } from "../../../console/ui/page.tsx";
import { Table } from "../../../console/ui/table.tsx";
import { CITATION_STATES, type CitationState } from "../../../store/citations/state.ts";
import type { CitationRow } from "../operations/citations.ts";

const STATES: Readonly<Record<CitationState, readonly [label: string, tone: Tone]>> = {
  current: ["Current", "plain"],
  "to-fix": ["To fix", "warn"],
  dropped: ["Dropped", "plain"],
};

function linkCell({ resourceId, url, text, sentence, citedAs, state }: CitationRow): Child {
  return (
    <div>
      <Named href={linkPath({ id: resourceId })} title={text} url={url} />
      {sentence && (
        <div class="hint" dir="auto">
          {sentence}
        </div>
      )}
      {state === "to-fix" && (
        <div class="hint">
          Still cited as <span class="address">{shortAddress(citedAs)}</span>
        </div>
      )}
    </div>
  );
}

function pageCell({ citedBy, citingUrl, recordId, source, owner, editUrl }: CitationRow): Child {
  const name = citedBy ?? (recordId && `Record ${recordId}`) ?? undefined;
  return (
    <div dir="auto">
      {citingUrl ? (
        <Outside url={citingUrl}>{name}</Outside>
      ) : (
        (name ?? (source ? shortAddress(source) : "Added by hand"))
      )}
      <div class="hint">
        {owner} {editUrl && <Outside url={editUrl}>Edit</Outside>}
      </div>
    </div>
  );
}

/** `path` is the screen that it stands on, and `kept` is what that screen needs in its query. */
export async function citationsCard(
  c: Ctx,
  title: string,
  path: string,
  source?: string,
  kept: Readonly<Record<string, string | undefined>> = {},
): Promise<Child> {
  const [state, q] = [CITATION_STATES.find((each) => each === asked(c, "state")), asked(c, "q")];
  const { items, cursor } = await c.var.call("listCitations", {
    id: idOf(c),
    source,
    state,
    q,
    cursor: asked(c, "cursor"),
    limit: 50,
  });
  const tabs = [undefined, ...CITATION_STATES].map((each) => ({
    label: each ? STATES[each][0] : "All",
    href: `${withQuery(path, { ...kept, q, state: each })}#citations`,
    current: each === state,
  }));
  return (
    <Card id="citations" title={title}>
      <Tabs label="Citations by state" tabs={tabs} />
      <Form action={`${path}#citations`} method="get" fields={{ ...kept, state }} class="filters" id="find-citations">
        <Field name="q" label="Link's address or title" type="search" value={q} maxlength={200} />
        <Button>Search</Button>
      </Form>
      <Table
        caption={title}
        rows={items}
        empty={cursor ? "None among the first links. The next page looks further." : "There are no such citations."}
        columns={[
          { head: "Link", kind: "main", cell: linkCell },
          { head: "Cited by", cell: pageCell },
          { head: "State", cell: ({ state }) => <Badge tone={STATES[state][1]}>{STATES[state][0]}</Badge> },
        ]}
      />
      <Pager cursor={cursor} />
    </Card>
  );
}

async function citationsScreen(c: Ctx): Promise<Response> {
  const [collection, source] = [await collectionOf(c), asked(c, "source")];
  const title = source ? `Citations in ${shortAddress(source)}` : "Citations";
  return showCollection(c, collection, "Citations", await citationsCard(c, title, c.req.path, source, { source }));
}

export const citationRoutes = new Hono<ConsoleEnv>().get("/collections/:id/citations", citationsScreen);
