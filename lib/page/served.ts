// What servers said in a visit, apart from the page itself. It is stored with the copy, and never in a visit's row.
import { echoMaskOf, hasCredential, masked } from "./credentials.ts";

type HeaderMap = Readonly<Record<string, string>>;

/** One HTTP answer. The last of a visit is the page, and those before it led there. */
export type Answer = Readonly<{
  url: string;
  timeMs: number;
  status: number;
  /** Names are in lower case. */
  headers: HeaderMap;
  /** Of an answer that led onward. The page's own body is stored beside this. */
  body?: Uint8Array;
}>;

/** `body` is in base64. */
export type StoredAnswer = Omit<Answer, "body"> & Readonly<{ body?: string }>;

export type Served = Readonly<{
  answers: readonly StoredAnswer[];
  /** The hash of the body as it came. The stored one has another if it was cut short, or a credential was masked in it. */
  bodyHash?: string;
  /** The stored body is what a browser's scripts made of the last answer. */
  rendered?: boolean;
  isCutOff?: boolean;
}>;

/** A redirect's own body is a line or two, and a page that needs scripts is mostly a frame for them. */
export const MOST_ONWARD_BODY_BYTES = 256 * 1024;

const MAY_BE_SECRET = /cookie|token|secret|session|password|api-?key|[cx]srf|authorization|authentication-info|jwt/;

/** Leaves out cookies and whatever else may let someone sign in, and masks the credentials in addresses. */
export function storableAnswers(linkUrl: string, answers: readonly Answer[]): StoredAnswer[] {
  const mask = echoMaskOf(linkUrl)?.data ?? masked;
  // A redirect's body repeats the address that it leads to.
  const mayKeepBodies = ![linkUrl, ...answers.map(({ url }) => url)].some(hasCredential);
  return answers.map(({ body, headers, ...answer }) => ({
    ...mask({
      ...answer,
      headers: Object.fromEntries(Object.entries(headers).filter(([name]) => !MAY_BE_SECRET.test(name))),
    }),
    body: body && mayKeepBodies ? Buffer.from(body).toString("base64") : undefined,
  }));
}

/** The answer with the body that goes with it, if that is small enough to keep. */
export const withBody = (answer: Answer, body: Uint8Array | undefined): Answer =>
  body && body.length <= MOST_ONWARD_BODY_BYTES ? { ...answer, body } : answer;
