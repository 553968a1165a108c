import { EXIT } from "../../../cli/command.ts";
import { VISIT_COLUMNS } from "../../../cli/output/columns.ts";
import type { Session } from "../../../cli/session.ts";
import { fileSource } from "../../../formats/source.ts";
import { archiveKeyOf, isHopToItself, isOfAPage } from "../../../formats/warc/captures.ts";
import { type Capture, readCaptures } from "../../../formats/warc/read.ts";
import { assessCapture, judgeCaptures, type Sighted, storeCapture } from "../../../pipeline/captures.ts";
import { relearn } from "../../../pipeline/relearn.ts";
import { type VisitRow, visitRowOf } from "../../../pipeline/rows.ts";
import { RefusalError } from "../../../ports/errors.ts";
import { counted } from "../../../stats/figures.ts";
import { addLinks } from "../../../store/links.ts";
import type { Visit } from "../../../store/records/visit.ts";
import { loadWatched, type Watched } from "../../../store/watched.ts";
import { type BadPeriod, badPeriodsIn } from "../bad-periods.ts";

export type ReplayOptions = Readonly<{
  into?: string;
  pagesOnly?: boolean;
  seeds?: readonly string[];
  offTopic?: boolean;
}>;

type Judged = Sighted & Pick<Visit, "judged">;

/** Something that is shown each capture, address by address. */
type CaptureConsumer = Readonly<{ take(capture: Judged): unknown; finish(): unknown }>;

const ARCHIVE = "a WARC file";

/** A link that is watched through selectors needs its captures read again through them. */
async function asWatched({ focus, link }: Watched, sighted: Sighted): Promise<Sighted> {
  const { exchange, time, body, digest, page, unchanged } = sighted;
  if (!focus || !body) return sighted;
  const headers = { "content-type": exchange.contentType ?? "" };
  const capture = { url: exchange.url, timeMs: Date.parse(time), status: exchange.status ?? 200, headers, digest };
  const sight = { archive: ARCHIVE, focus, expectation: { title: link.title } };
  const focused = await assessCapture(
    { ...capture, cutShort: page?.cutShort === true, body: async () => body },
    undefined,
    sight,
  );
  return exchange.status === 200 ? { ...focused, unchanged } : sighted;
}

/** Adds each address to the collection, and its captures to its history. */
async function keeperFor(session: Session, name: string): Promise<CaptureConsumer> {
  const home = await session.home();
  const collectionId = await (await import("../../../cli/find.ts")).ensureCollection(session, name);
  let url: string | undefined;
  let watched: Watched | undefined;
  const finish = async (): Promise<void> => watched && relearn(home, watched.link.id);
  async function take(sighted: Sighted): Promise<void> {
    if (sighted.exchange.url !== url) {
      await finish();
      url = sighted.exchange.url;
      const [added] = await addLinks(home, collectionId, [{ where: "", cited: url, url }], { source: ARCHIVE });
      watched = added?.id === undefined ? undefined : await loadWatched(home.table, added.id);
    }
    if (watched) await storeCapture(home, watched, await asWatched(watched, sighted));
  }
  return { take, finish };
}

async function capturePrinter(session: Session): Promise<CaptureConsumer> {
  const rows = await session.rows<VisitRow>(VISIT_COLUMNS);
  return { take: (capture) => rows.write(visitRowOf(capture)), finish: rows.end };
}

async function badPeriodPrinter(session: Session): Promise<CaptureConsumer> {
  const rows = await session.rows<BadPeriod>(["url", "from", "to", "problem", "captures", "ended"]);
  const history: Pick<Judged, "time" | "exchange" | "judged">[] = [];
  const flush = (): void => badPeriodsIn(history.splice(0)).forEach(rows.write);
  return {
    take({ time, exchange, judged }) {
      if (exchange.url !== history[0]?.exchange.url) flush();
      history.push({ time, exchange, judged });
    },
    finish() {
      flush();
      rows.end();
    },
  };
}

/** Each seed's address, by its key in an archive. */
async function readSeeds(session: Session, given: readonly string[]): Promise<Map<string, string>> {
  const { inputs, unread } = await (await import("../../../cli/inputs.ts")).readInputs(session, given);
  const urls = inputs.flatMap(({ entries }) => entries.flatMap(({ url }) => url ?? []));
  if (unread > 0 || urls.length === 0)
    throw new RefusalError("invalid", "--seeds takes an address, or a file that lists them.");
  return new Map(urls.map((url) => [archiveKeyOf(url), url]));
}

export async function replay(session: Session, paths: readonly string[], options: ReplayOptions): Promise<number> {
  const seeds = options.seeds && (await readSeeds(session, options.seeds));
  const sources = [];
  for (const path of paths) sources.push(await fileSource(path));
  const tally = { total: 0, read: 0, judged: 0, problems: 0 };
  const unseen = new Map(seeds);
  const all = readCaptures(sources, {
    keep: seeds && ((url) => seeds.has(archiveKeyOf(url))),
    onCount: (count) => Object.assign(tally, { total: count }),
    onProblem({ file, offset, message }) {
      session.say(`${file}, at byte ${offset}: ${message}`);
      tally.problems++;
    },
  });
  async function* chosen(): AsyncGenerator<Capture> {
    for await (const capture of all) {
      session.progress.show("captures judged", ++tally.read, tally.total);
      if (seeds) unseen.delete(archiveKeyOf(capture.url));
      if (options.offTopic && isHopToItself(capture)) continue;
      if (!options.pagesOnly || isOfAPage(capture)) yield capture;
    }
  }

  const takers = [
    ...(options.into === undefined ? [] : [await keeperFor(session, options.into)]),
    await (options.offTopic ? badPeriodPrinter : capturePrinter)(session),
  ];
  for await (const capture of judgeCaptures(chosen(), { archive: ARCHIVE })) {
    for (const { take } of takers) await take(capture);
    tally.judged++;
  }
  for (const { finish } of takers) await finish();
  if (unseen.size > 0)
    session.say(
      `There is no capture of ${counted(unseen.size, "seed")}: ${[...unseen.values()].slice(0, 20).join(" ")}`,
    );
  if (tally.judged === 0) session.say("There is no capture of a web page in that.");
  else if (options.offTopic)
    session.say(
      `Judged ${counted(tally.judged, "capture")}. Any that is not in a range above was on topic, or could not be told.`,
    );
  return tally.judged === 0 && tally.problems > 0 ? EXIT.failed : EXIT.done;
}
