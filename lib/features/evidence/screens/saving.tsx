// The buttons that save evidence. Each starts an export, and leads to the screen from which that is downloaded.
import { Hono } from "hono";
import type { Child } from "hono/jsx";
import type { CollectionView } from "../../../app/collections.ts";
import type { JobView } from "../../../app/jobs/job.ts";
import { collectionPath } from "../../../console/collections/frame.tsx";
import { linkSearchOf } from "../../../console/collections/links.tsx";
import { type ConsoleEnv, type Ctx, idOf } from "../../../console/env.ts";
import { goTo } from "../../../console/frame/notice.ts";
import { type Posted, submit } from "../../../console/frame/submit.ts";
import { withQuery } from "../../../console/frame/viewing.ts";
import { linkPath } from "../../../console/link/frame.tsx";
import type { AboutComparison, AboutIncident, AboutVisit, Panel } from "../../../console/slots.ts";
import { nameOf } from "../../../console/ui/address.tsx";
import { Copyable } from "../../../console/ui/copy.tsx";
import { Button, Form, PostButton } from "../../../console/ui/form.tsx";
import { Card, Disclosure, Facts } from "../../../console/ui/page.tsx";
import { Moment } from "../../../console/ui/time.tsx";
import { counted } from "../../../stats/figures.ts";
import type { AboutChange } from "../../changes/screens/index.ts";

type ButtonsProps = Readonly<{ action: string; before?: string; hasTwoSides: boolean; about?: string }>;

function Buttons({ action, before, hasTwoSides, about }: ButtonsProps): Child {
  const look = about ? "quiet" : undefined;
  return (
    <Form action={action} fields={{ before }} class="row">
      {hasTwoSides && (
        <Button name="format" value="html" look={look} about={about}>
          Save as a page
        </Button>
      )}
      <Button name="format" value="wacz" look={look} about={about}>
        Save as WACZ
      </Button>
    </Form>
  );
}

const FORMS =
  "A page opens in any browser, and a WACZ in a web archive's tools. Both hold the originals and their hashes.";

export const changeButton: Panel<AboutChange> = (_, { change }) => (
  <Buttons
    action={`/visits/${change.visitId}/evidence`}
    before={change.beforeVisitId}
    hasTwoSides
    about={`the change to ${nameOf(change)}`}
  />
);

export const changeCard: Panel<AboutComparison> = (_, { before, after }) => (
  <Card
    title="Evidence"
    hint={FORMS}
    actions={<Buttons action={`/visits/${after.id}/evidence`} before={before?.id} hasTwoSides={before !== undefined} />}
  />
);

export const incidentCard: Panel<AboutIncident> = (_, { incident: { id, goodVisitId } }) => (
  <Card
    title="Evidence"
    hint={goodVisitId ? FORMS : "A WACZ holds the answers that the site gave, and opens in a web archive's tools."}
    actions={<Buttons action={`/incidents/${id}/evidence`} hasTwoSides={goodVisitId !== undefined} />}
  />
);

export const linkCard: Panel = (_, { link }) => (
  <Card
    title="Evidence"
    hint="Every visit that is kept, with the originals, their headers and the failed answers."
    actions={<Buttons action={linkPath(link, "/evidence")} hasTwoSides={false} />}
  />
);

export const collectionCard: Panel<CollectionView> = (c, collection) => (
  <Card title="Evidence" hint="Every kept visit, with the originals, their headers and hashes, and the failed answers.">
    <Form action={withQuery(collectionPath(collection, "/evidence"), linkSearchOf(c))} class="row">
      <Button about="file: Evidence">WACZ</Button>
    </Form>
  </Card>
);

export const originalCard: Panel<AboutVisit> = async (c, { visit: { id } }) => {
  const {
    sha256,
    sizeBytes = 0,
    url,
    fetchedAt,
    status,
    headers = {},
    redirects,
    notes,
  } = await c.var.call("getOriginal", { id });
  const facts = {
    Fetched: fetchedAt && <Moment at={fetchedAt} />,
    From: url && <span class="address">{url}</span>,
    "By way of": redirects.length > 0 && (
      <span class="address">{redirects.map((hop) => `${hop.url} (${hop.status})`).join(", ")}</span>
    ),
    "HTTP status": status,
    Size: sha256 && counted(sizeBytes, "byte"),
    "SHA-256": sha256 && <Copyable text={sha256} about="the hash" />,
  };
  const save = sha256 && <PostButton action={`/visits/${id}/original`}>Save the original</PostButton>;
  return (
    <Card title="The original" hint={notes.join(" ")} actions={save}>
      <div class="original">
        <Facts facts={facts} />
      </div>
      {sha256 && (
        <Disclosure summary="Headers">
          <pre class="headers">{Object.entries(headers).map(([name, value]) => `${name}: ${value}\n`)}</pre>
        </Disclosure>
      )}
    </Card>
  );
};

const starting = (start: (c: Ctx, form: Posted) => Promise<JobView>): ReturnType<typeof submit> =>
  submit(async (c, form) => {
    const { id, collectionId = "" } = await start(c, form);
    return goTo(c, collectionPath({ id: collectionId }, `/exports/${id}`));
  });

const formatOf = (form: Posted): "wacz" | "html" => form.choice<"wacz" | "html">("format");

export const savingRoutes = new Hono<ConsoleEnv>()
  .post(
    "/collections/:id/evidence",
    starting((c) => c.var.call("exportEvidence", { id: idOf(c), ...linkSearchOf(c) })),
  )
  .post(
    "/resources/:id/evidence",
    starting((c) => c.var.call("exportResourceEvidence", { id: idOf(c) })),
  )
  .post(
    "/incidents/:id/evidence",
    starting((c, form) => c.var.call("exportIncidentEvidence", { id: idOf(c), format: formatOf(form) })),
  )
  .post(
    "/visits/:id/evidence",
    starting((c, form) =>
      c.var.call("exportChangeEvidence", { id: idOf(c), before: form.optional("before"), format: formatOf(form) }),
    ),
  )
  .post(
    "/visits/:id/original",
    starting((c) => c.var.call("exportOriginal", { id: idOf(c) })),
  );
