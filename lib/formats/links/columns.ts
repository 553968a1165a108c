// What the headings of a table mean. They cover Archive-It, KBART, Zotero, LibGuides, Koha and Alma, and what people type.

const HEADINGS = {
  ignored:
    /^(friendly ?url|redirect(s|ed)? (to|url|target)|final url|.*\b(thumbnail|icon|logo|image|favicon|cover|licen[cs]e)\b.*|rights|extra|file attachments|abstract( note)?|e ?mail|(parent|preceding) publication title id|(print|online) identifier|publisher( name)?|library catalog|vendor|(portfolio )?(url|link) (type|status|count|id)|.*\bdynamic url\b.*|electronic collection .*\burl\b.*|metadata \w+ \d+ id|metadata (?!title)\w+ \d+ value)$/,
  citerUrl:
    /^((guide|parent|source|referring|record|citing) (page )?(url|link)|found on|referr?er|cited (at|by|in) url)$/,
  citerTitle: /^(guide( name| title)?|cited (by|in)|record title)$/,
  title:
    /^(title( complete| normalized)?|biblio title|245 ?a?|metadata title \d+ value|name|name title|(link|anchor|page|site|asset|database|resource) (text|title|name)|label|titel|titre|t[ií]tulo|titolo|nom|nombre|tytuł)$/,
  /** The title in KBART, but in Zotero that of the journal. */
  publication: /^publication title$/,
  /** Before `link`, since "URL notes" are notes. */
  notes:
    /^((\S+ ){0,2}(notes?|comments?|descriptions?|remarks?)( \d+| \w\w)?|annotations?|summary|notiz(en)?|(an|be)merkung(en)?|kommentare?|beschreibung|remarques?|commentaires?|notas?|observaciones|comentarios?|descripción|opmerking(en)?|uwagi|примечани[ея])$/,
  /** In Alma, an address that a library has put in the place of the vendor's. Before `link`, as it is one too. */
  override: /^.*\burl override$/,
  link: /^((portfolio )?parser parameters|.*\b(urls?|uris?|href|hyperlinks?)\b.*|((web|perma|resource|site|page) ?)?links?|link attachments|((web|internet) )?address|web ?(site|page)s?|home ?page|seeds?|doi|856 ?u?|lien|enlace|webseite|adresse|ссылка)$/,
  tags: /^((manual )?tags?|keywords?|subjects?|folders?|groups?|category|categories|topics?)$/,
  owner: /^(owner( name| e ?mail)?|curator|librarian|maintainer|selector|responsible|assigned to)$/,
  /** The number by which a catalogue itself finds a record. It comes before any other id in the row. */
  catalogueId: /^((koha )?bib(lio)? ?(number|num|no|id)|biblio biblionumber|mms( record)?( ?id)?|999 ?c)$/,
  recordId: /^(id|key|(record|title|asset|seed|item|link|portfolio) ?(p?id|number|no)|oclc( number)?|001)$/,
  active: /^(status|active)$/,
  deleted: /^deleted$/,
  citedAt: /^(access date|accessed|date (added|accessed|cited)|cited (at|on)|added|created( at| date)?)$/,
} as const;

export type Role = keyof typeof HEADINGS;

/** Archive-It names a seed's metadata by a path. A column of a Koha report that has no name is headed by its SQL. */
const withoutSyntax = (heading: string): string =>
  heading
    .replace(/^(metadata\.\w+\.\d+\.\w+|biblio\.(title|biblionumber))$/, (path) => path.replaceAll(".", " "))
    .replace(/^ExtractValue ?\(.{0,60}@tag=\W{0,2}(\d{3})(?:.{0,20}@code=\W{0,2}(\w))?\W{0,9}$/i, "$1 $2");

/** An address is no heading, and nor is markup, however often it says "href" or "link". */
export function roleOf(heading: string): Role | undefined {
  const name = withoutSyntax(heading);
  if (name.length > 40 || /:\/\/|\w\.\w|<\/?[a-z][^<>]*>|\]\(/i.test(name)) return undefined;
  const words = name
    .replace(/(\p{Ll})(\p{Lu})/gu, "$1 $2")
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]+/gu, " ")
    .trim();
  return (Object.keys(HEADINGS) as Role[]).find((role) => HEADINGS[role].test(words));
}
