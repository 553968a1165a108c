// The table of owners and their addresses, and the switch for their digests.
import { Hono } from "hono";
import type { Child } from "hono/jsx";
import type { CollectionView } from "../../../app/collections.ts";
import { isUnderWay } from "../../../app/jobs/record.ts";
import { runJobBriefly } from "../../../app/jobs/run.ts";
import type { OutputOf } from "../../../app/registry.ts";
import { collectionOf, collectionPath, showCollection } from "../../../console/collections/frame.tsx";
import { asked, type ConsoleEnv, type Ctx, idOf } from "../../../console/env.ts";
import { goTo, type Notice } from "../../../console/frame/notice.ts";
import { type Posted, submit } from "../../../console/frame/submit.ts";
import { useViewing } from "../../../console/frame/viewing.ts";
import { Button, Field, Form, PostButton, Select } from "../../../console/ui/form.tsx";
import { Working } from "../../../console/ui/job.tsx";
import { Badge, Callout, Card, Columns, Pager } from "../../../console/ui/page.tsx";
import { Table } from "../../../console/ui/table.tsx";
import { Ago } from "../../../console/ui/time.tsx";
import { HOUR_MS, SECOND_MS } from "../../../ports/clock.ts";
import { counted, grouped } from "../../../stats/figures.ts";
import { textOfFile } from "../address-list.ts";
import type { OwnerView } from "../operations/index.ts";
import { summaryOf } from "../wording.ts";
import { worklistPath } from "./worklist.tsx";

type Owners = OutputOf<"listOwners">;
type Props = Readonly<{ collection: CollectionView; owners: Owners }>;

/** The lists of so small a collection take a moment to make, so they are made for nearly every look. */
const FEW_LINKS = 2000;

function isStale({ job }: Owners, nowMs: number): boolean {
  if (isUnderWay(job)) return false;
  const freshMs = (job?.total ?? 0) <= FEW_LINKS ? 10 * SECOND_MS : HOUR_MS;
  return !job?.endedAt || nowMs - Date.parse(job.endedAt) > freshMs;
}

async function refresh(c: Ctx): Promise<void> {
  await runJobBriefly(c.var.deps.home, await c.var.call("refreshWorklists", { id: idOf(c) }));
}

/** Each row sends what it was drawn with, so that saving changes only the rows that were edited. */
function AddressBox({ id, name, email = "" }: OwnerView): Child {
  const { refused } = useViewing();
  const [was, typed] = ["was", "email"].map((field) => String(refused?.typed.get(`${field}-${id}`) ?? email));
  return (
    <div class="field owner-address">
      <input type="hidden" name={`name-${id}`} value={name} />
      <input type="hidden" name={`was-${id}`} value={was} />
      <input
        type="text"
        inputmode="email"
        name={`email-${id}`}
        value={typed}
        aria-label={`Address of ${name}`}
        autocomplete="off"
      />
    </div>
  );
}

function Told({ email, unsubscribed, toldAt }: OwnerView): Child {
  if (!email) return <Badge tone="warn">No address</Badge>;
  if (unsubscribed) return <Badge tone="warn">Unsubscribed</Badge>;
  return toldAt ? <Ago at={toldAt} /> : <span class="hint">None yet</span>;
}

function OwnerTable({ collection, owners: { items, cursor, job } }: Props): Child {
  const hint = (
    <>
      Whoever the sources name for each page or record. An address that you type comes before the source's.{" "}
      {job?.endedAt && <>Counted {<Ago at={job.endedAt} />}.</>}
    </>
  );
  const again = !isUnderWay(job) && (
    <PostButton action={collectionPath(collection, "/owners/refresh")}>Count again</PostButton>
  );
  return (
    <Card title="Owners" hint={hint} actions={again}>
      <Working job={job} label="Finding what needs mending" />
      <Form
        action={collectionPath(collection, "/owners")}
        fields={{ ids: items.map(({ id }) => id).join(" ") }}
        class="stack"
      >
        <Table
          caption="Owners"
          rows={items}
          empty="No source names an owner yet. Guides and posts bring theirs, and a list does if it has a column called Owner."
          columns={[
            {
              head: "Owner",
              kind: "main",
              cell: ({ id, name }) => (
                <a href={worklistPath(collection, id)} dir="auto">
                  {name}
                </a>
              ),
            },
            { head: "Address", cell: (owner) => <AddressBox {...owner} /> },
            { head: "Links", kind: "number", cell: ({ links }) => grouped(links) },
            { head: "To mend", kind: "number", cell: ({ tasks }) => grouped(tasks) },
            { head: "Last digest", cell: (owner) => <Told {...owner} /> },
          ]}
        />
        {items.length > 0 && (
          <div class="row">
            <Button look="primary">Save the addresses</Button>
          </div>
        )}
      </Form>
      <Pager cursor={cursor} />
    </Card>
  );
}

function Untold({ collection, owners: { unowned, unaddressed } }: Props): Child {
  const seeThem = (
    <a class="button" href={worklistPath(collection)}>
      See them
    </a>
  );
  return (
    <>
      {unowned.tasks > 0 && (
        <Callout tone="warn" action={seeThem}>
          With no owner: {summaryOf(unowned.tasks, unowned.pages)}.
        </Callout>
      )}
      {unaddressed.owners > 0 && (
        <Callout tone="warn">
          With no address: {counted(unaddressed.owners, "owner")}, with {counted(unaddressed.tasks, "link")} to mend.
        </Callout>
      )}
    </>
  );
}

const CADENCES = [
  ["off", "Off"],
  ["weekly", "At most once a week"],
  ["daily", "At most once a day"],
] as const;

function Forms({ collection, owners }: Props): Child {
  return (
    <>
      <Card
        title="Digests"
        hint="An owner is written to when they have something new to mend. The mail opens their worklist, with no account."
      >
        <Form action={collectionPath(collection, "/owners/digests")}>
          <Select
            name="digest"
            label="Write to each owner"
            options={CADENCES}
            value={owners.digest}
            hint="The first digests go out at once."
          />
          <div class="row">
            <Button>Set the digests</Button>
          </div>
        </Form>
      </Card>
      <Card title="Many addresses at once">
        <Form action={collectionPath(collection, "/owners/list")} upload>
          <Field
            name="text"
            label="Paste names and addresses"
            rows={4}
            hint="Cells from a spreadsheet, or lines such as Ann Reed <ann@example.org>."
          />
          <Field name="file" label="Or choose a CSV file" type="file" />
          <div class="row">
            <Button>Read the list</Button>
          </div>
        </Form>
      </Card>
    </>
  );
}

async function screen(c: Ctx): Promise<Response> {
  const collection = await collectionOf(c);
  const list = (): Promise<Owners> => c.var.call("listOwners", { id: collection.id, cursor: asked(c, "cursor") });
  const stored = await list();
  const owners = isStale(stored, c.var.deps.home.clock.nowMs()) ? await refresh(c).then(list) : stored;
  return showCollection(
    c,
    collection,
    "Owners",
    <Columns aside={<Forms collection={collection} owners={owners} />}>
      <Untold collection={collection} owners={owners} />
      <OwnerTable collection={collection} owners={owners} />
    </Columns>,
  );
}

const back = (c: Ctx, said?: string | Notice): Response => goTo(c, collectionPath({ id: idOf(c) }, "/owners"), said);

async function saveAddresses(c: Ctx, form: Posted): Promise<Response> {
  const edited = form.picked().filter((id) => form.text(`email-${id}`) !== form.text(`was-${id}`));
  const owners = edited.map((id) => ({ name: form.text(`name-${id}`), email: form.optional(`email-${id}`) ?? null }));
  await c.var.call("setOwnerAddresses", { id: idOf(c), owners });
  return back(
    c,
    owners.length > 0 ? `Saved the address of ${counted(owners.length, "owner")}.` : "Nothing was changed.",
  );
}

async function readList(c: Ctx, form: Posted): Promise<Response> {
  const file = form.file("file");
  const text = file ? textOfFile(new Uint8Array(await file.arrayBuffer())) : form.text("text");
  const { items } = await c.var.call("importOwnerAddresses", { id: idOf(c), text });
  const [saved = [], unmatched = [], invalid = []] = ["saved", "unmatched", "invalid"].map((wanted) =>
    items.filter(({ outcome }) => outcome === wanted),
  );
  const said = [
    `Saved the address of ${counted(saved.length, "owner")}.`,
    unmatched[0] && `Kept ${counted(unmatched.length, "name")} that no source has, such as ${unmatched[0].name}.`,
    invalid[0] && `Left out ${counted(invalid.length, "line")}, such as line ${invalid[0].line}. ${invalid[0].reason}`,
  ];
  return back(c, { text: said.filter(Boolean).join(" "), tone: saved.length < items.length ? "warn" : "good" });
}

async function setDigests(c: Ctx, form: Posted): Promise<Response> {
  const { digest, job } = await c.var.call("setOwnerDigests", {
    id: idOf(c),
    digest: form.choice<Owners["digest"]>("digest"),
  });
  await runJobBriefly(c.var.deps.home, job);
  return back(
    c,
    digest === "off"
      ? "The owners get no digests, and the links in earlier ones no longer work."
      : `The owners now get ${digest} digests.`,
  );
}

export const ownerRoutes = new Hono<ConsoleEnv>()
  .get("/collections/:id/owners", screen)
  .post("/collections/:id/owners", submit(saveAddresses, screen))
  .post("/collections/:id/owners/list", submit(readList, screen))
  .post("/collections/:id/owners/digests", submit(setDigests, screen))
  .post(
    "/collections/:id/owners/refresh",
    submit((c) => refresh(c).then(() => back(c))),
  );
