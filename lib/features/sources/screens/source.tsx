// One source: its last reading, its settings and its citations.
import { Hono } from "hono";
import type { Child } from "hono/jsx";
import type { CollectionView } from "../../../app/collections.ts";
import {
  collectionOf,
  collectionPath,
  mayCurate,
  requireCurator,
  showCollection,
} from "../../../console/collections/frame.tsx";
import { type ConsoleEnv, type Ctx, idOf } from "../../../console/env.ts";
import { goTo } from "../../../console/frame/notice.ts";
import { type Posted, submit } from "../../../console/frame/submit.ts";
import { withQuery } from "../../../console/frame/viewing.ts";
import { Slot } from "../../../console/slots.ts";
import { Outside } from "../../../console/ui/address.tsx";
import { Button, Checkbox, Field, Form, PostButton, Select } from "../../../console/ui/form.tsx";
import { Working } from "../../../console/ui/job.tsx";
import { Callout, Card, Columns, Disclosure, Facts } from "../../../console/ui/page.tsx";
import { Ago, Due } from "../../../console/ui/time.tsx";
import { counted, grouped } from "../../../stats/figures.ts";
import type { SourceView } from "../operations/sources.ts";
import type { LastReading } from "../record.ts";
import { citationsCard } from "./citations.tsx";
import { scheduleOf, schedulesWith, sourcePath } from "./wording.ts";

type Props = Readonly<{ collection: CollectionView; source: SourceView }>;

/** Cards beside a source's last reading. */
export const SOURCE_CARDS = new Slot<Props>();

const whichOf = (c: Ctx): { id: string; source: string } => ({ id: idOf(c), source: c.req.param("source") ?? "" });
const sourceOf = (c: Ctx): Promise<SourceView> => c.var.call("getSource", whichOf(c));
const hereOf = (c: Ctx): string => sourcePath({ id: idOf(c) }, whichOf(c).source);
const savedOf = ({ name, everyHours }: SourceView): Record<string, string> => ({
  name,
  everyHours: String(everyHours ?? ""),
});

function Reading({ collection, source, reading }: Props & Readonly<{ reading: LastReading }>): Child {
  const { pages, changedPages, links, citations, added, retired, broken, failedPages, problems } = reading;
  const { invalid = 0, invalidLinks = [] } = reading;
  const host = URL.parse(source.location)?.host.replace(/^www\./, "");
  return (
    <>
      <p class="sentence">
        It cites {counted(links, "link")} in {counted(citations, "place")}, on {counted(pages, "page")}.
      </p>
      <p class="hint">
        The last scan found {counted(changedPages, "page")} new or changed, and added {counted(added, "link")}.{" "}
        {retired > 0 && `It retired ${counted(retired, "link")} that nothing cites any more.`}
      </p>
      {added > 0 && (
        <div class="row">
          <a class="button primary" href={collectionPath(collection)}>
            Watch the first check
          </a>
        </div>
      )}
      {broken > 0 && (
        <Callout
          tone="warn"
          action={
            <a class="button" href={`${withQuery(sourcePath(collection, source.id), { q: host })}#citations`}>
              See where
            </a>
          }
        >
          It has {counted(broken, "broken link")} within the site.
        </Callout>
      )}
      {invalid > 0 && (
        <Disclosure summary={`${counted(invalid, "link")} cannot be followed`}>
          <ul class="list">
            {invalidLinks.map(({ cited, reason }) => (
              <li>
                <span class="address">{cited}</span>
                <div class="hint">{reason}</div>
              </li>
            ))}
          </ul>
          {invalid > invalidLinks.length && <p class="hint">And {grouped(invalid - invalidLinks.length)} more.</p>}
        </Disclosure>
      )}
      {failedPages > 0 && (
        <Disclosure summary={`${counted(failedPages, "page")} could not be read`}>
          <p class="hint">A page that fails keeps its citations, unless it is no longer there.</p>
          <ul class="list">
            {problems.map(({ page, reason }) => (
              <li>
                <Outside url={page} />
                <div class="hint">{reason}</div>
              </li>
            ))}
          </ul>
          {failedPages > problems.length && <p class="hint">And {grouped(failedPages - problems.length)} more.</p>}
        </Disclosure>
      )}
    </>
  );
}

function Actions({ collection, source }: Props): Child {
  const to = (rest: string): string => sourcePath(collection, source.id, rest);
  if (source.isScanning) return <PostButton action={to("/stop")}>Stop</PostButton>;
  if (source.origin === "address") return <PostButton action={to("/scan")}>Scan again</PostButton>;
  return null;
}

const HOW_TO_SCAN_AGAIN = {
  address: undefined,
  upload: "To scan it again, add its newest version under the same name.",
  machine: "Only the command line may open it. To scan it again, run linkdrift scan with its path.",
};

function Summary({ collection, source }: Props): Child {
  const { name, kindLabel, location, origin, everyHours, lastReading, isScanning, nextScanAt, job } = source;
  const facts = {
    Kind: kindLabel,
    Location: <Outside url={location} />,
    Scanned: origin !== "upload" && scheduleOf(everyHours),
    "Last reading": lastReading && <Ago at={lastReading.at} />,
    "Next scan": nextScanAt && <Due at={nextScanAt} />,
  };
  return (
    <Card
      title={name}
      hint={HOW_TO_SCAN_AGAIN[origin]}
      actions={mayCurate(collection) && <Actions collection={collection} source={source} />}
    >
      {(isScanning || job?.state === "failed") && <Working job={job} label="Scanning" />}
      {lastReading && <Reading collection={collection} source={source} reading={lastReading} />}
      <Facts facts={facts} />
    </Card>
  );
}

function Settings({ collection, source }: Props): Child {
  const to = (rest: string): string => sourcePath(collection, source.id, rest);
  const saved = savedOf(source);
  return (
    <Card title="Settings">
      <Form action={to("/settings")} saved={saved}>
        <Field name="name" label="Name" value={saved.name} maxlength={200} required />
        {source.origin === "address" ? (
          <Select
            name="everyHours"
            label="Scan it"
            value={saved.everyHours}
            options={schedulesWith(source.everyHours)}
          />
        ) : (
          <input type="hidden" name="everyHours" value={saved.everyHours} />
        )}
        <div class="row">
          <Button>Save</Button>
          <a class="button quiet" href={to("/remove")}>
            Remove…
          </a>
        </div>
      </Form>
      {source.origin === "address" && source.lastReading && !source.isScanning && (
        <PostButton action={to("/scan")} fields={{ afresh: "yes" }} look="quiet">
          Read every page afresh
        </PostButton>
      )}
    </Card>
  );
}

async function replacesQuestion(c: Ctx, { collection, source }: Props): Promise<Child> {
  const earlier = mayCurate(collection) ? source.lastReading?.likelyReplaces : undefined;
  if (!earlier) return null;
  const { id, name, links, shared } = earlier;
  if (!(await c.var.call("listSources", { id: collection.id })).items.some((other) => other.id === id)) return null;
  const remove = (
    <PostButton action={sourcePath(collection, id, "/remove")} fields={{ retire: "on" }} look="primary">
      Yes, remove the earlier one
    </PostButton>
  );
  return (
    <Callout tone="warn" action={remove}>
      It has {grouped(shared)} of the {counted(links, "link")} of <bdi>{name}</bdi>. Does it replace that source? Until
      you say so, each fix is listed twice. Links that only the earlier one cites are then paused.
    </Callout>
  );
}

async function sourceScreen(c: Ctx): Promise<Response> {
  const [collection, source] = await Promise.all([collectionOf(c), sourceOf(c)]);
  const props = { collection, source };
  const [cards, citations] = await Promise.all([
    SOURCE_CARDS.draw(c, props),
    citationsCard(c, "Citations", sourcePath(collection, source.id), source.id),
  ]);
  const summary = <Summary {...props} />;
  return showCollection(c, collection, "Sources", [
    await replacesQuestion(c, props),
    mayCurate(collection) ? <Columns aside={<Settings {...props} />}>{[summary, cards]}</Columns> : summary,
    citations,
  ]);
}

async function removalScreen(c: Ctx): Promise<Response> {
  const [collection, source] = await Promise.all([collectionOf(c), sourceOf(c)]);
  requireCurator(collection);
  return showCollection(
    c,
    collection,
    "Sources",
    <Card title={`Remove ${source.name}?`}>
      <p>It is no longer scanned, and its citations are deleted. Its links stay, with their history.</p>
      <Form action={`${hereOf(c)}/remove`}>
        <Checkbox name="retire" label="Retire the links that nothing else cites" hint="A retired link is paused." />
        <div class="row">
          <Button look="danger">Remove the source</Button>
          <a class="button" href={hereOf(c)}>
            Cancel
          </a>
        </div>
      </Form>
    </Card>,
  );
}

async function rescan(c: Ctx, form: Posted): Promise<Response> {
  await c.var.call("rescanSource", { ...whichOf(c), afresh: form.ticked("afresh") });
  return goTo(c, hereOf(c));
}

async function stop(c: Ctx): Promise<Response> {
  const { job, isScanning } = await sourceOf(c);
  if (!job || !isScanning) return goTo(c, hereOf(c));
  await c.var.call("cancelJob", { id: job.id });
  await c.var.call("updateSource", { ...whichOf(c), everyHours: null });
  return goTo(c, hereOf(c), "You stopped the scan, and its schedule. No citation was dropped.");
}

async function save(c: Ctx, posted: Posted): Promise<Response> {
  const form = posted.over(savedOf(await sourceOf(c)));
  const edits = form.edited({ name: form.text("name"), everyHours: form.number("everyHours") ?? null });
  await c.var.call("updateSource", { ...whichOf(c), ...edits });
  return goTo(c, hereOf(c), "The source's settings are saved.");
}

async function remove(c: Ctx, form: Posted): Promise<Response> {
  await c.var.call("deleteSource", { ...whichOf(c), retire: form.ticked("retire") });
  return goTo(c, collectionPath({ id: idOf(c) }, "/sources"), "You removed the source. Its links stay.");
}

export const sourceRoutes = new Hono<ConsoleEnv>()
  .get("/collections/:id/sources/:source", sourceScreen)
  .post("/collections/:id/sources/:source/scan", submit(rescan, sourceScreen))
  .post("/collections/:id/sources/:source/stop", submit(stop, sourceScreen))
  .post("/collections/:id/sources/:source/settings", submit(save, sourceScreen))
  .get("/collections/:id/sources/:source/remove", removalScreen)
  .post("/collections/:id/sources/:source/remove", submit(remove, removalScreen));
