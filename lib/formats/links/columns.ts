// What the headings of a table mean. They cover Archive-It, KBART, Zotero and LibGuides, and what people type.

const HEADINGS = {
  ignored:
    /^(friendly ?url|redirect(s|ed)? (to|url|target)|final url|.*\b(thumbnail|icon|logo|image|favicon|cover|licen[cs]e)\b.*|rights|extra|file attachments|abstract( note)?|e ?mail|(parent|preceding) publication title id|(print|online) identifier|publisher( name)?|library catalog|vendor|(url|link) (type|status|count|id))$/,
  citerUrl:
    /^((guide|parent|source|referring|record|citing) (page )?(url|link)|found on|referr?er|cited (at|by|in) url)$/,
  citerTitle: /^(guide( name| title)?|cited (by|in)|record title)$/,
  title:
    /^(title|name|name title|(link|anchor|page|site|asset|database|resource) (text|title|name)|label|titel|titre|t[ií]tulo|titolo|nom|nombre|tytuł)$/,
  /** The title in KBART, but in Zotero that of the journal. */
  publication: /^publication title$/,
  /** Before `link`, since "URL notes" are notes. */
  notes:
    /^((\S+ ){0,2}(notes?|comments?|descriptions?|remarks?)( \d+| \w\w)?|annotations?|summary|notiz(en)?|(an|be)merkung(en)?|kommentare?|beschreibung|remarques?|commentaires?|notas?|observaciones|comentarios?|descripción|opmerking(en)?|uwagi|примечани[ея])$/,
  link: /^(.*\b(urls?|uris?|href|hyperlinks?)\b.*|((web|perma|resource|site|page) ?)?links?|link attachments|((web|internet) )?address|web ?(site|page)s?|home ?page|seeds?|doi|856 ?u?|lien|enlace|webseite|adresse|ссылка)$/,
  tags: /^((manual )?tags?|keywords?|subjects?|folders?|groups?|category|categories|topics?)$/,
  owner: /^(owner( name| e ?mail)?|curator|librarian|maintainer|selector|responsible|assigned to)$/,
  recordId: /^(id|key|(record|title|asset|seed|bib|mms|item|link) (id|number|no)|oclc( number)?|001)$/,
  citedAt: /^(access date|accessed|date (added|accessed|cited)|cited (at|on)|added|created( at| date)?)$/,
} as const;

export type Role = keyof typeof HEADINGS;

/** An address is no heading, and nor is markup, however often it says "href" or "link". */
export function roleOf(heading: string): Role | undefined {
  if (heading.length > 40 || /:\/\/|\w\.\w|<\/?[a-z][^<>]*>|\]\(/i.test(heading)) return undefined;
  const words = heading
    .replace(/(\p{Ll})(\p{Lu})/gu, "$1 $2")
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]+/gu, " ")
    .trim();
  return (Object.keys(HEADINGS) as Role[]).find((role) => HEADINGS[role].test(words));
}
