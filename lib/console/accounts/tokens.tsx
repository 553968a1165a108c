// The API's tokens.
import { Hono } from "hono";
import type { Role } from "../../app/access.ts";
import { showAdmin } from "../admin/frame.tsx";
import type { ConsoleEnv, Ctx } from "../env.ts";
import { goTo } from "../frame/notice.ts";
import { once, onceField } from "../frame/once.ts";
import { type Posted, submit } from "../frame/submit.ts";
import { Confirm } from "../ui/confirm.tsx";
import { Button, Field, Form, PostButton, Select } from "../ui/form.tsx";
import { Card, Columns, Pager } from "../ui/page.tsx";
import { Table } from "../ui/table.tsx";
import { Ago } from "../ui/time.tsx";
import { ROLE_OPTIONS } from "./roles.ts";

const PATH = "/admin/tokens";

async function screen(c: Ctx, secret?: string): Promise<Response> {
  const { items, cursor } = await c.var.call("listTokens", { cursor: c.req.query("cursor") });
  const names = new Map((await c.var.call("listCollections", { limit: 1000 })).items.map(({ id, name }) => [id, name]));
  const adding = (
    <Card title="Make a token" hint="For a program that uses the API.">
      <Form action={PATH} fields={onceField()}>
        <Field name="name" label="What it is for" maxlength={100} autocomplete="off" required />
        <Select name="role" label="Role" options={ROLE_OPTIONS} />
        <Select name="collection" label="Collection" options={[["", "Every collection"], ...names]} />
        <Button look="primary">Make it</Button>
      </Form>
    </Card>
  );
  return showAdmin(
    c,
    "Tokens",
    <Columns aside={adding}>
      {secret && (
        <Card title="The new token" hint="Copy it now. It is not shown again.">
          <code class="copyable">{secret}</code>
        </Card>
      )}
      <Card title="Tokens">
        <Table
          caption="Tokens"
          rows={items}
          empty="There are no tokens."
          columns={[
            { head: "Name", kind: "main", cell: ({ name, id }) => name ?? id },
            {
              head: "Role",
              cell: ({ role, collections }) =>
                `${role} in ${collections?.map((id) => names.get(id) ?? "a deleted collection").join(", ") ?? "every collection"}`,
            },
            { head: "Made", cell: ({ createdAt }) => <Ago at={createdAt} /> },
            { head: "By", cell: ({ createdBy }) => createdBy },
            {
              head: "Actions",
              kind: "actions",
              cell: ({ id, name }) => (
                <PostButton action={`${PATH}/revoke`} fields={{ id, name }} look="quiet" about={name ?? id}>
                  Revoke…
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

const make = once(
  async (c, form) => {
    const collections = form.text("collection") ? [form.text("collection")] : undefined;
    const input = { name: form.optional("name"), role: form.choice<Role>("role"), collections };
    return screen(c, (await c.var.call("createToken", input)).token);
  },
  (c) =>
    goTo(c, PATH, {
      text: "That token was made already, and is shown only once. If you have not copied it, revoke it and make another.",
      tone: "warn",
    }),
);

async function revoke(c: Ctx, form: Posted): Promise<Response> {
  const [id, name] = [form.text("id"), form.text("name")];
  if (!form.ticked("sure")) {
    return showAdmin(
      c,
      "Tokens",
      <Confirm question={`Revoke ${name || id}?`} action={c.req.path} fields={{ id }} button="Revoke" back={PATH}>
        It stops working at once, and so does every token that was made with it. This cannot be undone.
      </Confirm>,
    );
  }
  const { alsoRevoked } = await c.var.call("revokeToken", { id });
  const names = alsoRevoked.map((token) => token.name ?? token.id).join(", ");
  return goTo(c, PATH, `The token is revoked${names && `, and so is what was made with it: ${names}`}.`);
}

export const tokenRoutes = new Hono<ConsoleEnv>()
  .get(PATH, (c) => screen(c))
  .post(PATH, submit(make, screen))
  .post(`${PATH}/revoke`, submit(revoke, screen));
