// What counts as a credential in an address, and how one is masked. A link's row keeps its whole address, because a
// visit needs it. Whatever leaves linkdrift goes through `masked`, and whatever a page says goes through `echoMaskOf`.
import { unescape as percentDecode } from "node:querystring";
import { editableUrl } from "./url.ts";

/** It is a plain word so that it comes through a shell, a spreadsheet, Markdown and an address parser as it is. */
export const MASK = "REDACTED";

/** Gives what is shown in a secret's place. */
type Mask = (secret: string) => string;

/** A parameter with such a name is a credential, whatever its value. Tokens for paging are not. */
const SECRET_NAME = [
  `(?:api|access|account|auth|app|client|consumer|customer|dev|developer|feed|licen[cs]e|private|resource|rl|rss|secret|security|session|subscription|user|ws)[-_.]?key(?:[-_]?id)?`,
  `(?<!(?:page|next|continuation|resumption|sync)[-_]?)token`,
  "secret|pass(?:word|wd|code|phrase)|pwd|signature|hmac|jwt|credentials?|authorization",
].join("|");
/** These names also identify pages, as in `key=history` and `auth=Smith`, so the value decides. */
const AMBIGUOUS_NAME = "key|auth|pass|pw|sig";
const WORDS_OR_NUMBER = /^(?:.{1,5}|\d{1,8}|[A-Z]?[a-z]{1,12}(?:(?:[-_+.]|%20)[A-Z]?[a-z]{1,12})*)$/;
/** These nearly always identify a page, unless the value is as long as a generated key. */
const SELDOM_SECRET_NAME = "code|appid|ticket";
const GENERATED = /(?=[a-z]{0,23}\d)(?=\d{0,23}[a-z])[a-z\d]{24}/i;

const NAME = String.raw`(?:([\w.-]{0,40}?(?:${SECRET_NAME}))|(${AMBIGUOUS_NAME})|${SELDOM_SECRET_NAME})`;
const VALUE_CHAR = String.raw`[^\s&#"<>“”]`;
/** No address is longer. Without a bound, megabytes of a page in one match would overflow the stack. */
const SOME = "{1,8192}";
const PARAMETERS = [
  new RegExp(`((?:^|[?&;#"“])${NAME}=)(${VALUE_CHAR}${SOME})`, "gi"),
  // An address inside another's query, as when a sign-in page is told where to send the reader back to.
  new RegExp(`((?:[?&]|%(?:25)?(?:3F|26))${NAME}%(?:25)?3D)((?:(?!%(?:25)?2[36])${VALUE_CHAR})${SOME})`, "gi"),
];
const USERINFO = [
  /(:\/\/)([^\s/?#"<>]+)(?=@)/g,
  /(%3A%2F%2F)((?:(?!%2F|%3F)[^\s/?#&"<>]){1,8192})(?=%40)/gi,
  // These two are mistyped addresses, which are quoted when they are refused: a password with a bare /, ? or #, and no scheme.
  /(:\/\/)([\w.%-]{1,100}:(?!\d*[/?#]|\d+[^\w@])[^\s@"<>]{1,200})(?=@)/g,
  /(^|")((?!mailto:)[\w.%-]{1,100}:[^\s@/"]{1,200})(?=@[\w.-]+[/:])/gi,
];
const MAY_HOLD_ONE = /[=@%]/;

/** The text with the credentials of every address in it masked. */
export function maskedText(text: string, mask: Mask = () => MASK): string {
  if (!MAY_HOLD_ONE.test(text)) return text;
  const isProse = /\s/.test(text);
  function maskParameter(whole: string, start: string, certain: string, ambiguous: string, found: string): string {
    const value = isProse ? found.replace(/(?<=.)['),.:;]{1,2}$/, "") : found;
    const isSecret = certain || (ambiguous ? !WORDS_OR_NUMBER.test(value) : value === MASK || GENERATED.test(value));
    return isSecret ? start + mask(value) + found.slice(value.length) : whole;
  }
  const rest = USERINFO.reduce((so, pattern) => so.replace(pattern, (_, start, secret) => start + mask(secret)), text);
  return PARAMETERS.reduce((so, pattern) => so.replace(pattern, maskParameter), rest);
}

function mapStrings<T>(value: T, change: (text: string) => string): T {
  if (typeof value === "string") return change(value) as T;
  if (Array.isArray(value)) return value.map((item) => mapStrings(item, change)) as T;
  if (typeof value !== "object" || value === null || Object.getPrototypeOf(value) !== Object.prototype) return value;
  return Object.fromEntries(Object.entries(value).map(([name, field]) => [name, mapStrings(field, change)])) as T;
}

/** A string, or a copy of plain data, with the credentials of every address in it masked. */
export const masked = <T>(value: T): T => mapStrings(value, maskedText);

function credentialsIn(url: string): string[] {
  const found: string[] = [];
  maskedText(url, (secret) => {
    found.push(secret);
    return secret;
  });
  return found;
}

/** True of a masked address too. */
export const hasCredential = (url: string): boolean => credentialsIn(url).length > 0;

export const isMasked = (url: string): boolean =>
  url.includes(MASK) && credentialsIn(url).some((secret) => secret === MASK || secret.startsWith(`${MASK}:`));

/** Whether what someone gave is this address, whole or as it is shown. */
export const isAddress = (url: string, given: string): boolean => url === given || masked(url) === given;

/** A share link's key may stand anywhere in it, under any name. That cannot be told from a long id, so it is not masked. */
export const mayBeShareLink = (url: string): boolean => GENERATED.test(url.replace(/[-_](?![a-z]{3,}\b)/g, ""));

export const NEEDS_WHOLE_ADDRESS = `Give the address with its real credential in place of ${MASK}.`;

const parametersOf = ({ search }: URL): string[] => (search ? search.slice(1).split("&") : []);

/** The address less its user name, its password and the parameters that hold a credential. */
export function withoutSecrets(address: string): string {
  if (!hasCredential(address)) return address;
  const url = editableUrl(address);
  const search = parametersOf(url).filter((parameter) => !hasCredential(parameter));
  const hash = hasCredential(url.hash) ? "" : url.hash;
  return Object.assign(url, { username: "", password: "", search: search.join("&"), hash }).href;
}

/** A page that has moved within its origin still needs the user name and password, which a redirect does not repeat. */
export function withUserOf(known: string, address: string): string {
  const [{ origin, username, password }, to] = [new URL(known), editableUrl(address)];
  return origin === to.origin && (username || password) ? Object.assign(to, { username, password }).href : address;
}

/** Moving from http to https is the one change of origin that reveals a credential to nobody new. */
const isSameServer = (from: URL, to: URL): boolean =>
  from.host === to.host && (from.protocol === to.protocol || to.protocol === "https:");

/**
 * `address`, which someone edited while it was masked, with the credentials of `known` put back. Undefined if `known`
 * does not have them all, or if they would go to another server.
 */
export function withCredentialsOf(known: string, address: string): string | undefined {
  // An edit may have moved the mask to where no credential is expected, which would lose the credential.
  const hasMask = (url: string): boolean => isMasked(url) || (hasCredential(known) && url.split(/\b/).includes(MASK));
  if (!hasMask(address)) return address;
  if (address === masked(known)) return known;
  const [from, to] = [new URL(known), editableUrl(address)];
  if (!isSameServer(from, to)) return undefined;
  const unused = parametersOf(from);
  function restored(parameter: string): string | undefined {
    const at = unused.findIndex((other) => masked(other) === parameter);
    return at < 0 ? parameter : unused.splice(at, 1)[0];
  }
  to.search = parametersOf(to).map(restored).join("&");
  if (to.hash === masked(from.hash)) to.hash = from.hash;
  if (to.username === MASK && !to.password && (from.username || from.password))
    [to.username, to.password] = [from.username, from.password];
  return hasMask(to.href) ? undefined : to.href;
}

/** Masking a short or ordinary word wherever it stands would spoil the page, and show what the word is. */
const ORDINARY = /^(?:.{0,5}|\d{1,7}|\p{Lu}?\p{Ll}{1,11})$/u;

/** The forms in which a server might repeat an address's credentials by themselves, longest first. */
function echoesOf(address: string): string[] {
  const { username = "", password = "" } = URL.parse(address) ?? {};
  const basic = Buffer.from(percentDecode(`${username}:${password}`)).toString("base64");
  const secrets = [...credentialsIn(address), password, ...(username || password ? [basic] : [])];
  const forms = secrets.flatMap((secret) => [secret, percentDecode(secret), encodeURIComponent(secret.toWellFormed())]);
  return [...new Set(forms)].filter((form) => !ORDINARY.test(form)).sort((a, b) => b.length - a.length);
}

export type EchoMask = Readonly<{
  data<T>(value: T): T;
  /** Keeps the length, since a PDF and other binary files count their own bytes. */
  bytes(body: Uint8Array): Uint8Array;
  /** Whether the text holds a credential where `masked` would not see it. */
  isExposedIn(text: string): boolean;
}>;

/** Masks an address's credentials in what its server answered, as in "The key … has expired". Undefined if it has none. */
export function echoMaskOf(address: string): EchoMask | undefined {
  if (!hasCredential(address)) return undefined;
  const echoes = echoesOf(address);
  const apply = (text: string, mask: Mask): string =>
    echoes.reduce((so, echo) => so.replaceAll(echo, mask), maskedText(text, mask));
  const sameLength: Mask = ({ length }) => MASK.padEnd(length, "X").slice(0, length);
  return {
    data: (value) => mapStrings(value, (text) => apply(text, () => MASK)),
    bytes: (body) => Buffer.from(apply(Buffer.from(body).toString("latin1"), sameLength), "latin1"),
    isExposedIn: (text) => echoes.some((echo) => masked(text).includes(echo)),
  };
}
