import { Hono } from "hono";
import type { Child } from "hono/jsx";
import { runJobBriefly } from "../../../app/jobs/run.ts";
import type { InputOf, OutputOf } from "../../../app/registry.ts";
import { collectionOf, collectionPath, showCollection } from "../../../console/collections/frame.tsx";
import { type ConsoleEnv, type Ctx, idOf } from "../../../console/env.ts";
import { goTo } from "../../../console/frame/notice.ts";
import { type Posted, submit } from "../../../console/frame/submit.ts";
import { Copyable } from "../../../console/ui/copy.tsx";
import { Button, Field, Form, PostButton } from "../../../console/ui/form.tsx";
import { Working } from "../../../console/ui/job.tsx";
import { Callout, Card, Columns, Facts } from "../../../console/ui/page.tsx";
import { Ago } from "../../../console/ui/time.tsx";
import { counted } from "../../../stats/figures.ts";

const WHAT_IT_DOES =
  "Until a page is mended, it sends readers to the replacement that you accepted, and puts a notice with an archived copy before a link that is gone or taken over.";

/** Inside a campus, its own public site often has a private address, and then looks like an intranet. */
function Hosts({ path, script }: { path: string; script: OutputOf<"getReadersScript"> }): Child {
  const { privateHosts = [], publicHosts = [] } = script;
  if (privateHosts.length + publicHosts.length === 0) return null;
  return (
    <Card
      title="Sites with private addresses"
      hint="Nothing is published about their pages, unless you say that anyone can read them."
    >
      {privateHosts.length > 0 && (
        <Callout tone="warn">The script leaves out the links on {privateHosts.join(", ")}.</Callout>
      )}
      <Form action={`${path}/hosts`}>
        <Field
          name="publicHosts"
          label="Hosts that anyone can read"
          hint="One a line."
          rows={3}
          value={publicHosts.join("\n")}
        />
        <div class="row">
          <Button>Save and update</Button>
        </div>
      </Form>
    </Card>
  );
}

function Published({ path, script }: { path: string; script: OutputOf<"getReadersScript"> }): Child {
  const { url = "", tag = "", publishedAt, replacements = 0, notices = 0, leftOut, job } = script;
  return (
    <Card title="The readers' script is published" hint={WHAT_IT_DOES}>
      <p>Put this line in your pages' template. In LibGuides, it goes in the custom JavaScript under Look & Feel.</p>
      <Copyable text={tag} about="the line that loads the script" />
      {!url.startsWith("https:") && (
        <Callout tone="warn">
          This address is not https, so most sites cannot load it. Have your administrator put linkdrift behind TLS, or
          download the script and serve it from your own site.
        </Callout>
      )}
      <Working job={job} label="Making the script" />
      {publishedAt && (
        <Facts
          facts={{
            "Sent to a replacement": counted(replacements, "link"),
            "With a notice": counted(notices, "link"),
            Updated: (
              <>
                <Ago at={publishedAt} />, and again every hour
              </>
            ),
          }}
        />
      )}
      {Boolean(leftOut) && (
        <Callout tone="warn">
          The script is full, and leaves out {counted(leftOut ?? 0, "link")}. Mend some pages to make room.
        </Callout>
      )}
      <div class="row">
        <PostButton action={path} fields={{ enabled: "on" }}>
          Update now
        </PostButton>
        {publishedAt && (
          <a class="button" href={`${path}/file`} download>
            Download
          </a>
        )}
        <PostButton action={path} look="danger">
          Take it down
        </PostButton>
      </div>
    </Card>
  );
}

function Privacy(): Child {
  return (
    <Card title="What it gives away">
      <ul>
        <li>
          Anyone can read it. It holds only the old, new and archived addresses of links that a scan found on a public
          page.
        </li>
        <li>It holds no titles, notes or owners, and no address with a password or key in it.</li>
        <li>It sets no cookie, and tells nobody which page is read or which link is followed.</li>
        <li>If it cannot load, your links stay as they are.</li>
      </ul>
    </Card>
  );
}

async function screen(c: Ctx): Promise<Response> {
  const collection = await collectionOf(c);
  const script = await c.var.call("getReadersScript", { id: collection.id });
  const path = collectionPath(collection, "/readers");
  return showCollection(
    c,
    collection,
    "Readers' script",
    <Columns aside={<Privacy />}>
      {script.enabled ? (
        [<Published path={path} script={script} />, <Hosts path={path} script={script} />]
      ) : (
        <Card title="A script for your own pages" hint={WHAT_IT_DOES}>
          <div class="row">
            <PostButton action={path} fields={{ enabled: "on" }} look="primary">
              Publish the script
            </PostButton>
          </div>
        </Card>
      )}
    </Columns>,
  );
}

async function set(c: Ctx, wanted: Omit<InputOf<"setReadersScript">, "id">): Promise<Response> {
  const id = idOf(c);
  const { job } = await c.var.call("setReadersScript", { id, ...wanted });
  if (job) await runJobBriefly(c.var.deps.home, job);
  const said = job ? "Readers get the new script" : "The script is taken down. Readers' browsers drop it";
  return goTo(c, collectionPath({ id }, "/readers"), `${said} within five minutes.`);
}

const switchIt = (c: Ctx, form: Posted): Promise<Response> => set(c, { enabled: form.ticked("enabled") });
const saveHosts = (c: Ctx, form: Posted): Promise<Response> =>
  set(c, { enabled: true, publicHosts: form.lines("publicHosts") });

async function download(c: Ctx): Promise<Response> {
  const { script } = await c.var.call("getReadersScriptFile", { id: idOf(c) });
  return c.body(script, 200, {
    "Content-Type": "text/javascript; charset=utf-8",
    "Content-Disposition": 'attachment; filename="linkdrift.js"',
  });
}

export const readersRoutes = new Hono<ConsoleEnv>()
  .get("/collections/:id/readers", screen)
  .post("/collections/:id/readers", submit(switchIt, screen))
  .post("/collections/:id/readers/hosts", submit(saveHosts, screen))
  .get("/collections/:id/readers/file", download);
