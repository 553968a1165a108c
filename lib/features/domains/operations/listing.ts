// The list of a collection's domains. A large collection cannot be read within a request, so its check stores the list.
import { z } from "zod";
import { time } from "../../../app/fields.ts";
import { type Iso, iso } from "../../../ports/clock.ts";
import { batches, mapLimited } from "../../../ports/many.ts";
import type { Home } from "../../../settings/home.ts";
import { sum } from "../../../stats/descriptive.ts";
import { countLinks } from "../../../store/catalogue/read.ts";
import { packPages, unpackPages } from "../../../store/packing.ts";
import { collectionFolder } from "../../../store/records/collection.ts";
import { type Domain, domains } from "../registrations.ts";
import { domainsNamed, type Survey, surveyDomains } from "../survey.ts";
import { type DomainInUse, WARNINGS, warningOf } from "../warnings.ts";

export const warned = { warning: z.enum(WARNINGS).optional(), reason: z.string().optional() };

export const domainView = z.object({
  domain: z.string(),
  links: z.int(),
  state: z
    .enum(["registered", "unregistered", "unknown", "unchecked"])
    .describe("`unknown` means that its registry has no RDAP."),
  registeredAt: time.optional(),
  expiresAt: time.optional(),
  checkedAt: time.optional(),
  ...warned,
});
type DomainView = z.infer<typeof domainView>;

/** A domain that is not at risk has no `state` here. That is looked up for the page that shows it. */
type Line = Pick<DomainView, "domain" | "links"> & Partial<DomainView>;
type Heading = Readonly<{ warnings: number; listedAt?: Iso; isPending?: boolean }>;

const MOST_LINKS_READ_IN_A_REQUEST = 20_000;
const LINES_A_PAGE = 1000;
/** Sorts after the place of any warning. */
const NO_WARNING = 9;

export const keyOf = ({ warning, domain }: Line): string =>
  `${warning ? WARNINGS.indexOf(warning) : NO_WARNING} ${domain}`;

const fileOf = (collectionId: string): string => `${collectionFolder(collectionId)}domains`;

export const isLarge = async (home: Home, collectionId: string): Promise<boolean> =>
  (await countLinks(home, collectionId)) > MOST_LINKS_READ_IN_A_REQUEST;

function factsOf(known: Domain | undefined): Omit<DomainView, "domain" | "links"> {
  const { state = "unchecked", registeredAt, expiresAt, checkedAt } = known ?? {};
  return { state, registeredAt, expiresAt, checkedAt };
}

/** In order of `keyOf`. `standings` are those of the domains at risk. */
async function linesOf(
  home: Home,
  { linkCounts }: Survey,
  standings: readonly DomainInUse[],
): Promise<Readonly<{ warnings: number; lines: Iterable<Line> }>> {
  const atRisk = await mapLimited(standings, 16, async (standing) => ({
    domain: standing.domain,
    links: sum(standing.owners.map(({ count }) => count)),
    ...factsOf(standing.known),
    ...(await warningOf(home, standing)),
  }));
  const first = atRisk.filter(({ warning }) => warning).sort((a, b) => (keyOf(a) < keyOf(b) ? -1 : 1));
  const byName = new Map<string, Line>(atRisk.map((line) => [line.domain, line]));
  function* lines(): Generator<Line> {
    yield* first;
    for (const domain of [...linkCounts.keys()].sort()) {
      const line = byName.get(domain) ?? { domain, links: linkCounts.get(domain) ?? 0 };
      if (!line.warning) yield line;
    }
  }
  return { warnings: first.length, lines: lines() };
}

/** The file's first page holds only its heading. */
export async function storeListing(
  home: Home,
  collectionId: string,
  survey: Survey,
  standings: readonly DomainInUse[],
): Promise<void> {
  const { warnings, lines } = await linesOf(home, survey, standings);
  async function* pages(): AsyncGenerator<readonly unknown[]> {
    yield [{ warnings, listedAt: iso(home.clock.nowMs()) } satisfies Heading];
    yield* batches(lines, LINES_A_PAGE);
  }
  await home.blobs.put(fileOf(collectionId), packPages(pages()));
}

type Source = Heading & Readonly<{ pages: AsyncIterable<readonly Line[]> | Iterable<readonly Line[]> }>;

async function sourceOf(home: Home, collectionId: string): Promise<Source> {
  if (!(await isLarge(home, collectionId))) {
    const survey = await surveyDomains(home, collectionId);
    const { warnings, lines } = await linesOf(home, survey, await domainsNamed(home, collectionId, survey.atRisk));
    return { warnings, pages: batches(lines, LINES_A_PAGE) };
  }
  const stream = await home.blobs.stream(fileOf(collectionId));
  if (!stream) return { warnings: 0, isPending: true, pages: [] };
  const pages = unpackPages<Line & Heading>(stream);
  const [heading] = (await pages.next()).value;
  return { ...heading, pages };
}

/** The first `count` domains whose keys come after this one. */
export async function domainsAfter(
  home: Home,
  collectionId: string,
  after: string,
  count: number,
): Promise<Heading & Readonly<{ found: DomainView[] }>> {
  const { pages, ...heading } = await sourceOf(home, collectionId);
  const lines: Line[] = [];
  for await (const page of pages) if (lines.push(...page.filter((line) => keyOf(line) > after)) >= count) break;
  const wanted = lines.slice(0, count);
  const known = await domains.getMany(home.table, wanted);
  return {
    ...heading,
    found: wanted.map((line, at) => (line.state ? { ...line, state: line.state } : { ...line, ...factsOf(known[at]) })),
  };
}
