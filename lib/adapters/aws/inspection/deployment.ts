/** What the doctor's checks need to know of a stack. The stack tells its API function all of it. */
export type Deployment = Readonly<{
  stackName: string;
  adminEmail: string;
  fetchers: number;
  hasRender: boolean;
  alertsTopic: string;
  alarmsTopic: string;
  deadVisits: string;
  deadWakeUps: string;
  alarms: readonly string[];
  mailFrom?: string;
  secretArn?: string;
}>;

/** `setting` reads a variable of the API function: `awsTopic` is `LINKDRIFT_AWS_TOPIC`. */
export function deploymentOf(setting: (name: string) => string | undefined): Deployment {
  const text = (name: string): string => setting(name) ?? "";
  return {
    stackName: text("awsStack"),
    adminEmail: text("adminEmail"),
    fetchers: Number(text("awsFetchers")),
    hasRender: text("awsHasRender") === "true",
    alertsTopic: text("awsTopic"),
    alarmsTopic: text("awsAlarmsTopic"),
    deadVisits: text("awsDeadVisits"),
    deadWakeUps: text("awsDeadWakeUps"),
    alarms: text("awsAlarms").split(","),
    mailFrom: setting("mailFrom"),
    secretArn: setting("awsSecret"),
  };
}
