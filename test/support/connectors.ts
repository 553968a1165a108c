// Runs a connector by itself, and keeps what it reports from one reading to the next as a scan does.
import { CONNECTORS } from "../../lib/features/sources/connectors/index.ts";
import { credentials } from "../../lib/features/sources/credentials.ts";
import { bytesSource } from "../../lib/formats/source.ts";
import { testHome } from "./home.ts";

/** `given` is an address on loopback, or a file's content. Undefined if the connector does not recognize it. */
export async function connected(kind, given, { isChosen = false } = {}) {
  const { home: plain } = testHome({ loopback: true });
  const requests = [];
  const call = (request) => requests.push(request.url) && plain.web.call(request);
  const home = { ...plain, web: Object.assign(Object.create(plain.web), { call }) };
  const { connector } = await CONNECTORS[kind].load();
  const url = /^http\S+$/.test(given) ? given : undefined;
  const answer = url && (await home.web.call({ url }));
  const bytes = Buffer.from(answer?.body ?? given);
  const found = await connector.recognize({ home, url, answer, name: "export", bytes, head: String(bytes), isChosen });
  if (!found) return undefined;
  let [pages, memo] = [new Map(), undefined];

  /** With `isCutOff`, it is begun again from its cursor after every step that moves that. */
  async function read({ file = given, isCutOff = false } = {}) {
    const known = new Map([...pages].map(([key, { version = "" }]) => [key, version]));
    const source = { home, collectionId: "c", key: "source", url: found.url ?? url, known, memo };
    const reports = [];
    const scan = {
      ...source,
      file: async () => bytesSource("export", Buffer.from(file)),
      async *reported() {
        yield* reports;
      },
    };
    requests.length = 0;
    let [steps, cursor] = [connector.read(scan), undefined];
    let step = await steps.next();
    for (; !step.done; step = await steps.next()) {
      reports.push(...(step.value.reports ?? []));
      const hasMoved = step.value.cursor && JSON.stringify(step.value.cursor) !== JSON.stringify(cursor);
      cursor = step.value.cursor ?? cursor;
      if (isCutOff && hasMoved) steps = connector.read({ ...scan, cursor });
    }
    const before = pages;
    [pages, memo] = [new Map(step.value?.isPartial ? before : []), step.value?.memo];
    for (const report of reports) {
      if (report.gone) pages.delete(report.key);
      else pages.set(report.key, report.page ? report : { ...before.get(report.key), ...report });
    }
    return {
      requests: [...requests],
      changed: reports.flatMap(({ page }) => page?.title ?? []),
      problems: reports.flatMap(({ problem }) => problem ?? []),
      /** Each link, with what its page says of itself. */
      cited: [...pages.values()].flatMap(({ page: { links = [], url, ...page } = {} }) =>
        links.map((link) => ({ ...page, citingUrl: url, ...link, title: page.title })),
      ),
    };
  }
  const signIn = ({ user, secret }) =>
    home.table.put(credentials.toRow({ collectionId: "c", source: "source", url: found.url, user, secret }));
  return { ...found, read, signIn };
}
