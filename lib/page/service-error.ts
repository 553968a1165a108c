// Data services often answer HTTP 200, and report their errors in the XML or JSON of the body.
import { labelOf } from "./html/head.ts";
import { parseMarkup } from "./html/parse.ts";

/** An error report is short. A long answer has data in it, whatever else it says. */
const MOST_CHARS = 12_000;

const ERROR_NAME =
  /^(?:(?:service|ows)?exception(?:report)?|err|errors?|error[ _]?(?:response|message|msg|code|description|list)|fault|diagnostics?)$/i;
const STATUS_NAME = /^(?:stat|status|status_?code|http_?status|result|code)$/i;
const MESSAGE_NAME = /^(?:messages?|msg|details?|description|title|reason|info|information|note|type)$/i;
/** What protocols put around an answer, whether it failed or not. */
const ENVELOPE =
  /^(?:response_?(?:date|time|header)|request|version|api_?version|numberofrecords|echoed\w+|header|meta|metadata|jsonrpc|id|servedby|help|links|timestamp|time|path|url|uri|instance|(?:request|trace)_?id|retry_?after|documentation_url|success|ok|@.*)$/i;
const FAILED =
  /^(?:error|err|fail|failed|failure|fatal|not[ _]?found|\w*(?:denied|not_processed|_limit)|invalid[ _]request|[45]\d\d)$/i;
const NO_ERROR = /^(?:0|false|null|none|ok|no ?errors?|success)?$/i;
const REFUSAL =
  /\b(?:not found|forbidden|unauthori[sz]ed|denied|rate limit|too many requests|internal server error|(?:missing|invalid|no) (?:\w+ )?(?:token|api key)|requires authentication|credentials were not provided)\b/i;
const MOST_DEPTH = 8;

type Tree = { [name: string]: unknown };
const isTree = (value: unknown): value is Tree => typeof value === "object" && value !== null;

function wordsIn(value: unknown, depth = 0): string[] {
  if (isTree(value))
    return depth > MOST_DEPTH ? ["…"] : Object.values(value).flatMap((part) => wordsIn(part, depth + 1));
  const words = String(value ?? "").trim();
  return NO_ERROR.test(words) ? [] : [words];
}

function errorIn(tree: Tree): string[] | undefined {
  const parts = Object.entries(tree).filter(([name, value]) => !ENVELOPE.test(name) && wordsIn(value).length > 0);
  const under = (pattern: RegExp): string[] =>
    parts.flatMap(([name, value]) => (pattern.test(name) ? wordsIn(value) : []));
  const data = parts.filter(([name]) => ![ERROR_NAME, STATUS_NAME, MESSAGE_NAME].some((pattern) => pattern.test(name)));
  if (data.length > 0) {
    // SOAP, OAI-PMH and the like wrap the report in elements of their own.
    const inner = parts.length === 1 ? data[0]?.[1] : undefined;
    return isTree(inner) && !Array.isArray(inner) ? errorIn(inner) : undefined;
  }
  const [reported, said, statuses] = [under(ERROR_NAME), under(MESSAGE_NAME), under(STATUS_NAME)];
  const isRefusal =
    Object.keys(tree).length <= 2 && parts.some(([, value]) => typeof value === "string" && REFUSAL.test(value));
  const failed =
    tree.success === false ||
    tree.ok === false ||
    (statuses.length <= 2 && statuses.some((status) => FAILED.test(status)));
  return reported.length > 0 || failed || isRefusal
    ? [...reported.filter((words) => words !== "true"), ...said]
    : undefined;
}

/** Gives XML the shape of JSON. Repeated elements become an array, and text goes under `message`. */
async function treeOfXml(xml: string): Promise<Tree> {
  const top: Tree = Object.create(null);
  const open = [top];
  const handler = {
    onopentag(tag: string, attributes: Record<string, string>): void {
      const [parent = top, name] = [open.at(-1), tag.replace(/^.*:/, "")];
      const element = Object.assign(
        Object.create(null),
        Object.fromEntries(
          Object.entries(attributes).filter(([key]) => /^(?:stat|status|\w*code|msg|message)$/i.test(key)),
        ),
      );
      parent[name] = name in parent ? [parent[name], element].flat() : element;
      open.push(element);
    },
    ontext(text: string): void {
      const element = open.at(-1) ?? top;
      if (text.trim()) element.message = `${element.message ?? ""}${text}`;
    },
    onclosetag: (): void => void open.pop(),
  };
  await parseMarkup(xml, handler, { xmlMode: true });
  return top;
}

function treeOfJson(json: string): Tree {
  try {
    return JSON.parse(json);
  } catch {
    return {};
  }
}

/** What the service says went wrong, if the body is an error report and holds no data. It may be empty. */
export async function serviceErrorIn(body: string): Promise<string | undefined> {
  const text = body.length <= MOST_CHARS ? body.trim() : "";
  if (!text.startsWith("<") && !text.startsWith("{")) return undefined;
  const words = errorIn(text.startsWith("<") ? await treeOfXml(text) : treeOfJson(text));
  return words && labelOf([...new Set(words)].join(": "));
}
