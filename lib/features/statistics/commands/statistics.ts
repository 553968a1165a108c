import { followJob } from "../../../cli/jobs.ts";
import type { Session } from "../../../cli/session.ts";
import { counted, percent } from "../../../stats/figures.ts";

export async function statistics(session: Session, id: string): Promise<void> {
  await followJob(session, await session.call("measureStatistics", { id }), "pages dated");
  const { creation, restoration } = await session.call("getStatistics", { id });
  if (session.options.format === "jsonl") return void (await session.print([], [{ creation, restoration }]));
  await session.print(
    ["times", "pages", "medianSpanDays", { name: "shares", value: ({ shares }) => shares.map(percent) }],
    creation?.byCreationTimes ?? [],
    'No page has a history yet. "linkdrift backfill" gives them one.',
  );
  if (creation?.pages) {
    const { pages, madeOverTime, medianSpanDays, byFirstYear } = creation;
    session.say(
      `Of ${counted(pages, "page")} with a history, ${percent(madeOverTime)} were made at two or more times.`,
    );
    if (madeOverTime > 0)
      session.say(
        `From their oldest passage to their newest is typically ${counted(Math.round(medianSpanDays), "day")}.`,
      );
    session.say(
      `Pages by the year of their oldest passage: ${byFirstYear.map(({ year, pages }) => `${year}: ${pages}`).join(", ")}.`,
    );
  }
  if (restoration) {
    const { replaced, pages, error } = restoration;
    session.say(
      `With ${replaced} of ${counted(pages, "page")} replaced, the restoration error is ${error.toFixed(4)}; 0 is a perfect match.`,
    );
  }
}
