// The pages that could stand in for a lost one, with the evidence for each.
import type { Child } from "hono/jsx";
import { isUnderWay } from "../../../app/jobs/record.ts";
import type { OutputOf } from "../../../app/registry.ts";
import { nameOf, Outside } from "../../../console/ui/address.tsx";
import { PostButton } from "../../../console/ui/form.tsx";
import { Working } from "../../../console/ui/job.tsx";
import { Badge, Callout, Card, Disclosure, Facts, type Tone } from "../../../console/ui/page.tsx";
import { Table } from "../../../console/ui/table.tsx";
import { Ago } from "../../../console/ui/time.tsx";
import { counted, percent } from "../../../stats/figures.ts";
import { mayBeUsed } from "../usable.ts";

type Search = OutputOf<"getReplacements">;
type Candidate = Search["items"][number];

type Deciding = Readonly<{ action: string; fields: Readonly<Record<string, string>> }>;

/** Where a curator's choices are posted. */
type Actions = Readonly<{ search: string; decide: Deciding }>;

const KINDS: Readonly<Record<Candidate["kind"], Readonly<{ label: string; tone: Tone }>>> = {
  same: { label: "The same page", tone: "good" },
  similar: { label: "Only similar", tone: "plain" },
  substitute: { label: "Substitute", tone: "warn" },
};

const BASES: Readonly<Record<NonNullable<Search["basis"]>, string>> = {
  snapshot: "Our last good snapshot",
  "archived-copy": "The best archived copy",
  "no-copy": "The link's text and the collection's other pages",
};

function Offer({ candidate, decide }: { candidate: Candidate; decide?: Deciding }): Child {
  const { url, kind, reasons } = candidate;
  return (
    <li class="offer">
      <div>
        <div class="row">
          <strong dir="auto">{nameOf(candidate)}</strong>
          <Badge tone={KINDS[kind].tone}>{KINDS[kind].label}</Badge>
        </div>
        <Outside url={url} />
        <p class="hint">{reasons.join(" ")}</p>
      </div>
      {decide && mayBeUsed(candidate) && (
        <PostButton
          action={decide.action}
          fields={{ ...decide.fields, action: "replace", url }}
          look={kind === "same" ? "primary" : undefined}
          about={url}
        >
          Use this page
        </PostButton>
      )}
    </li>
  );
}

function Offers({ items, decide }: { items: readonly Candidate[]; decide?: Deciding }): Child {
  return (
    <ul class="list">
      {items.map((candidate) => (
        <Offer candidate={candidate} decide={decide} />
      ))}
    </ul>
  );
}

function Evidence({ search: { items, basis, signature, keyPhrases } }: { search: Search }): Child {
  const facts = {
    "Compared with": basis && BASES[basis],
    "Its most telling words": signature.join(", "),
    "Its key phrases": keyPhrases.join("; "),
  };
  return (
    <Disclosure summary="Show the evidence">
      <Facts facts={facts} />
      <Table
        caption="How alike each page is"
        rows={items}
        columns={[
          { head: "Page", kind: "main", cell: ({ url }) => <Outside url={url} /> },
          {
            head: "Wording (shingles)",
            kind: "number",
            cell: ({ resemblance }) => resemblance !== undefined && percent(resemblance),
          },
          { head: "Subject (cosine)", kind: "number", cell: ({ cosine }) => percent(cosine) },
          { head: "Restoration error", kind: "number", cell: ({ restorationError }) => restorationError?.toFixed(3) },
        ]}
      />
    </Disclosure>
  );
}

function Doubt({ search: { items, basis } }: { search: Search }): Child {
  if (items.length === 0) return <p>No page was found that could stand in for this one.</p>;
  return (
    <Callout tone="warn">
      {basis === "no-copy"
        ? "No copy of the lost page is known. This is a substitute on its subject, so read it before you use it."
        : "The page itself was not found. This is only like it, so read it before you use it."}
    </Callout>
  );
}

function Findings({ search, decide }: { search: Search; decide?: Deciding }): Child {
  const { items, notes } = search;
  const sure = items.filter(({ kind }) => kind === "same");
  const first = (sure.length > 0 ? sure : items.filter(mayBeUsed)).slice(0, 1);
  const rest = items.filter((candidate) => !first.includes(candidate));
  return (
    <>
      {sure.length === 0 && <Doubt search={search} />}
      {first.length > 0 && <Offers items={first} decide={decide} />}
      {notes.length > 0 && <p class="hint">{notes.join(" ")}</p>}
      <div>
        {rest.length > 0 && (
          <Disclosure summary={`Show ${counted(rest.length, "other page")}`}>
            <Offers items={rest} decide={decide} />
          </Disclosure>
        )}
        <Evidence search={search} />
      </div>
    </>
  );
}

type Props = Readonly<{ search: Search; searchesTheWeb: boolean; actions?: Actions }>;

/** A viewer, who has no `actions`, sees it only once there has been a search. */
export function Replacements({ search, searchesTheWeb, actions }: Props): Child {
  const { searchedAt, job } = search;
  if (!actions && !searchedAt) return null;
  const where = searchesTheWeb ? "its site, this collection and the web" : "its site and this collection";
  const hint = searchedAt ? (
    <>
      Searched {where} <Ago at={searchedAt} />.
    </>
  ) : (
    `The page may have moved. A search looks through ${where}.`
  );
  const button = actions && !isUnderWay(job) && (
    <PostButton action={actions.search} look={searchedAt ? "quiet" : "primary"}>
      {searchedAt ? "Search again" : "Find a replacement"}
    </PostButton>
  );
  return (
    <Card id="replacements" title="The best replacement" hint={hint} actions={button}>
      <Working job={job} label="Looking for replacements" />
      {searchedAt && !isUnderWay(job) && <Findings search={search} decide={actions?.decide} />}
    </Card>
  );
}
