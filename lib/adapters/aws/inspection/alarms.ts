import { CloudWatchClient, DescribeAlarmsCommand, type MetricAlarm } from "@aws-sdk/client-cloudwatch";
import { HOUR_MS } from "../../../ports/clock.ts";
import { fail, pass, type Result, warn } from "../../../ports/findings.ts";
import { systemClock } from "../../clock.ts";
import { CLIENT_CONFIG, calling } from "../calls.ts";

/** The heading of its entry in the runbook, which its description names. */
const entryOf = ({ AlarmDescription = "", AlarmName = "" }: MetricAlarm): string =>
  /See "(\w+)"/.exec(AlarmDescription)?.[1] ?? AlarmName;

const listed = (alarms: readonly MetricAlarm[]): string => alarms.map(entryOf).join(", ");

/** An alarm on silence is on from its making until its first data. One stays on for as long as there are no links. */
function mayMeanNothing(alarm: MetricAlarm): boolean {
  const ageMs = systemClock.nowMs() - Number(alarm.AlarmConfigurationUpdatedTimestamp);
  return entryOf(alarm) === "NothingVisited" || (alarm.TreatMissingData === "breaching" && ageMs < HOUR_MS);
}

export async function checkAlarms(names: readonly string[]): Promise<Result> {
  const command = new DescribeAlarmsCommand({ AlarmNames: [...names], MaxRecords: 100 });
  const { MetricAlarms = [] } = await calling("CloudWatch", new CloudWatchClient(CLIENT_CONFIG).send(command));
  const on = MetricAlarms.filter(({ StateValue }) => StateValue === "ALARM");
  const muted = MetricAlarms.filter(({ ActionsEnabled }) => ActionsEnabled === false);
  const missing = names.filter((name) => !MetricAlarms.some(({ AlarmName }) => AlarmName === name));
  const faults = [
    on.length > 0 && [`On: ${listed(on)}.`, `See ${listed(on)} in docs/administrators/runbook.md.`],
    muted.length > 0 && [`Muted: ${listed(muted)}.`, "Enable the actions of each muted alarm in CloudWatch."],
    missing.length > 0 && [`Deleted: ${missing.join(", ")}.`, "Make each deleted alarm again, as the template has it."],
  ].filter((fault) => fault !== false);
  if (faults.length === 0) return pass(`None of the ${names.length} alarms is on.`);
  const [detail, remedy] = [faults.map(([it]) => it).join(" "), faults.map(([, it]) => it).join(" ")];
  return muted.length + missing.length === 0 && on.every(mayMeanNothing)
    ? warn(`${detail} That is expected soon after a deployment, or with no links.`, `If it lasts: ${remedy}`)
    : fail(detail, remedy);
}
