import { Hono } from "hono";
import { isUnderWay } from "../../../app/jobs/record.ts";
import { runJobBriefly } from "../../../app/jobs/run.ts";
import { collectionOf, collectionPath, mayCurate, showCollection } from "../../../console/collections/frame.tsx";
import { type ConsoleEnv, type Ctx, idOf } from "../../../console/env.ts";
import { goTo } from "../../../console/frame/notice.ts";
import { type Posted, submit } from "../../../console/frame/submit.ts";
import { Button, Form, Select } from "../../../console/ui/form.tsx";
import { Working } from "../../../console/ui/job.tsx";
import { Card } from "../../../console/ui/page.tsx";
import { Table } from "../../../console/ui/table.tsx";
import { Ago } from "../../../console/ui/time.tsx";
import { ReportSections } from "../sections.tsx";

const PERIODS = [3, 6, 12, 24, 60].map((months) => [String(months), `The last ${months} months`] as const);

async function screen(c: Ctx): Promise<Response> {
  const collection = await collectionOf(c);
  const { report, job } = await c.var.call("getReport", { id: collection.id });
  const path = collectionPath(collection, "/report");
  const hint = (
    <>
      Links watched, found broken and fixed, as one file to print or send on.{" "}
      {report ? <>Made {<Ago at={report.madeAt} />}.</> : "A curator has yet to make it."}
    </>
  );
  const download = report && (
    <a class="button primary" href={`${path}/file`} download>
      Download to print
    </a>
  );
  return showCollection(
    c,
    collection,
    "Report",
    <>
      <Card title="Report" hint={hint} actions={download}>
        <Working job={job} label="Making the report" />
        {mayCurate(collection) && !isUnderWay(job) && (
          <Form action={path} class="filters">
            <Select name="months" label="Period" options={PERIODS} value={12} />
            <Button look={report ? undefined : "primary"}>{report ? "Make it again" : "Make the report"}</Button>
          </Form>
        )}
      </Card>
      {report && <ReportSections report={report} Frame={Card} Table={Table} />}
    </>,
  );
}

async function make(c: Ctx, form: Posted): Promise<Response> {
  const id = idOf(c);
  await runJobBriefly(c.var.deps.home, await c.var.call("makeReport", { id, months: form.number("months") }));
  return goTo(c, collectionPath({ id }, "/report"));
}

async function download(c: Ctx): Promise<Response> {
  const { html } = await c.var.call("getReportFile", { id: idOf(c) });
  return c.html(html, 200, { "Content-Disposition": 'attachment; filename="link-report.html"' });
}

export const reportRoutes = new Hono<ConsoleEnv>()
  .get("/collections/:id/report", screen)
  .post("/collections/:id/report", submit(make, screen))
  .get("/collections/:id/report/file", download);
