// Who has a role in a collection.
import { Hono } from "hono";
import { type Role, requireRole } from "../../app/access.ts";
import { outcomeInWords, roleInWords } from "../../app/accounts/wording.ts";
import { collectionOf, collectionPath, showCollection } from "../collections/frame.tsx";
import { type ConsoleEnv, type Ctx, idOf } from "../env.ts";
import { goTo } from "../frame/notice.ts";
import { type Posted, submit } from "../frame/submit.ts";
import { Confirm } from "../ui/confirm.tsx";
import { Button, Field, Form, PostButton, Select } from "../ui/form.tsx";
import { Card, Columns, Pager } from "../ui/page.tsx";
import { Table } from "../ui/table.tsx";
import { ROLE_OPTIONS } from "./roles.ts";

const pathOf = (c: Ctx, rest = ""): string => collectionPath({ id: idOf(c) }, `/members${rest}`);

async function screen(c: Ctx): Promise<Response> {
  const collection = await collectionOf(c);
  const { items, cursor } = await c.var.call("listMembers", { id: collection.id, cursor: c.req.query("cursor") });
  const adding = (
    <Card title="Add someone" hint="Or change their role. A newcomer is sent an invitation.">
      <Form action={pathOf(c)}>
        <Field name="email" type="email" label="Mail address" autocomplete="off" required />
        <Select name="role" label="Role" options={ROLE_OPTIONS} />
        <Button look="primary">Save</Button>
      </Form>
    </Card>
  );
  return showCollection(
    c,
    collection,
    "Members",
    <Columns aside={adding}>
      <Card title="Members">
        <Table
          caption="Members"
          rows={items}
          empty="Nobody has a role here yet."
          columns={[
            { head: "Person", kind: "main", cell: ({ email }) => email },
            { head: "Role", cell: roleInWords },
            {
              head: "Actions",
              kind: "actions",
              cell: ({ email, ownRole }) =>
                ownRole && (
                  <PostButton action={pathOf(c, "/remove")} fields={{ email }} look="quiet" about={email}>
                    Remove…
                  </PostButton>
                ),
            },
          ]}
        />
        <Pager cursor={cursor} />
      </Card>
    </Columns>,
  );
}

async function save(c: Ctx, form: Posted): Promise<Response> {
  const [email, role] = [form.text("email"), form.choice<Role>("role")];
  const outcome = await c.var.call("setMember", { id: idOf(c), email, role });
  return goTo(c, pathOf(c), `Gave ${email} the role ${role} here.${outcomeInWords(outcome)}`);
}

async function remove(c: Ctx, form: Posted): Promise<Response> {
  const email = form.text("email");
  if (form.ticked("sure")) {
    const outcome = await c.var.call("removeMember", { id: idOf(c), email });
    return goTo(c, pathOf(c), `Removed ${email}.${outcomeInWords(outcome)}`);
  }
  const collection = await collectionOf(c);
  requireRole(collection.role, "admin", `in the collection "${collection.name}"`);
  return showCollection(
    c,
    collection,
    "Members",
    <Confirm question={`Remove ${email}?`} action={c.req.path} fields={{ email }} button="Remove" back={pathOf(c)}>
      They lose the role that they were given here. Unless they have another, their subscriptions to this collection end
      too, with those that they set up for a webhook or for an address that is not a member's.
    </Confirm>,
  );
}

export const memberRoutes = new Hono<ConsoleEnv>()
  .get("/collections/:id/members", screen)
  .post("/collections/:id/members", submit(save, screen))
  .post("/collections/:id/members/remove", submit(remove, screen));
