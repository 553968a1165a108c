// Choosing what is watched on a page by pointing at a passage, with a preview of what the choice covers.
import { Hono } from "hono";
import type { Child } from "hono/jsx";
import type { OutputOf } from "../../app/registry.ts";
import { counted } from "../../stats/figures.ts";
import { mayCurate } from "../collections/frame.tsx";
import { asked, type ConsoleEnv, type Ctx, idOf } from "../env.ts";
import { goTo } from "../frame/notice.ts";
import { type Posted, submit } from "../frame/submit.ts";
import { withQuery } from "../frame/viewing.ts";
import type { LinkInCollection } from "../slots.ts";
import type { Pointed } from "../ui/comparison.tsx";
import { PostButton } from "../ui/form.tsx";
import { Badge, Card, Disclosure, Tabs } from "../ui/page.tsx";
import { linkOf, linkPath, showLink } from "./frame.tsx";

type Link = LinkInCollection["link"];
type Preview = OutputOf<"previewWatching">;
type Part = OutputOf<"findParts">["items"][number];

/** Enough to find a passage by, together with its place. */
const POINTING_CHARS = 60;
/** One click never ignores more of a page than this. The curator sees the preview first. */
const MOST_IGNORED_UNSEEN = 0.5;

const SHOWN_AROUND = 3;

const percentOf = (share: number): string => (share > 0 && share < 0.01 ? "under 1%" : `${Math.round(share * 100)}%`);
const extentOf = ({ passages, share }: Part): string =>
  `${counted(passages, "passage")}, ${percentOf(share)} of the page's text`;

function partPath(link: Link, { visitId, text, near }: Pointed): string {
  const passage = [...text].slice(0, POINTING_CHARS).join("");
  return withQuery(linkPath(link, "/part"), { visit: visitId, passage, near });
}

/** What stands under a changed passage on Compare. */
export function PassageChoices({ link, pointed }: Readonly<{ link: Link; pointed: Pointed }>): Child {
  const path = partPath(link, pointed);
  return (
    <form class="choices" action={path} method="post">
      <button type="submit" name="action" value="ignore">
        Ignore this
      </button>
      <button type="submit" name="action" value="watch">
        Watch only this
      </button>
      <a href={path}>Preview</a>
    </form>
  );
}

type Marks = Partial<Record<Preview["passages"][number]["watched"], string>>;

/** On a long page, the passages that are far from any marked one are folded away. */
function Passages({ link, preview, marks }: Readonly<{ link: Link; preview: Preview; marks: Marks }>): Child {
  const { visitId, passages, cutShort } = preview;
  const isMarked = ({ watched }: Preview["passages"][number]): boolean => watched in marks;
  const folds = passages.some(isMarked);
  const runs: { isFar: boolean; lines: Child[] }[] = [];
  for (const [near, { text, watched }] of passages.entries()) {
    const isFar = folds && !passages.slice(Math.max(0, near - SHOWN_AROUND), near + SHOWN_AROUND + 1).some(isMarked);
    if (runs.at(-1)?.isFar !== isFar) runs.push({ isFar, lines: [] });
    runs.at(-1)?.lines.push(
      <p class={marks[watched] ? "marked" : undefined}>
        {marks[watched] && <Badge tone="info">{marks[watched]}</Badge>}{" "}
        <a dir="auto" href={partPath(link, { visitId, text, near })}>
          {text}
        </a>
      </p>,
    );
  }
  return (
    <div class="coverage">
      {runs.map(({ isFar, lines }) =>
        isFar && lines.length > SHOWN_AROUND ? (
          <Disclosure summary={counted(lines.length, "other passage")}>
            <div>{lines}</div>
          </Disclosure>
        ) : (
          lines
        ),
      )}
      {cutShort && <p class="hint">The page has more passages than are shown here.</p>}
    </div>
  );
}

const findAsked = (c: Ctx): Promise<OutputOf<"findParts">> =>
  c.var.call("findParts", {
    id: idOf(c),
    visit: asked(c, "visit"),
    passage: asked(c, "passage") ?? "",
    near: Number(asked(c, "near") ?? 0),
  });

const chosenOf = (c: Ctx, parts: readonly Part[]): Part =>
  parts.find(({ selector }) => selector === asked(c, "part")) ?? (parts[0] as Part);

async function partScreen(c: Ctx): Promise<Response> {
  // With no passage named, the reader is shown them all to choose from.
  if (!asked(c, "passage")) return watchedScreen(c);
  const [subject, { items, triedOn, visitId }] = await Promise.all([linkOf(c), findAsked(c)]);
  const { link, collection } = subject;
  const part = chosenOf(c, items);
  const preview = await c.var.call("previewWatching", { id: link.id, visit: visitId, watch: part.selector });
  const pathTo = ({ selector }: Part): string => withQuery(c.req.url, { part: selector });
  const actions = mayCurate(collection) && (
    <>
      <PostButton action={pathTo(part)} fields={{ action: "ignore" }} look="primary">
        Ignore this part
      </PostButton>
      <PostButton action={pathTo(part)} fields={{ action: "watch" }}>
        Watch only this part
      </PostButton>
    </>
  );
  const tried =
    triedOn > 0
      ? `It was tried on ${counted(triedOn, "other version")} of the page.`
      : "There is no other version of the page to try it on yet.";
  const widths = items.map((each) => ({
    label: counted(each.passages, "passage"),
    href: pathTo(each),
    current: each === part,
  }));
  return showLink(
    c,
    subject,
    "Compare",
    <Card title="What this part covers" hint={`${extentOf(part)}. ${tried}`} actions={actions}>
      {items.length > 1 && <Tabs label="How wide a part" tabs={widths} isMinor />}
      <Passages link={link} preview={preview} marks={{ yes: "Covered" }} />
      <p class="hint">
        Its selector is <code>{part.selector}</code>. <a href={`/visits/${visitId}`}>Back to the comparison</a>
      </p>
    </Card>,
  );
}

async function watchedScreen(c: Ctx): Promise<Response> {
  const subject = await linkOf(c);
  const { link, collection } = subject;
  const preview = await c.var.call("previewWatching", { id: link.id, visit: asked(c, "visit") });
  const { watch, ignore } = link.watching;
  const inherits = Boolean(collection.watching.watch ?? collection.watching.ignore);
  const reset = mayCurate(collection) && (watch || ignore) && (
    <PostButton action={linkPath(link, "/watched")}>
      {inherits ? "Watch what the collection does" : "Watch the whole page again"}
    </PostButton>
  );
  const extent = preview.share === 1 ? "All" : percentOf(preview.share).replace("under", "Under");
  const hint = `${extent} of the page's text is watched. Choose a passage to ignore it, or to watch only it.`;
  const marks = (watch ?? collection.watching.watch) ? { yes: "Watched" } : { no: "Ignored" };
  return showLink(
    c,
    subject,
    "Compare",
    <Card title="What is watched" hint={hint} actions={reset}>
      <Passages link={link} preview={preview} marks={{ ...marks, partly: "Partly watched" }} />
    </Card>,
  );
}

function showChosen(c: Ctx, before: Link, text: string): Response {
  const { watch = "", ignore = "" } = before.watching;
  const action = linkPath(before, "/watched");
  return goTo(c, withQuery(action, { visit: asked(c, "visit") }), {
    text,
    undo: { action, fields: { watch, ignore } },
  });
}

async function choose(c: Ctx, form: Posted): Promise<Response> {
  const [link, { items }] = await Promise.all([c.var.call("getResource", { id: idOf(c) }), findAsked(c)]);
  const part = chosenOf(c, items);
  const ignores = form.text("action") === "ignore";
  if (ignores && !asked(c, "part") && part.share > MOST_IGNORED_UNSEEN) {
    const text = "That passage belongs to a part that is most of the page. Look at what it covers first.";
    return goTo(c, withQuery(c.req.url, {}), { text, tone: "warn" });
  }
  await c.var.call("updateResource", {
    id: link.id,
    watching: ignores ? { ignore: part.ignore } : { watch: part.selector },
  });
  return showChosen(
    c,
    link,
    `From now on ${ignores ? "this part is ignored" : "only this part is watched"}: ${extentOf(part)}.`,
  );
}

/** Puts back the selectors that the link had, or none. They were tried when they were chosen. */
async function restore(c: Ctx, form: Posted): Promise<Response> {
  const link = await c.var.call("getResource", { id: idOf(c) });
  const watching = { watch: form.optional("watch") ?? null, ignore: form.optional("ignore") ?? null };
  await c.var.call("updateResource", { id: link.id, watching, force: true });
  return showChosen(c, link, "You changed what is watched on this page.");
}

export const partRoutes = new Hono<ConsoleEnv>()
  .get("/resources/:id/part", partScreen)
  .post("/resources/:id/part", submit(choose, partScreen))
  .get("/resources/:id/watched", watchedScreen)
  .post("/resources/:id/watched", submit(restore, watchedScreen));
