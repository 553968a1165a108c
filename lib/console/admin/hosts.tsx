// Rules for how single hosts are visited.
import { Hono } from "hono";
import type { Child } from "hono/jsx";
import type { OutputOf } from "../../app/registry.ts";
import { RefusalError } from "../../ports/errors.ts";
import { collect } from "../../ports/many.ts";
import { everyItem } from "../../ports/records.ts";
import { counted } from "../../stats/figures.ts";
import { readHost } from "../../web/host-rules.ts";
import { asked, type ConsoleEnv, type Ctx } from "../env.ts";
import type { Saved } from "../frame/edits.ts";
import { goTo } from "../frame/notice.ts";
import { type Posted, submit } from "../frame/submit.ts";
import { useViewing, withQuery } from "../frame/viewing.ts";
import { Button, Checkbox, Field, Form, PostButton } from "../ui/form.tsx";
import { Card, Columns, Pager } from "../ui/page.tsx";
import { Table } from "../ui/table.tsx";
import { Due } from "../ui/time.tsx";
import { showAdmin } from "./frame.tsx";

type Rule = OutputOf<"setHostRule">;

const PATH = "/admin/hosts";
const SWITCHES = {
  leaveAlone: "Never visit it",
  statusOnly: "Check only that pages answer",
  keepNoCopies: "Keep no copies of its pages",
} as const;
const SWITCH_NAMES = Object.keys(SWITCHES) as (keyof typeof SWITCHES)[];

const termsOf = (rule: Rule): string[] => [
  ...SWITCH_NAMES.flatMap((name) => (rule[name] ? SWITCHES[name] : [])),
  ...(rule.dailyBudget ? [`At most ${counted(rule.dailyBudget, "visit")} a day`] : []),
];

const savedOf = (rule: Partial<Rule> = {}): Saved => ({
  dailyBudget: rule.dailyBudget,
  ...Object.fromEntries(SWITCH_NAMES.map((name) => [name, rule[name] === true])),
});

const REPLACES = "Save again to put this rule in its place";

function RuleForm({ rule }: { rule?: Rule }): Child {
  const { refused } = useViewing();
  const sure = refused?.message.includes(REPLACES) ? String(refused.typed.get("host")).trim() : undefined;
  return (
    <Card id="rule" title={rule ? "Change the rule" : "A new rule"}>
      <Form action={withQuery(PATH, { host: rule?.host })} fields={{ sure }} saved={rule && savedOf(rule)}>
        <Field
          name="host"
          label="Host"
          value={rule?.host}
          required
          hint="Such as example.org. It covers subdomains too."
        />
        <Field name="dailyBudget" label="The most visits in a day" type="number" min={1} value={rule?.dailyBudget} />
        {SWITCH_NAMES.map((name) => (
          <Checkbox name={name} label={SWITCHES[name]} checked={rule?.[name]} />
        ))}
        <Button look="primary">Save the rule</Button>
      </Form>
    </Card>
  );
}

function Actions({ host }: Pick<Rule, "host">): Child {
  return (
    <div class="row">
      <a
        class="button quiet"
        href={withQuery(`${PATH}#rule`, { host, cursor: useViewing().url.searchParams.get("cursor") ?? "" })}
      >
        Change<span class="unseen"> {host}</span>
      </a>
      <PostButton action={`${PATH}/remove`} fields={{ host }} look="quiet" about={host}>
        Remove
      </PostButton>
    </div>
  );
}

async function hosts(c: Ctx): Promise<Response> {
  const [rules, backlogs] = await Promise.all([
    c.var.call("listHostRules", { cursor: asked(c, "cursor") }),
    c.var.call("listBacklogs", {}),
  ]);
  return showAdmin(
    c,
    "Host rules",
    <Columns aside={<RuleForm rule={rules.items.find(({ host }) => host === asked(c, "host"))} />}>
      <Card title="Rules" hint="For a site whose owner or licence asks for special care.">
        <Table
          caption="Host rules"
          rows={rules.items}
          empty="No host has a rule."
          columns={[
            { head: "Host", cell: ({ host }) => <strong class="address">{host}</strong> },
            { head: "Rule", kind: "main", cell: (rule) => termsOf(rule).join(". ") },
            { head: "Actions", kind: "actions", cell: ({ host }) => <Actions host={host} /> },
          ]}
        />
        <Pager cursor={rules.cursor} />
      </Card>
      <Card title="Busy hosts" hint="They have more links than can be visited at once, so visits are waiting.">
        <Table
          caption="Hosts whose visits are waiting"
          rows={backlogs.items}
          empty="No visit is waiting."
          columns={[
            { head: "Host", kind: "main", cell: ({ host }) => host },
            { head: "Caught up", cell: ({ until }) => <Due at={until} /> },
            { head: "Visits", cell: ({ oversubscribed }) => (oversubscribed ? "Less often than asked" : "On time") },
          ]}
        />
      </Card>
    </Columns>,
  );
}

const allRules = (c: Ctx): Promise<Rule[]> => collect(everyItem((cursor) => c.var.call("listHostRules", { cursor })));

/** The most specific rule holds, so a new one takes the place of its host's own rule, or of a parent domain's. */
function refuseToReplace(rules: readonly Rule[], host: string): void {
  const [covering] = rules
    .filter((rule) => `.${host}`.endsWith(`.${rule.host}`))
    .sort((a, b) => b.host.length - a.host.length);
  if (!covering) return;
  const holds = covering.host === host ? "has a rule already" : `is covered by the rule for ${covering.host}`;
  throw new RefusalError("conflict", `host: The host ${host} ${holds}: ${termsOf(covering).join(". ")}. ${REPLACES}.`);
}

async function save(c: Ctx, posted: Posted): Promise<Response> {
  const rules = await allRules(c);
  const host = readHost(posted.text("host"));
  const isChange = host === asked(c, "host");
  if (!isChange && posted.text("sure") !== posted.text("host")) refuseToReplace(rules, host);
  const form = isChange ? posted.over(savedOf(rules.find((rule) => rule.host === host))) : posted;
  const rule = await c.var.call("setHostRule", {
    host,
    dailyBudget: form.number("dailyBudget"),
    ...Object.fromEntries(SWITCH_NAMES.map((name) => [name, form.ticked(name) || undefined])),
  });
  return goTo(c, PATH, termsOf(rule).length > 0 ? `The rule for ${host} is saved.` : `${host} has no rule of its own.`);
}

async function remove(c: Ctx, form: Posted): Promise<Response> {
  const host = form.text("host");
  const rule = (await allRules(c)).find((other) => other.host === host);
  await c.var.call("setHostRule", { host });
  if (!rule) return goTo(c, PATH, `${host} has no rule of its own.`);
  const fields = Object.fromEntries(
    Object.entries(rule).map(([name, value]) => [name, value === true ? "on" : `${value}`]),
  );
  return goTo(c, PATH, {
    text: `You removed the rule for ${host}: ${termsOf(rule).join(". ")}.`,
    undo: { action: PATH, fields },
  });
}

export const hostRoutes = new Hono<ConsoleEnv>()
  .get(PATH, hosts)
  .post(PATH, submit(save, hosts))
  .post(`${PATH}/remove`, submit(remove, hosts));
