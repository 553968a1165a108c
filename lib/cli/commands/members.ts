import type { Role } from "../../app/access.ts";
import { outcomeInWords } from "../../app/accounts/wording.ts";
import { type Cli, command, commandGroup, option } from "../command.ts";
import { LOCAL_ADDRESS } from "./serve.ts";

type Scope = Readonly<{ collection?: string }>;

const inCollection = (): ReturnType<typeof option> =>
  option("--collection <collection>", "in this collection (default: in all of them)");

export function declareMembers(program: Cli): void {
  const cli = commandGroup(
    program,
    "member",
    "say who may use the console, and sign them in",
    "Running an installation",
  );
  command<[string], Scope & { role: Role }>(cli, {
    usage: "add <email>",
    summary: "give someone a role, or change it; a newcomer is sent an invitation",
    examples: [
      "member add curator@example.org --role curator --collection guides",
      "member add admin@example.org --role admin",
    ],
    options: [
      option("--role <role>", "what they may do").choices(["admin", "curator", "viewer"]).makeOptionMandatory(),
      inCollection(),
    ],
    async run(session, [email], { role, collection: id }) {
      const outcome = await (id === undefined
        ? session.call("setPerson", { email, role })
        : session.call("setMember", { id, email, role }));
      session.say(
        `Gave ${email} the role ${role} in ${id === undefined ? "every collection" : `"${id}"`}.${outcomeInWords(outcome)}`,
      );
    },
  });
  command<[], Scope>(cli, {
    usage: "list",
    summary: "list people and their roles",
    examples: ["member list", "member list --collection guides"],
    options: [inCollection()],
    async run(session, _, { collection: id }) {
      const none = "Nobody has been added.";
      if (id !== undefined)
        await session.print(["email", "role", "everywhere"], session.all("listMembers", { id }), none);
      else {
        await session.print(
          [
            "email",
            "role",
            {
              name: "collections",
              value: ({ collections }) => collections.map(({ name, role }) => `${name} (${role})`),
            },
            "signedInAt",
          ],
          session.all("listPeople", {}),
          none,
        );
      }
    },
  });
  command<[string], Scope>(cli, {
    usage: "remove <email>",
    summary: "remove someone, which ends their sessions, tokens and subscriptions",
    examples: ["member remove curator@example.org", "member remove curator@example.org --collection guides"],
    options: [inCollection()],
    async run(session, [email], { collection: id }) {
      if (id === undefined) {
        await session.call("removePerson", { email });
        session.say(`Removed ${email}.`);
      } else {
        const outcome = await session.call("removeMember", { id, email });
        session.say(`Removed ${email} from "${id}".${outcomeInWords(outcome)}`);
      }
    },
  });
  command<[string | undefined]>(cli, {
    usage: "link [email]",
    summary: "print a single-use link that signs someone in (default: the first admin)",
    examples: ["member link", "member link curator@example.org"],
    async run(session, [email]) {
      const link = await session.call("createSignInLink", { email });
      const url = new URL(link.url, session.server ?? `http://${LOCAL_ADDRESS.host}:${LOCAL_ADDRESS.port}`).href;
      if (session.options.format === "table") session.terminal.stdout.write(`${url}\n`);
      else await session.print(["email", "url", "expiresAt"], [{ ...link, url }]);
      session.say(`It signs in ${link.email} once, until ${link.expiresAt}.`);
    },
  });
}
