// What TeX's escapes and macros stand for, in a title or an address.

const ACCENTS: Readonly<Record<string, string>> = {
  ...{ "`": "\u0300", "'": "\u0301", "^": "\u0302", "~": "\u0303", "=": "\u0304", ".": "\u0307", '"': "\u0308" },
  ...{ u: "\u0306", r: "\u030a", H: "\u030b", v: "\u030c", c: "\u0327", k: "\u0328" },
};
const SYMBOLS = new Map(
  Object.entries({
    ...{ ss: "ß", ae: "æ", AE: "Æ", oe: "œ", o: "ø", O: "Ø", l: "ł", L: "Ł", aa: "å", AA: "Å", i: "i" },
    ...{ TeX: "TeX", LaTeX: "LaTeX", slash: "/", textendash: "–", textemdash: "—", textquotesingle: "'" },
    ...{ textasciitilde: "~", texttildelow: "~", urltilde: "~", sim: "~", tilde: "~", thicksim: "~" },
    ...{ textunderscore: "_", textless: "<", textgreater: ">", langle: "<", rangle: ">", textbar: "|" },
    ...{ textpercent: "%", textampersand: "&", textnumbersign: "#", textdollar: "$", textasciicircum: "^" },
  }),
);

export const plainText = (latex = ""): string =>
  latex
    .replace(
      /\\([`'^~=."]|[urHvck](?=[\s{])) ?\{?\\?([a-z])/gi,
      (_, accent, letter) => letter + (ACCENTS[accent] ?? ""),
    )
    .replace(/\\([a-z]+) ?/gi, (_, command) => SYMBOLS.get(command) ?? "")
    .replace(/\\(.)|[{}$]|(~)/g, (_, escaped, tie) => escaped ?? (tie ? " " : ""))
    .replace(/---?/g, (dashes) => (dashes === "--" ? "–" : "—"))
    .normalize("NFC");

/** Marks that only TeX, or Markdown, leaves in an address. Reference managers carry them into every other format. */
export const hasEscapes = (address: string): boolean => /\\(?:[_%&#~$]|sim\b|text[a-z]{3}|url\{)/.test(address);

/** Macros that only space or break the line, with their arguments. */
const LAYOUT =
  /\\(?:hspace\*?\{[^{}]*\}|discretionary(?:\{[^{}]*\}){3}|linebreak\[\d\]|penalty ?-?\d+|(?:raise|lower|kern|hskip) ?-?[\d.]+[a-z]{2}|raisebox\{[^{}]*\}|[-/,!]) ?/g;
const MATHEMATICS = /(?<!\\)\$(\\[a-z ][^$]{0,40}|\\?[<>~_&#%]|[_^]?\{[^$]{1,40}\})\$|\\\((\\[^()]{1,40})\\\)/g;
/** An argument in braces, which may hold three more levels of them. */
const ARGUMENT = String.raw`\{${"(?:[^{}]|\\{".repeat(3)}[^{}]*${"\\})*".repeat(3)}\}`;
const ADDRESS_MACRO = new RegExp(
  String.raw`\\(?:href\s*(${ARGUMENT})\s*${ARGUMENT}|(?:b?url|nolinkurl|path|doi)\s*(?:(${ARGUMENT})|\|([^|]*)\|))`,
  "g",
);

/** Text with addresses in it, as it would be printed. An address that a macro marks out is set apart by spaces. */
export const plainAddress = (latex = ""): string =>
  latex
    // Some exporters escape the escapes.
    .replace(/\{\\textbackslash\}|\\textbackslash(?:\{\}| )?|\$\\backslash\$/g, "\\")
    .replace(/\\([{}])/g, "$1")
    .replace(/(?<!\\)%\n\s*/g, "")
    .replace(LAYOUT, "")
    .replace(MATHEMATICS, (_, inDollars, inBrackets) => `{${(inDollars ?? inBrackets).replace(/^[_^](?=\{)/, "")}}`)
    .replace(/\\(?:char ?(\d{2,3}) ?|symbol\{(\d{2,3})\})/g, (_, bare, braced) => String.fromCharCode(bare ?? braced))
    .replace(/\\char`/g, "")
    .replace(/\\([`'"]|[urHvck](?=\{))\{?([a-z])\}?/gi, (_, accent, letter) =>
      (letter + (ACCENTS[accent] ?? "")).normalize(),
    )
    .replace(/\\~(?:\{ \}| )/g, "~")
    .replace(
      ADDRESS_MACRO,
      (_, ...groups) =>
        ` ${groups
          .slice(0, 3)
          .join("")
          .replace(/\s*\n\s*(?!\s|https?:)/g, "")} `,
    )
    .replace(/\\(?:url|href|doi)\b/g, " ")
    .replace(/\\([a-z]+) ?/gi, (_, command) => SYMBOLS.get(command) ?? "")
    .replace(/[{}\\]/g, "")
    .trim();
