// The links in a Storify story, a Twitter Moment or the archive of an X account, told apart by their content.
import { promisify } from "node:util";
import { gunzip, gunzipSync, constants as zlib } from "node:zlib";
import { decodeText } from "../../page/charset.ts";
import { isZip, listZip, type ZipMember } from "../../page/files/zip.ts";
import { RefusalError } from "../../ports/errors.ts";
import { collect } from "../../ports/many.ts";
import { MOST_LINKS, tooManyLinks } from "../links/gatherer.ts";
import { readRange, type Source } from "../source.ts";
import { readCaptures } from "../warc/read.ts";
import { isGzip } from "../warc/segments.ts";
import { readStoryPage, storySourceAt } from "./page.ts";
import { readStorify } from "./storify.ts";
import { MOST_STORY_BYTES, originalOf, type StoryLink, tooLargeAStory } from "./story.ts";
import { isTweets, readTweets, TWEET_FILES } from "./tweets.ts";

/** Undefined for a file that holds no story. */
type Found = StoryLink[] | undefined;

/** Where a story's links to profiles, hashtags, other posts and its own site lead. */
const FURNITURE = /(?:^|\.)(?:storify\.com|sfy\.co|twitter\.com|x\.com|twimg\.com)$/;
const UNPACK_IT = "Or unpack it, and give the story or data/tweets.js by itself.";

async function readText(text: string, capturedUrl?: string): Promise<Found> {
  if (isTweets(text)) return readTweets(text);
  return /^\s*[[{]/.test(text) ? readStorify(text) : readStoryPage(text, capturedUrl);
}

async function readEach(texts: AsyncIterable<readonly [bytes: Uint8Array, url?: string]>): Promise<Found> {
  const stories: StoryLink[][] = [];
  let [bytesRead, links] = [0, 0];
  for await (const [bytes, url] of texts) {
    bytesRead += bytes.length;
    if (bytesRead > MOST_STORY_BYTES) throw tooLargeAStory();
    const story = await readText(decodeText(bytes), url);
    links += story?.length ?? 0;
    if (links > MOST_LINKS) throw tooManyLinks();
    if (story) stories.push(story);
  }
  return stories.length > 0 ? stories.flat() : undefined;
}

async function* capturedStories(source: Source): AsyncGenerator<readonly [Uint8Array, string]> {
  const keep = (url: string): boolean => storySourceAt(url) !== undefined;
  for await (const { url, status, headers, body } of readCaptures([source], { keep })) {
    const bytes = status === 200 && /html|json/.test(headers["content-type"] ?? "html") ? await body() : undefined;
    if (bytes) yield [bytes, url];
  }
}

async function* unpacked(members: readonly ZipMember[]): AsyncGenerator<readonly [Uint8Array]> {
  if (members.reduce((sum, { sizeBytes }) => sum + sizeBytes, 0) > MOST_STORY_BYTES) throw tooLargeAStory();
  for (const member of members) yield [Buffer.concat(await collect(member.stream()))];
}

async function membersOf(source: Source): Promise<ZipMember[]> {
  const members = await listZip(source).catch((cause) => {
    throw cause instanceof RefusalError
      ? new RefusalError(cause.kind, `${cause.message} ${UNPACK_IT}`, { cause })
      : cause;
  });
  return members.filter(({ name }) => !name.startsWith("__MACOSX/"));
}

const postsAmong = (members: readonly ZipMember[]): ZipMember[] => members.filter(({ name }) => TWEET_FILES.test(name));

async function readZip(source: Source): Promise<Found> {
  const members = await membersOf(source);
  const named = (pattern: RegExp): ZipMember[] => members.filter(({ name }) => pattern.test(name));
  if (named(/\.warc(\.gz)?$/i).length > 0) return readEach(capturedStories(source));
  // A story is often kept in both forms, and the JSON tells more.
  for (const files of [postsAmong(members), named(/\.json$/i), named(/\.html?$/i)]) {
    const found = await readEach(unpacked(files));
    if (found) return found;
  }
  return undefined;
}

const damagedGzip = (cause: unknown): RefusalError =>
  new RefusalError("invalid", "The gzip file is damaged or cut off. Download it again.", { cause });

function isWarc(head: Buffer): boolean {
  try {
    const start = isGzip(head) ? gunzipSync(head, { finishFlush: zlib.Z_SYNC_FLUSH }) : head;
    return start.toString("latin1", 0, 5) === "WARC/";
  } catch (cause) {
    throw damagedGzip(cause);
  }
}

async function* whole(source: Source): AsyncGenerator<readonly [Uint8Array]> {
  if (source.sizeBytes > MOST_STORY_BYTES) throw tooLargeAStory();
  const bytes = await readRange(source, { start: 0, end: source.sizeBytes });
  if (!isGzip(bytes)) return yield [bytes];
  yield [
    await promisify(gunzip)(bytes, { maxOutputLength: MOST_STORY_BYTES }).catch((cause) => {
      throw cause instanceof RangeError ? tooLargeAStory() : damagedGzip(cause);
    }),
  ];
}

const headOf = (source: Source): Promise<Buffer> => readRange(source, { start: 0, end: 1024 });

async function readAny(source: Source): Promise<StoryLink[]> {
  if (source.sizeBytes === 0) throw new RefusalError("invalid", "It is empty. Export or download it again.");
  const head = await headOf(source);
  const found = await (isZip(head)
    ? readZip(source)
    : readEach(isWarc(head) ? capturedStories(source) : whole(source)));
  if (found) return found;
  throw new RefusalError(
    "invalid",
    "It is not a Storify story (JSON or HTML), a Twitter Moment or an X archive. Import any other list of links instead.",
  );
}

/** In the order of the file. A link that several posts have stands once for each. */
export async function readStories(source: Source): Promise<StoryLink[]> {
  const links = await readAny(source).catch((cause) => {
    const needsName = cause instanceof RefusalError && !cause.message.includes(source.name);
    throw needsName ? new RefusalError(cause.kind, `${source.name}: ${cause.message}`, { cause }) : cause;
  });
  return links.flatMap((link) => {
    const url = originalOf(link.url.trim()).replace(/^(?=www\.)/i, "http://");
    const host = URL.parse(url)?.hostname;
    return host && !FURNITURE.test(host) ? { ...link, url } : [];
  });
}

/**
 * The posts of an X archive as one file, or undefined for anything else. The rest of an archive, with its private
 * messages and gigabytes of pictures, need never leave its owner's machine.
 */
export async function postsOfArchive(source: Source): Promise<Buffer | undefined> {
  const members = isZip(await headOf(source)) ? postsAmong(await membersOf(source)) : [];
  const parts = await collect(unpacked(members));
  return parts.length > 0 ? Buffer.concat(parts.flatMap(([bytes]) => [bytes, Buffer.from("\n")])) : undefined;
}
