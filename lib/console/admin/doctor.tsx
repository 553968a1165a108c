// Whether the installation works, and how to mend what does not.
import { Hono } from "hono";
import type { Child } from "hono/jsx";
import type { OutputOf } from "../../app/registry.ts";
import type { Finding } from "../../ports/findings.ts";
import type { ConsoleEnv, Ctx } from "../env.ts";
import { goTo } from "../frame/notice.ts";
import { submit } from "../frame/submit.ts";
import { PostButton } from "../ui/form.tsx";
import { Working } from "../ui/job.tsx";
import { Badge, Card, type Tone } from "../ui/page.tsx";
import { type Column, Table } from "../ui/table.tsx";
import { Ago, withLocalTimes } from "../ui/time.tsx";
import { showAdmin } from "./frame.tsx";

const PATH = "/admin/doctor";

const OUTCOMES: Readonly<Record<Finding["outcome"], Readonly<{ label: string; tone: Tone }>>> = {
  pass: { label: "Passed", tone: "good" },
  warn: { label: "Warning", tone: "warn" },
  fail: { label: "Failed", tone: "bad" },
  unchecked: { label: "Not checked", tone: "plain" },
};

const COLUMNS: readonly Column<Finding>[] = [
  { head: "Check", cell: ({ check }) => <strong>{check}</strong> },
  { head: "Outcome", cell: ({ outcome }) => <Badge tone={OUTCOMES[outcome].tone}>{OUTCOMES[outcome].label}</Badge> },
  {
    head: "What was found",
    kind: "main",
    cell: ({ detail, remedy }) => (
      <>
        <p>{withLocalTimes(detail)}</p>
        {remedy && <p class="hint">{remedy}</p>}
      </>
    ),
  },
];

function Canary({ isUnderWay, job, items }: OutputOf<"getCanary">): Child {
  return (
    <Card
      title="The canary"
      hint="A hidden link goes through every stage, in about five minutes. The topic for alerts gets one test message."
      actions={
        isUnderWay ? (
          <PostButton action={`${PATH}/stop`}>Stop it</PostButton>
        ) : (
          <PostButton action={PATH} look="primary">
            Send a canary
          </PostButton>
        )
      }
    >
      {isUnderWay && <Working job={job} label="Following the canary" />}
      {job && !isUnderWay && (
        <p class="hint">
          {job.by} sent this one <Ago at={job.createdAt} />.
        </p>
      )}
      <Table
        caption="The canary's stages"
        rows={items}
        columns={[...COLUMNS, { head: "Seconds", kind: "number", cell: ({ seconds }) => seconds?.toFixed(1) }]}
      />
    </Card>
  );
}

async function doctor(c: Ctx): Promise<Response> {
  const canary = await c.var.call("getCanary", {});
  // The screen is fetched every few seconds while a canary is on its way, which is too often to ask AWS all this.
  const findings = canary.isUnderWay ? undefined : await c.var.call("listFindings", {});
  const again = (
    <a class="button" href={PATH}>
      Check again
    </a>
  );
  return showAdmin(
    c,
    "Doctor",
    <div class="stack loose">
      {canary.isOffered && <Canary {...canary} />}
      {findings && (
        <Card title="Checks" hint="These were made as this page was opened." actions={again}>
          <Table caption="The checks" rows={findings.items} columns={COLUMNS} />
        </Card>
      )}
    </div>,
  );
}

const performing = (name: "startCanary" | "stopCanary"): ReturnType<typeof submit> =>
  submit(async (c) => {
    await c.var.call(name, {});
    return goTo(c, PATH);
  });

export const doctorRoutes = new Hono<ConsoleEnv>()
  .get(PATH, doctor)
  .post(PATH, performing("startCanary"))
  .post(`${PATH}/stop`, performing("stopCanary"));
