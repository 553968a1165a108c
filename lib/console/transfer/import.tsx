// Bringing links in: from a file, pasted text or an address, and lists that are followed.
import { Hono } from "hono";
import type { Child } from "hono/jsx";
import type { CollectionView } from "../../app/collections.ts";
import type { OutputOf } from "../../app/registry.ts";
import { collectionOf, collectionPath, showCollection, sourcesPath } from "../collections/frame.tsx";
import { type ConsoleEnv, type Ctx, idOf } from "../env.ts";
import { goTo } from "../frame/notice.ts";
import { type Posted, submit } from "../frame/submit.ts";
import { allowUploads, signUploadOf } from "../frame/uploads.ts";
import { IMPORT_CARDS } from "../slots.ts";
import { Outside } from "../ui/address.tsx";
import { Button, Checkbox, Field, Form, PostButton, Select } from "../ui/form.tsx";
import { Card, Columns, Facts } from "../ui/page.tsx";
import { Due } from "../ui/time.tsx";
import { AddForm, givenIn, previewList } from "./add-form.tsx";
import { CompareLists, listRoutes } from "./lists.tsx";

const FORMATS = {
  Spreadsheets: "CSV, TSV and XLSX, also from LibGuides, Archive-It, Koha, Alma, KBART and Zotero",
  Documents: "Text, Markdown, HTML, browser bookmarks and PDF",
  "Catalogues and citations": "MARC, OAI-PMH, BibTeX, RIS and DOIs",
  "Feeds and lists": "RSS, Atom, OPML, sitemaps, JSON and urlwatch",
};
const INTERVALS = { 24: "Every day", 168: "Every week", 1: "Every hour" } as const;

type Props = Readonly<{ collection: CollectionView }>;
type Follow = OutputOf<"listFollows">["items"][number];

function Followed({ collection, follow }: Props & Readonly<{ follow: Follow }>): Child {
  const { url, retire, job } = follow;
  return (
    <li>
      <Outside url={url} />
      <p class="hint">
        {job.nextRunAt ? <>Read again {<Due at={job.nextRunAt} />}.</> : "Being read now."}{" "}
        {typeof job.result?.added === "number" && `New links last time: ${job.result.added}.`}{" "}
        {retire && "Dropped links are paused."}
      </p>
      {job.error && <p class="error">{job.error}</p>}
      <PostButton action={collectionPath(collection, "/follows/remove")} fields={{ url, job: job.id }} about={url}>
        Stop following
      </PostButton>
    </li>
  );
}

function Following({ collection, follows }: Props & Readonly<{ follows: readonly Follow[] }>): Child {
  const intervals = Object.entries(INTERVALS);
  return (
    <Card id="follow" title="Follow a feed or sitemap" hint="Its new links are added as they appear.">
      {follows.length > 0 && (
        <ul class="list">
          {follows.map((follow) => (
            <Followed collection={collection} follow={follow} />
          ))}
        </ul>
      )}
      <Form action={collectionPath(collection, "/follows")}>
        <Field name="url" label="Address to follow" required />
        <Select name="everyHours" label="Read it" value={24} options={intervals} />
        <Checkbox name="retire" label="Pause the links that it drops" />
        <Button>Follow</Button>
      </Form>
    </Card>
  );
}

async function importScreen(c: Ctx): Promise<Response> {
  const [collection, follows] = await Promise.all([collectionOf(c), c.var.call("listFollows", { id: idOf(c) })]);
  await allowUploads(c, collection);
  const aside = (
    <>
      {await IMPORT_CARDS.draw(c, collection)}
      <Card title="What it can read" hint="Import a file of the same name again to add what is new. Your edits stay.">
        <Facts facts={FORMATS} />
      </Card>
      {collection.links > 0 && <CompareLists collection={collection} />}
      <Following collection={collection} follows={follows.items} />
    </>
  );
  return showCollection(
    c,
    collection,
    "Import",
    <Columns aside={aside}>
      <AddForm collection={collection} action={sourcesPath(c, collection)} />
    </Columns>,
  );
}

const importPath = (c: Ctx): string => collectionPath({ id: idOf(c) }, "/import");

async function follow(c: Ctx, form: Posted): Promise<Response> {
  const { url } = await c.var.call("followList", {
    id: idOf(c),
    url: form.text("url"),
    everyHours: form.number("everyHours"),
    retire: form.ticked("retire"),
  });
  return goTo(c, importPath(c), `The collection now follows ${url}`);
}

async function unfollow(c: Ctx, form: Posted): Promise<Response> {
  await c.var.call("unfollowList", { id: idOf(c), url: form.text("url"), job: form.optional("job") });
  return goTo(c, importPath(c), "You stopped following the list. Its links stay.");
}

const previewGiven = async (c: Ctx, form: Posted): Promise<Response> => previewList(c, await givenIn(c, form));
const previewText = (c: Ctx, form: Posted): Promise<Response> => previewList(c, { text: form.text("text") });
const previewAddress = (c: Ctx, form: Posted): Promise<Response> => previewList(c, { url: form.text("url") });

export const importRoutes = new Hono<ConsoleEnv>()
  .route("/", listRoutes)
  .get("/collections/:id/import", importScreen)
  .post("/collections/:id/import/upload", signUploadOf("links"))
  .post("/collections/:id/import", submit(previewGiven, importScreen))
  .post("/collections/:id/import/text", submit(previewText, importScreen))
  .post("/collections/:id/import/address", submit(previewAddress, importScreen))
  .post("/collections/:id/follows", submit(follow, importScreen))
  .post("/collections/:id/follows/remove", submit(unfollow, importScreen));
