// Gathers the doctor's findings, from this machine, a server or a stack.
import { systemClock } from "../adapters/clock.ts";
import { inspectMachine } from "../adapters/local/inspection.ts";
import { hasStore } from "../adapters/local/open.ts";
import { lookAtCanary, notReached, progressOf, removeCanary, sendCanary } from "../app/doctor/canary.ts";
import { inspectBrowser, inspectJobs, inspectStore } from "../app/doctor/checks.ts";
import { SECOND_MS } from "../ports/clock.ts";
import { messageOf } from "../ports/errors.ts";
import { type Finding, fail, pass, unchecked } from "../ports/findings.ts";
import type { Ports } from "../ports/ports.ts";
import { settingOf } from "../settings/environment.ts";
import { readSettings } from "../settings/settings.ts";
import { newCanaryId } from "../store/records/collection.ts";
import { dataDirOf, mailSettingsOf } from "./open.ts";
import type { Session } from "./session.ts";

const POLL_MS = 2 * SECOND_MS;

async function examineStore(session: Session, dataDir: string): Promise<Finding[]> {
  // A fault in the mail settings has its own finding, and must not keep the store from opening.
  const environment = { ...session.terminal.environment, LINKDRIFT_SMTP_URL: "", LINKDRIFT_MAIL_FROM: "" };
  try {
    const findings = await inspectStore(await session.home("read", { environment }));
    const absent = { check: "store", ...pass('There is no store yet. "linkdrift add" makes one.') };
    return hasStore(dataDir) ? findings : findings.map((each) => (each.check === absent.check ? absent : each));
  } catch (error) {
    const remedy = "Mend that, or restore a backup into a new data folder.";
    return [
      { check: "store", ...fail(messageOf(error), remedy) },
      ...["clock", "schedule"].map((check) => ({ check, ...unchecked("The store does not open.", "Mend the store.") })),
    ];
  }
}

async function examineMachine(session: Session): Promise<Finding[]> {
  const { environment } = session.terminal;
  const [dataDir, settings] = [dataDirOf(environment, session.options), readSettings(environment)];
  const found = await Promise.all([
    inspectMachine(dataDir, mailSettingsOf(environment)),
    examineStore(session, dataDir),
    inspectBrowser(settings),
  ]);
  return found.flat();
}

/** A terminal gets a bar. Anything else gets a line for each stage, so that a log does not look stuck. */
function progressShower(session: Session): (progress: { note?: string; done?: number; total?: number }) => void {
  session.say("Sending a canary through the pipeline. That takes about five minutes, and Ctrl-C stops it.");
  let said: string | undefined;
  return ({ note = "Waiting for the job to start.", done, total }) => {
    if (!session.terminal.stderr.isTTY && note !== said) session.say(note);
    said = note;
    session.progress.show(note, done, total);
  };
}

async function examineServer(session: Session): Promise<Finding[]> {
  let canary = await session.call("getCanary", {});
  if (canary.isOffered) {
    const [interrupted, show] = [session.interruption(), progressShower(session)];
    canary = await session.call("startCanary", {});
    while (canary.isUnderWay) {
      show(canary.job ?? {});
      await systemClock.sleep(POLL_MS, interrupted);
      canary = await session.call(interrupted.aborted ? "stopCanary" : "getCanary", {});
    }
  }
  return [...canary.items, ...(await session.call("listFindings", {})).items];
}

async function followCanary(session: Session, ports: Ports, publishedUrl: string): Promise<Finding[]> {
  const [id, interrupted, show] = [newCanaryId(), session.interruption(), progressShower(session)];
  let passed: Finding[] = [];
  try {
    for (let before = await sendCanary(ports, id, publishedUrl); !interrupted.aborted; ) {
      const { findings, following } = await lookAtCanary(ports, before);
      if (!following) return findings;
      [passed, before] = [findings, following];
      show(progressOf(following));
      await ports.clock.sleep(POLL_MS, interrupted);
    }
    return [...passed, ...notReached("The canary was stopped.", "Run doctor again.", passed.length)];
  } catch (error) {
    const remedy = "Check that your credentials may read and write the stack's table.";
    return [...passed, ...notReached(`The canary could not be followed. ${messageOf(error)}`, remedy, passed.length)];
  } finally {
    await removeCanary(ports, id).catch((error) =>
      session.say(`The canary could not be taken away, so the stack will do that within an hour. ${messageOf(error)}`),
    );
  }
}

/** The account is checked last, because a new stack's alarms end only once its stages have run. */
async function examineStack(session: Session, stackName: string): Promise<Finding[]> {
  const [{ openStackWithSettings }, { inspectAccount }, { deploymentOf }] = await Promise.all([
    import("../adapters/aws/stack.ts"),
    import("../adapters/aws/inspection/account.ts"),
    import("../adapters/aws/inspection/deployment.ts"),
  ]);
  const { ports, environment } = await openStackWithSettings(stackName, session.log);
  const setting = (name: string): string | undefined => settingOf(environment, name);
  const stages = await followCanary(session, ports, setting("publishedUrl") ?? "");
  return [...stages, ...(await inspectAccount(deploymentOf(setting))), await inspectJobs(ports)];
}

export function examine(session: Session, stackName: string | undefined): Promise<Finding[]> {
  if (stackName !== undefined) return examineStack(session, stackName);
  return session.server === undefined ? examineMachine(session) : examineServer(session);
}
