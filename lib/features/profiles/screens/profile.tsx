// A collection's profile, alone or beside those of others. `?with=` names the others.

import { Hono } from "hono";
import type { Child } from "hono/jsx";
import type { CollectionView } from "../../../app/collections.ts";
import { isUnderWay } from "../../../app/jobs/record.ts";
import type { OutputOf } from "../../../app/registry.ts";
import { collectionPath, mayCurate, showCollection } from "../../../console/collections/frame.tsx";
import { type ConsoleEnv, type Ctx, idOf } from "../../../console/env.ts";
import { type Posted, submit } from "../../../console/frame/submit.ts";
import { Button, Checkbox, Form, Select } from "../../../console/ui/form.tsx";
import { JobProgress } from "../../../console/ui/job.tsx";
import { Callout, Card, Disclosure, Empty } from "../../../console/ui/page.tsx";
import { dayOf } from "../../../console/ui/time.tsx";
import { collect, mapLimited } from "../../../ports/many.ts";
import { everyItem } from "../../../ports/records.ts";
import { MOST_COMPARED } from "../compare.ts";
import { ProfileSections } from "../sections.tsx";

type ProfileState = OutputOf<"getProfile"> & Readonly<{ collection: CollectionView }>;

function pathWith(id: string, rest: string, others: readonly string[]): string {
  const query = new URLSearchParams(others.map((other): [string, string] => ["with", other]));
  return collectionPath({ id }, query.size > 0 ? `${rest}?${query}` : rest);
}

const distinctOthers = (c: Ctx, ids: readonly string[]): string[] =>
  [...new Set(ids)].filter((id) => id !== "" && id !== idOf(c)).slice(0, MOST_COMPARED - 1);

const othersInQuery = (c: Ctx): string[] => distinctOthers(c, c.req.queries("with") ?? []);

async function standingOf(c: Ctx, id: string): Promise<ProfileState> {
  return { collection: await c.var.call("getCollection", { id }), ...(await c.var.call("getProfile", { id })) };
}

const isBusy = ({ job }: ProfileState): boolean => isUnderWay(job);

type Props = Readonly<{ id: string; others: readonly CollectionView[] }>;

function Carried({ others }: Pick<Props, "others">): Child {
  return others.map(({ id }) => <input type="hidden" name="with" value={id} />);
}

function MeasureForm({ id, others, label }: Props & { label: string }): Child {
  return (
    <Form action={collectionPath({ id }, "/profile")}>
      <Carried others={others} />
      <Checkbox
        name="archives"
        label="Ask the web archive about 100 of the links"
        hint="For the archival rate and earlier publication dates. It takes about five minutes."
      />
      <Checkbox
        name="social"
        label="Ask social networks whether those links were posted"
        hint="For the social index rate. The administrator must have set a key for Bluesky, Reddit or X."
      />
      <Button look="primary">{label}</Button>
    </Form>
  );
}

function CompareForm({ id, others, choices }: Props & { choices: readonly CollectionView[] }): Child {
  if (choices.length === 0 || others.length >= MOST_COMPARED - 1) return null;
  return (
    <Form action={collectionPath({ id }, "/profile/compare")} class="filters">
      <Carried others={others} />
      <Select name="with" label="Compare with" options={choices.map((choice) => [choice.id, choice.name])} />
      <Button>Compare</Button>
    </Form>
  );
}

function Waiting({ standing }: { standing: ProfileState }): Child {
  const { collection, profile, job } = standing;
  if (job && job.state !== "done") return <JobProgress job={job} label={`Measuring ${collection.name}`} />;
  return !profile && <Callout>“{collection.name}” has no profile yet. One of its curators can measure it.</Callout>;
}

function Unmeasured({ own }: { own: ProfileState }): Child {
  const about = "A profile shows what a collection is about, how varied and how old it is, and for whom it is written.";
  if (isBusy(own)) return <Waiting standing={own} />;
  if (!mayCurate(own.collection)) return <Empty title="No profile yet">{about} A curator can measure it.</Empty>;
  return (
    <>
      {own.job && <Waiting standing={own} />}
      <Card title="No profile yet" hint={about}>
        <MeasureForm id={own.collection.id} others={[]} label="Measure the profile" />
      </Card>
    </>
  );
}

async function screen(c: Ctx): Promise<Response> {
  const own = await standingOf(c, idOf(c));
  if (!own.profile) return showCollection(c, own.collection, "Profile", <Unmeasured own={own} />);

  const { id } = own.collection;
  const rest = await mapLimited(othersInQuery(c), 8, (other) => standingOf(c, other));
  const others = rest.map(({ collection }) => collection);
  const measured = rest.filter(({ profile }) => profile).map(({ collection }) => collection.id);
  const comparison = await c.var.call("compareProfiles", { id, with: measured });
  const visible = await collect(everyItem((cursor) => c.var.call("listCollections", { limit: 500, cursor })));
  const choices = visible.filter((choice) => ![own.collection, ...others].some((shown) => shown.id === choice.id));
  const actions = (
    <>
      {others.length > 0 && (
        <a class="button quiet" href={pathWith(id, "/profile", [])}>
          Stop comparing
        </a>
      )}
      <a class="button" href={pathWith(id, "/profile/file", measured)}>
        Download as HTML
      </a>
    </>
  );
  return showCollection(
    c,
    own.collection,
    "Profile",
    <>
      <Card
        title={others.length > 0 ? `Compared with ${others.map(({ name }) => name).join(", ")}` : "Profile"}
        actions={actions}
      >
        <CompareForm id={id} others={others} choices={choices} />
        {mayCurate(own.collection) && !isBusy(own) && (
          <Disclosure summary="Measure again" open={c.var.refused !== undefined}>
            <MeasureForm id={id} others={others} label="Measure now" />
          </Disclosure>
        )}
      </Card>
      {[own, ...rest].map((standing) => (
        <Waiting standing={standing} />
      ))}
      <ProfileSections comparison={comparison} Frame={Card} dayOf={dayOf} />
    </>,
  );
}

/** Everything on the screen is measured in the same way, where the actor may, so that like is compared with like. */
async function measureAll(c: Ctx, form: Posted): Promise<Response> {
  const others = distinctOthers(c, form.all("with"));
  const asked = { archives: form.ticked("archives"), social: form.ticked("social") };
  await c.var.call("measureProfile", { id: idOf(c), ...asked });
  for (const id of others) {
    if (mayCurate(await c.var.call("getCollection", { id }))) await c.var.call("measureProfile", { id, ...asked });
  }
  return c.redirect(pathWith(idOf(c), "/profile", others), 303);
}

async function addToComparison(c: Ctx, form: Posted): Promise<Response> {
  const others = distinctOthers(c, form.all("with"));
  for (const id of others) {
    const other = await standingOf(c, id);
    if (!other.profile && !isBusy(other) && mayCurate(other.collection)) await c.var.call("measureProfile", { id });
  }
  return c.redirect(pathWith(idOf(c), "/profile", others), 303);
}

async function download(c: Ctx): Promise<Response> {
  const { html } = await c.var.call("getProfileReport", { id: idOf(c), with: othersInQuery(c) });
  return c.html(html, 200, { "Content-Disposition": 'attachment; filename="profile.html"' });
}

export const profileRoutes = new Hono<ConsoleEnv>()
  .get("/collections/:id/profile", screen)
  .post("/collections/:id/profile", submit(measureAll, screen))
  .post("/collections/:id/profile/compare", submit(addToComparison, screen))
  .get("/collections/:id/profile/file", download);
