// WordPress puts a post through its filter, KSES, whenever someone without the capability unfiltered_html saves it.
// That would take out a frame or a form that an editor had put in, and no undo by the same user could bring it back.

const TAGS =
  "a|abbr|b|blockquote|br|caption|cite|code|dd|del|div|dl|dt|em|figcaption|figure|h[1-6]|hr|i|img|ins|kbd|li|mark|ol|p|pre|q|s|section|small|span|strong|sub|sup|table|tbody|td|tfoot|th|thead|tr|u|ul";
const ENTITY = /&(?:amp|lt|gt|quot|nbsp|[lr][sd]quo|[mn]dash|hellip|#(?:0\d\d|[1-9]\d{2,4}));/g;
const ADDRESS = '"(?:(?:https?|mailto):[^"<>]*|[^":<>]*)"';
const ANY = '"[^"<>]*"';
const OWN_ATTRIBUTES: Readonly<Record<string, RegExp>> = {
  a: new RegExp(` (?:href=${ADDRESS}|(?:rel|target|name)=${ANY})`, "g"),
  img: new RegExp(` (?:src=${ADDRESS}|(?:alt|width|height)=${ANY})`, "g"),
};
const ATTRIBUTE = new RegExp(` (?:class|id|title|lang|dir|data-[a-z]+(?:-[a-z]+)*)=${ANY}`, "g");
const TAG = new RegExp(`</(?:${TAGS})>|<(${TAGS})((?: [a-z-]+=${ANY})*)(?: /)?>`, "g");
const REPEATED_ATTRIBUTE = / ([a-z-]+)=".* \1="/;
/** The filter parses a block's settings and writes them anew, which is harmless only for plain values. */
const SETTING = String.raw`"\w+":(?:true|false|0|[1-9]\d{0,9}|"(?:[\w:,./?=%#~+ ]|-(?!-))*")`;
const BLOCK_COMMENT = new RegExp(
  String.raw`<!-- (?:more|/?wp:(?!core/)[a-z][\w/-]*(?: \{${SETTING}(?:,${SETTING})*\})?) /?-->`,
  "g",
);

const isKept = (name: string, attributes: string): boolean =>
  !REPEATED_ATTRIBUTE.test(attributes) &&
  attributes.replace(OWN_ATTRIBUTES[name] ?? "", "").replace(ATTRIBUTE, "") === "";

/** True only of markup that the filter is known to leave exactly as it is. */
export function survivesKses(html: string): boolean {
  if (/&|\\0|[^\P{Cc}\t\r\n]/u.test(html.replace(ENTITY, ""))) return false;
  const rest = html
    .replace(BLOCK_COMMENT, "")
    .replace(TAG, (whole, name = "", attributes = "") => (isKept(name, attributes) ? "" : whole));
  return !/[<>]/.test(rest);
}
