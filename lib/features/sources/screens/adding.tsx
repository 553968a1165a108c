// Works out what was given in the form. An address is scanned only once its reader has seen what it was taken for,
// because someone who pastes one link may not mean to have its whole site read.
import { Hono } from "hono";
import type { Child } from "hono/jsx";
import type { CollectionView } from "../../../app/collections.ts";
import type { InputOf } from "../../../app/registry.ts";
import { collectionOf, collectionPath, requireCurator, showCollection } from "../../../console/collections/frame.tsx";
import { asked, type ConsoleEnv, type Ctx, idOf } from "../../../console/env.ts";
import { goTo } from "../../../console/frame/notice.ts";
import { type Posted, submit } from "../../../console/frame/submit.ts";
import { withQuery } from "../../../console/frame/viewing.ts";
import { givenIn, previewList } from "../../../console/transfer/add-form.tsx";
import { Outside } from "../../../console/ui/address.tsx";
import { Button, Form, PostButton, Select } from "../../../console/ui/form.tsx";
import { Card, Columns } from "../../../console/ui/page.tsx";
import { readAddress } from "../../../formats/links/address.ts";
import { hasCredential } from "../../../page/credentials.ts";
import { CONNECTORS } from "../connectors/index.ts";
import { sourcesScreen } from "./sources.tsx";
import { schedulesWith, sourcePath } from "./wording.ts";

const USUAL_HOURS = 24;

async function beginScan(c: Ctx, wishes: Omit<InputOf<"startScan">, "id">): Promise<Response> {
  const id = idOf(c);
  const job = await c.var.call("startScan", { id, ...wishes });
  const source = (await c.var.call("listSources", { id })).items.find((each) => each.job?.id === job.id);
  return goTo(c, source ? sourcePath({ id }, source.id) : collectionPath({ id }, "/sources"));
}

async function add(c: Ctx, form: Posted): Promise<Response> {
  const [id, given] = [idOf(c), await givenIn(c, form)];
  const { upload, source: fileName = "An upload", url } = given;
  if (upload !== undefined) {
    const { kind } = await c.var.call("recognizeSource", { id, upload, fileName });
    return kind === "list" ? previewList(c, given) : beginScan(c, { upload, fileName, kind });
  }
  if (url === undefined) return previewList(c, given);
  const { kind } = await c.var.call("recognizeSource", { id, url });
  if (kind === "list") return previewList(c, { url });
  // A password must not go into the next screen's address, and whoever gives one does mean to have the site read.
  if (hasCredential(url)) return beginScan(c, { url, kind, everyHours: USUAL_HOURS });
  return goTo(c, withQuery(collectionPath({ id }, "/new-source"), { url, kind }));
}

const READ_FROM_AN_ADDRESS = Object.entries(CONNECTORS).flatMap(([kind, { label }]): [string, string][] =>
  kind === "folder" ? [] : [[kind, label]],
);

async function confirmScreen(c: Ctx): Promise<Response> {
  const collection = await collectionOf(c);
  requireCurator(collection);
  const typed = c.var.refused?.typed.get("url")?.toString() ?? asked(c, "url") ?? "";
  const { url } = readAddress(typed);
  if (url === undefined) return goTo(c, collectionPath(collection, "/sources"));
  const otherwise = (
    <Card title="Or, without scanning">
      <PostButton action={collectionPath(collection, "/import/address")} fields={{ url }}>
        Import only this page's links
      </PostButton>
      <PostButton action={collectionPath(collection, "/import/text")} fields={{ text: url }}>
        Watch only this address
      </PostButton>
    </Card>
  );
  return showCollection(
    c,
    collection,
    "Sources",
    <Columns aside={otherwise}>
      <Card
        title="Scan this source?"
        hint="Its pages and documents are read at a polite pace, and the links that they cite are watched."
      >
        <p>
          <Outside url={url} />
        </p>
        <Form action={collectionPath(collection, "/new-source")} fields={{ url }}>
          <Select name="kind" label="Read it as" value={asked(c, "kind") ?? "site"} options={READ_FROM_AN_ADDRESS} />
          <Select
            name="everyHours"
            label="Scan it again"
            value={USUAL_HOURS}
            options={schedulesWith()}
            hint="Only what has changed is fetched."
          />
          <div class="row">
            <Button look="primary">Scan it</Button>
            <a class="button" href={collectionPath(collection, "/sources")}>
              Cancel
            </a>
          </div>
        </Form>
      </Card>
    </Columns>,
  );
}

const confirm = (c: Ctx, form: Posted): Promise<Response> =>
  beginScan(c, { url: form.text("url"), kind: form.optional("kind"), everyHours: form.number("everyHours") });

export const scanButton = (_: Ctx, collection: CollectionView): Child => (
  <a class="button" href={collectionPath(collection, "/sources")}>
    Scan a site
  </a>
);

export const addingRoutes = new Hono<ConsoleEnv>()
  .post("/collections/:id/sources", submit(add, sourcesScreen))
  .get("/collections/:id/new-source", confirmScreen)
  .post("/collections/:id/new-source", submit(confirm, confirmScreen));
