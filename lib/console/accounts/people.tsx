// Everyone who may sign in.
import { Hono } from "hono";
import type { Child } from "hono/jsx";
import type { Role } from "../../app/access.ts";
import { outcomeInWords } from "../../app/accounts/wording.ts";
import type { OutputOf } from "../../app/registry.ts";
import { showAdmin } from "../admin/frame.tsx";
import type { ConsoleEnv, Ctx } from "../env.ts";
import { goTo } from "../frame/notice.ts";
import { once, onceField } from "../frame/once.ts";
import { type Posted, submit } from "../frame/submit.ts";
import { Confirm } from "../ui/confirm.tsx";
import { Button, Field, Form, PostButton, Select } from "../ui/form.tsx";
import { Card, Columns, Pager } from "../ui/page.tsx";
import { Table } from "../ui/table.tsx";
import { Ago, Moment } from "../ui/time.tsx";
import { ROLE_OPTIONS } from "./roles.ts";

const PATH = "/admin/people";

type Person = OutputOf<"listPeople">["items"][number];

function rolesOf({ role, collections }: Person): string {
  const roles = [...(role ? [`${role} everywhere`] : []), ...collections.map(({ name, role }) => `${role} in ${name}`)];
  return roles.join("; ") || "none of their own";
}

function Actions({ email, links }: { email: string; links: boolean }): Child {
  return (
    <div class="row">
      {links && (
        <PostButton action={`${PATH}/link`} fields={{ email, ...onceField() }} look="quiet" about={`for ${email}`}>
          Sign-in link
        </PostButton>
      )}
      <PostButton action={`${PATH}/remove`} fields={{ email }} look="quiet" about={email}>
        Remove…
      </PostButton>
    </div>
  );
}

async function screen(c: Ctx, link?: OutputOf<"createSignInLink">): Promise<Response> {
  const { items, cursor } = await c.var.call("listPeople", { cursor: c.req.query("cursor") });
  const links = !c.var.deps.home.settings.oidc?.only;
  const adding = (
    <Card title="A role in every collection" hint="For a role in one collection, use Members, under its Settings tab.">
      <Form action={PATH}>
        <Field name="email" type="email" label="Mail address" autocomplete="off" required />
        <Select name="role" label="Role" options={[...ROLE_OPTIONS, ["none", "None: only their collections"]]} />
        <Button look="primary">Save</Button>
      </Form>
    </Card>
  );
  return showAdmin(
    c,
    "People",
    <Columns aside={adding}>
      {link && (
        <Card title={`A link for ${link.email}`}>
          <code class="copyable">{new URL(link.url, c.req.url).href}</code>
          <p class="hint">
            Hand it to them alone. It signs them in once, until <Moment at={link.expiresAt} />.
          </p>
        </Card>
      )}
      <Card title="People" hint="Removing someone ends their sessions, tokens and subscriptions.">
        <Table
          caption="People"
          rows={items}
          columns={[
            { head: "Person", kind: "main", cell: ({ email }) => email },
            { head: "Roles", cell: rolesOf },
            { head: "Signed in", cell: ({ signedInAt }) => (signedInAt ? <Ago at={signedInAt} /> : "never") },
            { head: "Actions", kind: "actions", cell: ({ email }) => <Actions email={email} links={links} /> },
          ]}
        />
        <Pager cursor={cursor} />
      </Card>
    </Columns>,
  );
}

async function save(c: Ctx, form: Posted): Promise<Response> {
  const email = form.text("email");
  const role = form.text("role") === "none" ? null : form.choice<Role>("role");
  return goTo(c, PATH, `Saved the role of ${email}.${outcomeInWords(await c.var.call("setPerson", { email, role }))}`);
}

const makeLink = once(
  async (c, form) => screen(c, await c.var.call("createSignInLink", { email: form.text("email") })),
  (c) => goTo(c, PATH, { text: "That link was made already, and is shown only once.", tone: "warn" }),
);

async function remove(c: Ctx, form: Posted): Promise<Response> {
  const email = form.text("email");
  // Nobody can remove themselves, so there is nothing to ask them.
  if (form.ticked("sure") || email === c.var.actor.name) {
    await c.var.call("removePerson", { email });
    return goTo(c, PATH, `Removed ${email}.`);
  }
  return showAdmin(
    c,
    "People",
    <Confirm question={`Remove ${email}?`} action={c.req.path} fields={{ email }} button="Remove" back={PATH}>
      Their roles, sessions and tokens end, and this cannot be undone. So do their subscriptions, with those that they
      set up for a webhook or for an address that is not a member's.
    </Confirm>,
  );
}

export const peopleRoutes = new Hono<ConsoleEnv>()
  .get(PATH, (c) => screen(c))
  .post(PATH, submit(save, screen))
  .post(`${PATH}/link`, submit(makeLink, screen))
  .post(`${PATH}/remove`, submit(remove, screen));
