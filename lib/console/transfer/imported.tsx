// What an import would do, and then what it did, row by row.
import { Hono } from "hono";
import type { Child } from "hono/jsx";
import type { CollectionView } from "../../app/collections.ts";
import { type Earlier, importJob, type Tally } from "../../app/imports/job.ts";
import type { ImportRow } from "../../app/imports/reconcile.ts";
import type { JobView } from "../../app/jobs/job.ts";
import { isUnderWay } from "../../app/jobs/record.ts";
import { ENCODINGS } from "../../formats/links/encodings.ts";
import { shorten } from "../../page/text.ts";
import { counted, grouped } from "../../stats/figures.ts";
import { collectionPath, showCollection } from "../collections/frame.tsx";
import { jobOf, rowsOf } from "../collections/jobs.ts";
import { asked, type ConsoleEnv, type Ctx, idOf } from "../env.ts";
import { goTo } from "../frame/notice.ts";
import { type Posted, submit } from "../frame/submit.ts";
import { withQuery } from "../frame/viewing.ts";
import { Button, Form, Select } from "../ui/form.tsx";
import { JobProgress } from "../ui/job.tsx";
import { Card, Disclosure, Pager, Tabs } from "../ui/page.tsx";
import { Table } from "../ui/table.tsx";
import { ReplacesQuestion, RetireBox } from "./lists.tsx";

type Stage = "previews" | "imports";
type Result = Tally &
  Earlier &
  Readonly<{ source?: string; replaces?: string; encoding?: string; encodingAssumed?: boolean }>;
type List = Readonly<{ name: string; label: string; outcomes: readonly ImportRow["outcome"][] }>;

/** What needs a look comes first. */
const LISTS: readonly List[] = [
  { name: "left-out", label: "Left out", outcomes: ["invalid", "skipped"] },
  { name: "uncited", label: "No longer cited", outcomes: ["uncited", "retired"] },
  { name: "new", label: "New", outcomes: ["added"] },
  { name: "known", label: "Already there", outcomes: ["duplicate"] },
];

const MOST_CELL_CHARS = 200;

const countOf = (result: Result, { outcomes }: List): number => outcomes.reduce((sum, one) => sum + result[one], 0);

async function rowsCard(c: Ctx, job: JobView, result: Result, path: string): Promise<Child> {
  const lists = LISTS.filter((list) => countOf(result, list) > 0);
  const shown = lists.find(({ name }) => name === asked(c, "show")) ?? lists[0];
  if (!shown) return null;
  const { items, cursor } = await rowsOf<ImportRow>(c, job, ({ outcome }) => shown.outcomes.includes(outcome));
  const tabs = lists.map((list) => ({
    label: list.label,
    href: withQuery(path, { show: list.name }),
    current: list === shown,
    count: countOf(result, list),
  }));
  const linkOf = ({ title, url }: ImportRow): Child => (
    <div class="named">
      {title && <strong dir="auto">{shorten(title, MOST_CELL_CHARS)}</strong>}
      <span class={title ? "address hint" : "address"}>{shorten(url, MOST_CELL_CHARS) || "No address"}</span>
    </div>
  );
  return (
    <Card>
      <Tabs label="Rows of the list" tabs={tabs} />
      <Table
        caption={shown.label}
        rows={items}
        columns={[
          { head: "Link", kind: "main", cell: linkOf },
          ...(items.some(({ where }) => where) ? [{ head: "Where", cell: ({ where }: ImportRow) => where }] : []),
          ...(items.some(({ reason }) => reason) ? [{ head: "Why", cell: ({ reason }: ImportRow) => reason }] : []),
        ]}
      />
      <Pager cursor={cursor} />
    </Card>
  );
}

type Props = Readonly<{ collection: CollectionView; job: JobView; result: Result }>;

function restOf({ duplicate, invalid, skipped }: Result): string {
  const parts = [
    duplicate > 0 && `${counted(duplicate, "row")} repeated a known link.`,
    invalid + skipped > 0 && `${counted(invalid + skipped, "row")} could not be taken; the reasons are below.`,
  ];
  return parts.filter(Boolean).join(" ");
}

function ChooseEncoding({ collection, job, used }: Omit<Props, "result"> & Readonly<{ used?: string }>): Child {
  const options = Object.entries(ENCODINGS).map(([name, languages]): [string, string] => [
    name,
    `${languages} (${name})`,
  ]);
  if (used && !ENCODINGS[used]) options.unshift([used, used]);
  return (
    <Form action={collectionPath(collection, `/previews/${job.id}/encoding`)} class="filters">
      <Select name="encoding" label="Encoding" value={used} options={options} />
      <Button>Read it again</Button>
    </Form>
  );
}

function Confirming({ collection, job, result }: Props): Child {
  const {
    added,
    duplicate,
    uncited,
    encoding,
    encodingAssumed,
    likelyReplaces,
    replaces,
    source = "the pasted list",
  } = result;
  const action = added > 0 ? `Import ${counted(added, "link")}` : "Import";
  return (
    <Card title={`Preview of ${source}`} hint="Nothing has been added yet.">
      <p class="sentence">
        It has {counted(added, "new link")}. {restOf(result)} {replaces && `It will replace ${replaces}.`}
      </p>
      {encoding && result.source && (
        <Disclosure summary={`It was read as ${encoding}`} open={encodingAssumed}>
          <p class="hint">
            {encodingAssumed && "The list does not name its encoding. "}If the letters below look wrong, choose another.
          </p>
          <ChooseEncoding collection={collection} job={job} used={encoding} />
        </Disclosure>
      )}
      <Form action={collectionPath(collection, `/previews/${job.id}`)}>
        {uncited > 0 && <RetireBox count={uncited} />}
        <div class="row">
          {added + duplicate + uncited > 0 && (
            <Button look={likelyReplaces ? undefined : "primary"}>
              {likelyReplaces ? `${action} as a separate list` : action}
            </Button>
          )}
          <a class="button" href={collectionPath(collection, "/import")}>
            Cancel
          </a>
        </div>
      </Form>
    </Card>
  );
}

function Done({ collection, result }: Props): Child {
  const { added, retired, replaces, source = "the pasted list" } = result;
  return (
    <Card title={`Imported ${source}${replaces ? ` in place of ${replaces}` : ""}`}>
      <p class="sentence">
        You added {counted(added, "link")}
        {retired > 0 && ` and retired ${grouped(retired)}`}. {restOf(result)}
      </p>
      <div class="row">
        <a class="button primary" href={collectionPath(collection)}>
          {added > 0 ? "Watch the first check" : "See the collection"}
        </a>
        <a class="button" href={collectionPath(collection, "/import")}>
          Import more
        </a>
      </div>
    </Card>
  );
}

async function jobScreen(c: Ctx, stage: Stage): Promise<Response> {
  const { collection, job } = await jobOf(c, importJob.kind);
  if (job.state !== "done") {
    const unfinished = (
      <>
        <JobProgress job={job} label={stage === "previews" ? "Reading the list" : "Adding the links"} />
        {stage === "previews" && job.error?.includes("encoding") && (
          <ChooseEncoding collection={collection} job={job} />
        )}
        {!isUnderWay(job) && (
          <p>
            <a href={collectionPath(collection, "/import")}>Try another list</a>
          </p>
        )}
      </>
    );
    return showCollection(c, collection, "Import", unfinished);
  }
  const props = { collection, job, result: job.result as Result };
  const rows = await rowsCard(c, job, props.result, collectionPath(collection, `/${stage}/${job.id}`));
  if (stage === "imports") return showCollection(c, collection, "Import", [<Done {...props} />, rows]);
  const { earlierLists, likelyReplaces } = props.result;
  const question = earlierLists && <ReplacesQuestion {...props} earlier={earlierLists} suggested={likelyReplaces} />;
  const cards = likelyReplaces ? [question, <Confirming {...props} />] : [<Confirming {...props} />, question];
  return showCollection(c, collection, "Import", [...cards, rows]);
}

async function confirm(c: Ctx, form: Posted): Promise<Response> {
  const id = idOf(c);
  const job = await c.var.call("startImport", { id, preview: c.req.param("job"), retire: form.ticked("retire") });
  return goTo(c, collectionPath({ id }, `/imports/${job.id}`));
}

async function readAgain(c: Ctx, form: Posted): Promise<Response> {
  const id = idOf(c);
  const again = { encoding: form.optional("encoding"), replaces: form.optional("replaces") };
  const job = await c.var.call("startImport", { id, preview: c.req.param("job"), dryRun: true, ...again });
  return goTo(c, collectionPath({ id }, `/previews/${job.id}`));
}

const previewScreen = (c: Ctx): Promise<Response> => jobScreen(c, "previews");

export const importedRoutes = new Hono<ConsoleEnv>()
  .get("/collections/:id/previews/:job", previewScreen)
  .post("/collections/:id/previews/:job", submit(confirm, previewScreen))
  .post("/collections/:id/previews/:job/encoding", submit(readAgain, previewScreen))
  .post("/collections/:id/previews/:job/replaces", submit(readAgain, previewScreen))
  .get("/collections/:id/imports/:job", (c) => jobScreen(c, "imports"));
