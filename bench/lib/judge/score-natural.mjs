// Scores a judge's verdicts on real histories, by the rules of the natural benchmark.
// docs/researchers/judging.md states them.
import { sum } from "../../../dist/lib/stats/descriptive.js";

const VISITS_ALLOWED = 3;
const PACE = ["too-slow", "too-fast"];

const covers = ({ visit, until }, at) => at >= visit && at < until;
const atItsStart = ({ visit, until }, at) => covers({ visit, until: Math.min(until, visit + VISITS_ALLOWED) }, at);
const isLasting = ({ kind, visit, until }) => kind === "blocked" || until - visit >= VISITS_ALLOWED;

const isHealthy = ({ condition, verdict }) =>
  condition === "ok" && !["abnormal-content", "topic-shift", "not-judged"].includes(verdict);
const isTakeover = ({ condition, verdict, reasons }) =>
  ["parked", "spam", "off-topic"].includes(condition) ||
  verdict === "topic-shift" ||
  reasons.some((reason) => reason.includes("stand in its place"));

/** `rows` has one for each visit: its `visit` number, `condition`, `verdict`, `reasons`, and whether it raised an `alert`. */
export function tallyOf({ slug, labels, everyDays, sample }, rows) {
  const isSilent = (at) => labels.some((label) => label.kind === "silent" && covers(label, at));
  const alerts = rows.filter(({ alert, verdict, visit }) => alert && (!PACE.includes(verdict) || isSilent(visit)));
  const isExcused = ({ visit }) => labels.some((label) => label.label !== "fine" && covers(label, visit));
  const isAlerted = (label) => alerts.some(({ visit }) => atItsStart(label, visit));
  const isCaught = (label) =>
    label.kind === "blocked"
      ? rows.filter(({ visit }) => atItsStart(label, visit)).every((row) => !isHealthy(row) && !isTakeover(row))
      : isAlerted(label);
  const bad = labels.filter((label) => label.label === "bad" && isLasting(label));
  const fine = labels.filter((label) => label.label === "fine" && !label.labelledAfterAlert);
  return {
    slug,
    isRandom: sample === "random",
    events: bad.length,
    missed: bad.filter((label) => !isCaught(label)),
    falseAlerts: alerts.filter((row) => !isExcused(row)),
    fine: fine.length,
    fineAlerted: fine.filter(isAlerted).length,
    years: (rows.filter((row) => !isExcused(row)).length * everyDays) / 365,
  };
}

export function figuresOf(tallies) {
  const total = (of, some = tallies) => sum(some.map(of));
  const wrong = ({ falseAlerts }) => falseAlerts.length;
  const events = total(({ events }) => events);
  const caught = events - total(({ missed }) => missed.length);
  const random = tallies.filter(({ isRandom }) => isRandom);
  return {
    F1: Number(((2 * caught) / (caught + events + total(wrong))).toFixed(3)),
    caught: `${caught}/${events}`,
    "false alerts": total(wrong),
    "harmless alerted": `${total(({ fineAlerted }) => fineAlerted)}/${total(({ fine }) => fine)}`,
    "false at random": `${total(wrong, random)} in ${total(({ years }) => years, random).toFixed(1)} years`,
  };
}
