// One change as a page that needs nothing else: the difference, both versions, their hashes and the originals.
import type { Child } from "hono/jsx";
import { standalonePage } from "../../formats/standalone.tsx";
import { masked } from "../../page/credentials.ts";
import { comparePages, type Row } from "../../page/diff.ts";
import type { Page } from "../../page/page.ts";
import { readPage } from "../../page/read.ts";
import { unreadBetween } from "../../page/unread.ts";
import { iso } from "../../ports/clock.ts";
import type { Ports } from "../../ports/ports.ts";
import { counted } from "../../stats/figures.ts";
import type { Visit } from "../../store/records/visit.ts";
import { loadPage } from "../../store/snapshots.ts";
import styles from "./change-page.css.text.js";
import { markedPicture, type Side } from "./marked-picture.ts";
import { describeOriginal, loadOriginal, type Original, originalNameOf } from "./originals.ts";
import { changedRegions, loadPicture, type Picture } from "./pictures.ts";

type Version = Readonly<{ side: Side; visit: Visit; original?: Original; page?: Page; picture?: Picture }>;

const HEADINGS = { before: "Before", after: "After" } as const;
const MARKS = { added: "ins", removed: "del" } as const;

const dataUrl = (type: string, bytes: Uint8Array | string): string =>
  `data:${type};base64,${Buffer.from(bytes).toString("base64")}`;

async function versionOf(ports: Ports, side: Side, visit: Visit): Promise<Version> {
  const original = await loadOriginal(ports, visit);
  const { answer, body } = original?.page ?? {};
  const stored = visit.fleeting ? undefined : await loadPage(ports.blobs, visit);
  // An error page is stored as bytes alone.
  const page =
    stored ??
    (answer && body && (await readPage(body, { url: answer.url, contentType: answer.headers["content-type"] })));
  return { side, visit, original, page: masked(page), picture: await loadPicture(ports.blobs, visit) };
}

function Facts({ version: { side, visit, original } }: { version: Version }): Child {
  const {
    sha256,
    sizeBytes,
    url,
    fetchedAt,
    status,
    headers = {},
    redirects,
    notes,
  } = describeOriginal(visit, original);
  const facts = {
    Visited: visit.time,
    Address: masked(visit.exchange.url),
    Redirects: redirects.map((hop) => `${hop.status} from ${hop.url}`).join(", "),
    "Answered from": url,
    "HTTP status": status ?? visit.exchange.status,
    "Copy fetched": fetchedAt,
    Size: sizeBytes !== undefined && counted(sizeBytes, "byte"),
    "SHA-256": sha256 && <code>{sha256}</code>,
  };
  const kept = original?.page;
  return (
    <section>
      <h3>{HEADINGS[side]}</h3>
      <dl>
        {Object.entries(facts).map(
          ([name, value]) =>
            value && (
              <>
                <dt>{name}</dt>
                <dd>{value}</dd>
              </>
            ),
        )}
      </dl>
      {notes.map((note) => (
        <p>{note}</p>
      ))}
      {kept && (
        <>
          <details>
            <summary>Headers</summary>
            <pre>{Object.entries(headers).map(([name, value]) => `${name}: ${value}\n`)}</pre>
          </details>
          <p>
            <a download={originalNameOf(kept.answer)} href={dataUrl("application/octet-stream", kept.body)}>
              Save the original from {side}
            </a>
          </p>
        </>
      )}
    </section>
  );
}

function Edit({ row: { spans, hidden } }: { row: Row }): Child {
  return (
    <p dir="auto">
      {hidden && <em>Hidden from readers: </em>}
      {spans.map(({ text, change }) => {
        if (change === "same") return text;
        const Mark = MARKS[change];
        return <Mark>{text}</Mark>;
      })}
    </p>
  );
}

function Difference({ before, after }: { before?: Page; after?: Page }): Child {
  if (!before || !after) return <p>The two cannot be compared, since one of them has no page that is kept.</p>;
  const { rows, summary = [], linksAdded, linksRemoved } = comparePages(before, after);
  const edits = rows.filter(({ change }) => change !== "same" && change !== "moved");
  const sentences = [
    ...summary,
    unreadBetween(before, after),
    edits.length > 0 && "Removed words are struck out, and added words are underlined.",
  ];
  return (
    <>
      <p>{sentences.filter(Boolean).join(" ") || "The text is the same in both."}</p>
      <div class="edits">
        {before.title !== after.title && (
          <p dir="auto">
            Title: <del>{before.title}</del> <ins>{after.title}</ins>
          </p>
        )}
        {edits.map((row) => (
          <Edit row={row} />
        ))}
        {linksRemoved.map((url) => (
          <p>
            Link removed: <del>{url}</del>
          </p>
        ))}
        {linksAdded.map((url) => (
          <p>
            Link added: <ins>{url}</ins>
          </p>
        ))}
      </div>
    </>
  );
}

function Pictured({ version: { side, picture }, other }: { version: Version; other?: Picture }): Child {
  const regions = picture && other ? changedRegions(picture, other) : [];
  return (
    <section>
      <h3>{HEADINGS[side]}</h3>
      {picture ? (
        <>
          <p>Taken at {picture.takenAt}.</p>
          <img
            alt={`The page ${side}, with ${counted(regions.length, "changed region")} marked`}
            src={dataUrl("image/svg+xml", markedPicture({ ...picture, regions }, side))}
          />
        </>
      ) : (
        <p>No picture is kept.</p>
      )}
    </section>
  );
}

function Text({ version: { side, page } }: { version: Version }): Child {
  return (
    <section>
      <h3>{HEADINGS[side]}</h3>
      {!page && <p>No page is kept.</p>}
      {page?.focus === "applied" && (
        <p>
          <em>This is the part that is watched. The original has the whole page.</em>
        </p>
      )}
      {page?.blocks.map(({ text, hidden }) => (
        <p dir="auto">
          {hidden && <em>Hidden from readers: </em>}
          {text}
        </p>
      ))}
      {page?.cutShort && (
        <p>
          <em>The text goes on beyond what was read.</em>
        </p>
      )}
    </section>
  );
}

export async function changePage(ports: Ports, earlier: Visit, later: Visit): Promise<string> {
  const [before, after] = [await versionOf(ports, "before", earlier), await versionOf(ports, "after", later)];
  return standalonePage(
    `A change to ${masked(earlier.title ?? later.title ?? later.exchange.url)}`,
    <>
      <p>
        linkdrift visited <bdi>{masked(later.exchange.url)}</bdi> at {earlier.time} and at {later.time}. This file was
        made at {iso(ports.clock.nowMs())}. All times are in UTC.
      </p>
      <h2>The difference</h2>
      <Difference before={before.page} after={after.page} />
      <h2>The originals</h2>
      <p>Each original is inside this file. Save it, and any SHA-256 tool gives the hash that stands beside it.</p>
      <div class="sides">
        <Facts version={before} />
        <Facts version={after} />
      </div>
      {(before.picture || after.picture) && (
        <>
          <h2>Pictures</h2>
          <div class="sides">
            <Pictured version={before} other={after.picture} />
            <Pictured version={after} other={before.picture} />
          </div>
        </>
      )}
      <h2>The text of both versions</h2>
      <div class="sides">
        <Text version={before} />
        <Text version={after} />
      </div>
    </>,
    styles,
  );
}
