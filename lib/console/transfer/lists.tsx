// A collection's lists side by side, and having one take the place of another.
import { Hono } from "hono";
import type { Child } from "hono/jsx";
import type { CollectionView } from "../../app/collections.ts";
import type { Overlap } from "../../app/imports/census.ts";
import { compareListsJob, type ListRow, type Replaced, replaceListJob } from "../../app/imports/lists.ts";
import type { ImportRow } from "../../app/imports/reconcile.ts";
import type { JobView } from "../../app/jobs/job.ts";
import { counted, grouped } from "../../stats/figures.ts";
import { collectionPath, showCollection } from "../collections/frame.tsx";
import { jobOf, rowsOf } from "../collections/jobs.ts";
import { type ConsoleEnv, type Ctx, idOf } from "../env.ts";
import { goTo } from "../frame/notice.ts";
import { type Posted, submit } from "../frame/submit.ts";
import { Button, Checkbox, Form, PostButton, Select } from "../ui/form.tsx";
import { JobProgress } from "../ui/job.tsx";
import { Card, Pager } from "../ui/page.tsx";
import { Table } from "../ui/table.tsx";

type Props = Readonly<{ collection: CollectionView; job: JobView }>;

export function CompareLists({ collection }: Pick<Props, "collection">): Child {
  return (
    <Card title="Imported a list twice?" hint="Under two names, its dropped links stay and its fixes are doubled.">
      <PostButton action={collectionPath(collection, "/lists")}>Compare the lists</PostButton>
    </Card>
  );
}

type QuestionProps = Props & Readonly<{ earlier: readonly Overlap[]; suggested?: Overlap }>;

/** Asked in the preview of a list that has a new name. Yes leads to a preview of what replacing would do. */
export function ReplacesQuestion({ collection, job, earlier, suggested }: QuestionProps): Child {
  const options = earlier.map(({ name, links, shared }): [string, string] => [
    name,
    `${name} (${grouped(shared)} of its ${counted(links, "link")} in this list)`,
  ]);
  const hint = suggested
    ? `It probably replaces ${suggested.name}. If both stay, dropped links are still watched and each fix is listed twice.`
    : "If it is a later version of one, what it has dropped can be retired.";
  return (
    <Card title="Does it replace an earlier list?" hint={hint}>
      <Form action={collectionPath(collection, `/previews/${job.id}/replaces`)} class="filters">
        <Select name="replaces" label="Earlier list" value={suggested?.name} options={options} />
        <Button look={suggested && "primary"}>Yes, it replaces this list</Button>
      </Form>
    </Card>
  );
}

function Replacing({ collection, job, lists }: Props & Readonly<{ lists: readonly ListRow[] }>): Child {
  const options = lists.map(({ name }): [string, string] => [name, name]);
  // Of "list.csv" and "list (1).csv", the shorter name is the earlier.
  const [likely = lists[0]] = lists
    .filter((list) => list.isLikelyVersion)
    .sort((a, b) => a.name.length - b.name.length);
  return (
    <Card title="Have one list replace another" hint="You see a preview first.">
      <Form action={collectionPath(collection, `/lists/${job.id}`)} class="filters">
        <Select name="earlier" label="Earlier list" value={likely?.name} options={options} />
        <Select name="later" label="Replaced by" value={likely?.closest ?? lists[1]?.name} options={options} />
        <Button look="primary">Preview</Button>
      </Form>
    </Card>
  );
}

async function listsScreen(c: Ctx): Promise<Response> {
  const { collection, job } = await jobOf(c, compareListsJob.kind);
  if (job.state !== "done")
    return showCollection(c, collection, "Import", <JobProgress job={job} label="Comparing the lists" />);
  const { items, cursor } = await rowsOf<ListRow>(c, job, () => true);
  const overlapOf = ({ closest, shared, isLikelyVersion }: ListRow): Child =>
    closest && `${counted(shared, "link")} with ${closest}${isLikelyVersion ? ", which may be the same list" : ""}`;
  return showCollection(c, collection, "Import", [
    <Card title="Imported lists">
      <Table
        caption="Imported lists"
        rows={items}
        empty="No link comes from a list that has a name."
        columns={[
          { head: "List", kind: "main", cell: ({ name }) => <span dir="auto">{name}</span> },
          { head: "Links", kind: "number", cell: ({ links }) => grouped(links) },
          { head: "Shares", cell: overlapOf },
        ]}
      />
      <Pager cursor={cursor} />
    </Card>,
    items.length > 1 && <Replacing collection={collection} job={job} lists={items} />,
  ]);
}

function Outcome({ collection, job }: Props): Child {
  const { earlier, later, dryRun, uncited, retired } = job.result as Replaced;
  const importPath = collectionPath(collection, "/import");
  if (!dryRun)
    return (
      <Card title={`${later} has replaced ${earlier}`}>
        <p class="sentence">
          You retired {counted(retired, "link")}. {uncited > 0 && `${counted(uncited, "link")} that it lacks stayed.`}
        </p>
        <a class="button" href={importPath}>
          Back to Import
        </a>
      </Card>
    );
  return (
    <Card title={`Preview: ${later} replaces ${earlier}`} hint="Nothing has been changed yet.">
      <p class="sentence">
        What {earlier} cited will be forgotten. It alone cites {counted(uncited, "link")}.
      </p>
      <Form action={collectionPath(collection, `/lists/replacements/${job.id}`)} fields={{ earlier, later }}>
        {uncited > 0 && <RetireBox count={uncited} />}
        <div class="row">
          <Button look="primary">Replace the list</Button>
          <a class="button" href={importPath}>
            Cancel
          </a>
        </div>
      </Form>
    </Card>
  );
}

export function RetireBox({ count }: Readonly<{ count: number }>): Child {
  const label = `Retire ${counted(count, "link")} that this list no longer cites`;
  return <Checkbox name="retire" label={label} hint="A retired link is paused, and keeps its history." />;
}

async function replacementScreen(c: Ctx): Promise<Response> {
  const { collection, job } = await jobOf(c, replaceListJob.kind);
  if (job.state !== "done")
    return showCollection(c, collection, "Import", <JobProgress job={job} label="Going through the links" />);
  const { items, cursor } = await rowsOf<ImportRow>(c, job, () => true);
  return showCollection(c, collection, "Import", [
    <Outcome collection={collection} job={job} />,
    items.length > 0 && (
      <Card title="No longer cited">
        <Table
          caption="No longer cited"
          rows={items}
          columns={[
            { head: "Link", kind: "main", cell: ({ url }) => <span class="address">{url}</span> },
            { head: "Title", cell: ({ title }) => title },
          ]}
        />
        <Pager cursor={cursor} />
      </Card>
    ),
  ]);
}

async function compare(c: Ctx): Promise<Response> {
  const id = idOf(c);
  return goTo(c, collectionPath({ id }, `/lists/${(await c.var.call("compareLists", { id })).id}`));
}

async function replace(c: Ctx, form: Posted, dryRun: boolean): Promise<Response> {
  const [id, earlier, later] = [idOf(c), form.text("earlier"), form.text("later")];
  const job = await c.var.call("replaceList", { id, earlier, later, dryRun, retire: form.ticked("retire") });
  return goTo(c, collectionPath({ id }, `/lists/replacements/${job.id}`));
}

const previewReplacement = (c: Ctx, form: Posted): Promise<Response> => replace(c, form, true);
const confirmReplacement = (c: Ctx, form: Posted): Promise<Response> => replace(c, form, false);

export const listRoutes = new Hono<ConsoleEnv>()
  .post("/collections/:id/lists", compare)
  .get("/collections/:id/lists/:job", listsScreen)
  .post("/collections/:id/lists/:job", submit(previewReplacement, listsScreen))
  .get("/collections/:id/lists/replacements/:job", replacementScreen)
  .post("/collections/:id/lists/replacements/:job", submit(confirmReplacement, replacementScreen));
