// The target of a spreadsheet's HYPERLINK(). A file keeps only the text that the cell shows, so an address that is
// pieced together from other cells has to be worked out again.

/** Rows count from 1 and columns from 0. A `$` in the reference fixes that part when the formula is filled down. */
export type Reference = Readonly<{
  sheet?: string;
  row: number;
  column: number;
  fixedRow: boolean;
  fixedColumn: boolean;
}>;

/** A target that cannot be worked out is undefined. */
export type Hyperlink = Readonly<{ target?: string; label?: string }>;

const MOST_FORMULA_CHARS = 8192;
const TOKEN = /"(?:[^"]|"")*"|(?:(?:'[^']+'|[\p{L}\d_.]+)!)?[\w$.]+\(?|\S/gu;

const FUNCTIONS = new Map<string, (texts: string[]) => string>([
  ["", ([text = ""]) => text],
  ["CONCAT", (texts) => texts.join("")],
  ["CONCATENATE", (texts) => texts.join("")],
  ["LONGTEXT", (texts) => texts.join("")],
  ["TRIM", ([text = ""]) => text.trim()],
  ["LOWER", ([text = ""]) => text.toLowerCase()],
  ["UPPER", ([text = ""]) => text.toUpperCase()],
  ["ENCODEURL", ([text = ""]) => encodeURIComponent(text.toWellFormed())],
  ["SUBSTITUTE", ([text = "", old = "", next = ""]) => (old ? text.split(old).join(next.slice(0, 200)) : text)],
]);

/** "B7" is column 1 of row 7. */
export function referenceOf(text = ""): Reference | undefined {
  const [, sheet, fixedColumn, letters = "", fixedRow, row] =
    /^(?:'?(.+?)'?!)?(\$?)([A-Z]{1,3})(\$?)(\d{1,7})$/.exec(text) ?? [];
  const column = [...letters].reduce((sum, letter) => sum * 26 + letter.charCodeAt(0) - 64, 0) - 1;
  return row
    ? { sheet, row: Number(row), column, fixedRow: fixedRow === "$", fixedColumn: fixedColumn === "$" }
    : undefined;
}

/** It knows text, numbers, references, `&` and a few functions of text. Undefined for a formula with no HYPERLINK. */
export function hyperlinkIn(
  formula: string,
  valueAt: (reference: Reference) => string | undefined,
): Hyperlink | undefined {
  const start = formula.search(/\bHYPERLINK\(/i);
  if (start < 0) return undefined;
  const tokens = (formula.slice(start, start + MOST_FORMULA_CHARS).match(TOKEN) ?? []).slice(1, 500).reverse();
  const take = (...signs: string[]): boolean => signs.includes(tokens.at(-1) ?? "") && tokens.pop() !== undefined;

  function term(): string | undefined {
    const token = tokens.pop() ?? "";
    if (/^".*"$/s.test(token)) return token.slice(1, -1).replaceAll('""', '"');
    if (/^\d+$/.test(token)) return token;
    const reference = referenceOf(token);
    if (reference || !token.endsWith("(")) return reference && valueAt(reference);
    const apply = FUNCTIONS.get(token.toUpperCase().replace(/^_XLFN\._?|\($/g, ""));
    const texts = argumentsOf();
    return texts.every((text) => text !== undefined) ? apply?.(texts).slice(0, MOST_FORMULA_CHARS + 1) : undefined;
  }
  function argumentsOf(): (string | undefined)[] {
    const texts: (string | undefined)[] = [];
    do {
      const parts = [term()];
      while (take("&")) parts.push(term());
      const isKnown = !parts.includes(undefined) && /^[,;)]$/.test(tokens.at(-1) ?? "");
      texts.push(isKnown ? parts.join("").slice(0, MOST_FORMULA_CHARS + 1) : undefined);
    } while (take(",", ";"));
    take(")");
    return texts;
  }
  const [target, label] = argumentsOf();
  return { target, label };
}
