// Everything that a collection's links come from: what it scans, what it follows, and what was imported.

import { Hono } from "hono";
import type { Child } from "hono/jsx";
import type { CollectionView } from "../../../app/collections.ts";
import type { OutputOf } from "../../../app/registry.ts";
import { collectionOf, collectionPath, mayCurate, showCollection } from "../../../console/collections/frame.tsx";
import { asked, type ConsoleEnv, type Ctx, idOf } from "../../../console/env.ts";
import { allowUploads } from "../../../console/frame/uploads.ts";
import { withQuery } from "../../../console/frame/viewing.ts";
import { AddForm } from "../../../console/transfer/add-form.tsx";
import { shortAddress } from "../../../console/ui/address.tsx";
import { Progress } from "../../../console/ui/job.tsx";
import { Badge, Card, Columns, Empty, Facts, Live, Pager } from "../../../console/ui/page.tsx";
import { Table } from "../../../console/ui/table.tsx";
import { Ago } from "../../../console/ui/time.tsx";
import { counted } from "../../../stats/figures.ts";
import { LINKED_FILES } from "../linked-files.ts";
import type { SourceView } from "../operations/sources.ts";
import { LinkedFiles, linkedFilesRoutes } from "./linked-files.tsx";
import { scheduleOf, sourcePath } from "./wording.ts";

type Row = Readonly<{ name: string; href: string; about: string; schedule: string; reading: Child }>;
type Follow = OutputOf<"listFollows">["items"][number];
type List = OutputOf<"listImportedLists">["items"][number];

const KINDS = {
  Sites: "Any site or sitemap, with its PDF, DOCX and ODT files",
  Systems: "WordPress, MediaWiki, LibGuides' XML export, OAI-PMH repositories and Archive-It",
  Lists: "Spreadsheets, MARC, bookmarks, feeds and more",
  Folders: "From the command line, with linkdrift scan",
};

function readingOf({ name, isScanning, job, lastReading }: SourceView): Child {
  if (isScanning) return <Progress label={`Scanning ${name}`} done={job?.done} total={job?.total} />;
  const { failedPages = 0, broken = 0 } = lastReading ?? {};
  return (
    <div>
      {lastReading ? <Ago at={lastReading.at} /> : "Not yet"}{" "}
      {job?.state === "failed" && <Badge tone="bad">The last scan failed</Badge>}
      {lastReading && (
        <div class="hint">
          {counted(lastReading.links, "link")} on {counted(lastReading.pages, "page")}
          {broken > 0 && `, ${broken} broken within the site`}
          {failedPages > 0 && `; ${counted(failedPages, "page")} not read`}
        </div>
      )}
    </div>
  );
}

function scannedRow(collection: CollectionView, source: SourceView): Row {
  const { id, name, kindLabel, location, everyHours, origin } = source;
  return {
    name,
    href: sourcePath(collection, id),
    about: name === location || location === LINKED_FILES ? kindLabel : `${kindLabel} · ${shortAddress(location)}`,
    schedule: origin === "upload" ? "When it is uploaded" : scheduleOf(everyHours),
    reading: readingOf(source),
  };
}

function listRow(collection: CollectionView, name: string, list?: List, follow?: Follow): Row {
  return {
    name: shortAddress(name),
    href: withQuery(collectionPath(collection, "/citations"), { source: name }),
    about: follow ? "Followed list" : "Imported list",
    schedule: follow ? scheduleOf(follow.everyHours) : "When it is imported",
    reading: (
      <div>
        {list?.importedAt ? <Ago at={list.importedAt} /> : list ? "Not recorded" : "Not yet"}{" "}
        {follow?.job.error && <Badge tone="bad">The last reading failed</Badge>}
        {list?.links !== undefined && <div class="hint">{counted(list.links, "link")}</div>}
      </div>
    ),
  };
}

function SourceTable({ rows }: Readonly<{ rows: readonly Row[] }>): Child {
  const named = ({ name, href, about }: Row): Child => (
    <div class="named">
      <a href={href} dir="auto" data-step>
        {name}
      </a>
      <span class="address hint">{about}</span>
    </div>
  );
  return (
    <Table
      caption="Sources"
      rows={rows}
      columns={[
        { head: "Source", kind: "main", cell: named },
        { head: "Read", cell: ({ schedule }) => schedule },
        { head: "Last reading", cell: ({ reading }) => reading },
      ]}
    />
  );
}

export async function sourcesScreen(c: Ctx): Promise<Response> {
  const [id, cursor] = [idOf(c), asked(c, "cursor")];
  const [collection, { items: sources }, { items: follows }, lists] = await Promise.all([
    collectionOf(c),
    c.var.call("listSources", { id }),
    c.var.call("listFollows", { id }),
    c.var.call("listImportedLists", { id, cursor }),
  ]);
  const listOf = new Map(lists.items.map((list) => [list.name, list]));
  const followed = new Set(follows.map(({ source }) => source));
  const rows = [
    ...(cursor ? [] : sources.map((source) => scannedRow(collection, source))),
    ...(cursor ? [] : follows.map((follow) => listRow(collection, follow.source, listOf.get(follow.source), follow))),
    ...lists.items.flatMap((list) => (followed.has(list.name) ? [] : listRow(collection, list.name, list))),
  ];
  const table = (
    <Live id="sources" active={sources.some(({ isScanning }) => isScanning)}>
      <Card title="Sources" hint="The places that cite this collection's links.">
        <SourceTable rows={rows} />
        <Pager cursor={lists.cursor} />
      </Card>
    </Live>
  );
  if (!mayCurate(collection))
    return showCollection(
      c,
      collection,
      "Sources",
      rows.length > 0 ? table : <Empty title="No sources yet">A curator can add a site, a repository or a list.</Empty>,
    );
  await allowUploads(c, collection);
  const form = <AddForm collection={collection} action={collectionPath(collection, "/sources")} />;
  const files = <LinkedFiles collection={collection} enabled={sources.some(({ kind }) => kind === LINKED_FILES)} />;
  const kinds = (
    <Card title="What it can read">
      <Facts facts={KINDS} />
    </Card>
  );
  return showCollection(
    c,
    collection,
    "Sources",
    rows.length > 0 ? (
      <Columns aside={[form, files, kinds]}>{table}</Columns>
    ) : (
      <Columns aside={[kinds, files]}>{form}</Columns>
    ),
  );
}

export const sourcesRoutes = new Hono<ConsoleEnv>()
  .get("/collections/:id/sources", sourcesScreen)
  .route("/", linkedFilesRoutes(sourcesScreen));
