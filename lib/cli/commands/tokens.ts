import type { InputOf, OutputOf } from "../../app/registry.ts";
import { type Cli, command, commandGroup, listOption, option } from "../command.ts";

type CreateOptions = Partial<Pick<InputOf<"createToken">, "role" | "name">> &
  Readonly<{ collection?: string[]; stack?: string }>;

export function declareTokens(program: Cli): void {
  const cli = commandGroup(program, "token", "make, list and revoke API tokens", "Running an installation");
  command<[], CreateOptions>(cli, {
    usage: "create",
    summary: "make a token, which is shown only this once",
    examples: [
      "token create --role admin",
      "token create --role viewer --collection guides --name dashboard",
      "token create --stack Linkdrift",
    ],
    options: [
      option("--role <role>", "what it may do (default with --stack: admin)").choices(["admin", "curator", "viewer"]),
      option("--name <name>", "what it is for"),
      listOption("--collection <collection>", "keep it to this collection; repeat for more"),
      option("--stack <name>", "make it in this CloudFormation stack, with your own AWS credentials"),
    ],
    async run(session, _, { stack, role = stack ? "admin" : undefined, name, collection: collections }) {
      if (role === undefined) throw new Error("Say what the token may do: --role admin, curator or viewer.");
      const input = { role, name, collections };
      const created =
        stack === undefined
          ? await session.call("createToken", input)
          : await (await import("../../adapters/aws/stack.ts")).createStackToken<OutputOf<"createToken">>(stack, input);
      if (session.options.format === "table") session.terminal.stdout.write(`${created.token}\n`);
      else await session.print(["token", "id", "role", "name"], [created]);
      session.say(`Keep this ${role} token now: it is not shown again. Its id is ${created.id}.`);
    },
  });
  command(cli, {
    usage: "list",
    summary: "list the tokens",
    examples: ["token list"],
    run: async (session) =>
      void (await session.print(
        ["id", "name", "role", "collections", "createdAt", "createdBy"],
        session.all("listTokens", {}),
        "There are no tokens.",
      )),
  });
  command<[string], { keepMade?: boolean }>(cli, {
    usage: "revoke <id>",
    summary: "revoke a token, and the tokens that were made with it",
    examples: ["token revoke TOKEN_ID", "token revoke TOKEN_ID --keep-made"],
    options: [option("--keep-made", "keep the tokens that were made with it, as when one of them replaces it")],
    async run(session, [id], { keepMade }) {
      const { alsoRevoked, kept } = await session.call("revokeToken", { id, keepMade });
      session.say("Revoked.");
      for (const { id, name } of [...alsoRevoked, ...kept])
        session.say(`${keepMade ? "Kept" : "Also revoked"} ${id}${name ? ` (${name})` : ""}, which was made with it.`);
    },
  });
}
