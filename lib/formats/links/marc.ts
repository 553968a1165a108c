// Field 856 of catalogue records: binary (ISO 2709), MARCXML, and MarcEdit's text form.
import { isUtf8 } from "node:buffer";
import { childrenOf, type XmlElement } from "../../page/files/xml.ts";
import { readAddress } from "./address.ts";
import { type Gatherer, linesOf } from "./gatherer.ts";
import { parseRecord, RECORD_END, SUBFIELD_MARK, writeRecord } from "./iso2709.ts";
import { decodeMarc8 } from "./marc8.ts";

/** `text` is what the binary form holds: a control field's value, or the indicators and the marked subfields. */
type Field = Readonly<{ tag: string; text: string }>;

const WANTED_TAG = /^(001|200|245|856|999)$/;
/** For a record that comes without one. */
const PLAIN_LEADER = "00000nam a2200000   4500";

const valuesOf = (field: Field | undefined, codes: string): string[] =>
  (field?.text.split(SUBFIELD_MARK) ?? [])
    .slice(1)
    .flatMap((subfield) => (codes.includes(subfield.charAt(0)) && subfield.slice(1).trim() ? subfield.slice(1) : []));

/** Koha puts its two numbers for a record in 999 $c and $d, and leaves in 001 whatever the record came with. */
function biblionumberIn(fields: readonly Field[]): string | undefined {
  const numbers = fields.map((field) => valuesOf(field, "cd"));
  return numbers.find((pair) => /^\d+ \d+$/.test(pair.join(" ")))?.[0];
}

/** `binary` gives the whole record in that form, and is asked only if the record is to be kept. */
function addRecord(where: string, fields: readonly Field[], found: Gatherer, binary: () => string | undefined): void {
  const tagged = (tag: string): Field[] => fields.filter((field) => field.tag === tag);
  // UNIMARC has the title in 200.
  const titleField = tagged("245")[0] ?? tagged("200")[0];
  const title = valuesOf(titleField, titleField?.tag === "200" ? "ae" : "abnp")
    .join(" ")
    .replace(/[\s/:;,.=]{1,9}$/, "");
  const recordId = biblionumberIn(tagged("999")) ?? tagged("001")[0]?.text;
  const cited: string[] = [];
  for (const field of tagged("856")) {
    const details = { title, notes: valuesOf(field, "3yz").join(" "), citedBy: { recordId, title } };
    // An address that stands both bare and behind a proxy has to be corrected twice, so each form is a citation.
    const addresses = [...new Set(valuesOf(field, "u"))].map(readAddress);
    for (const address of addresses) found.add(where, address, details);
    cited.push(...addresses.flatMap((address) => (address.url ? address.cited : [])));
    if (addresses.length === 0)
      found.add(where, { cited: "", problem: "Field 856 has no $u, where its address belongs." }, details);
  }
  if (cited.length > 0) found.records?.push({ recordId, title, cited, binary: binary() });
}

/** A record that was read as text is written in UTF-8. MARC 21 says so in its leader, and UNIMARC elsewhere. */
function binaryOf(givenLeader: string | undefined, fields: readonly Field[]): string | undefined {
  const leader = (givenLeader || PLAIN_LEADER).padEnd(PLAIN_LEADER.length);
  const needsMark = fields.some(({ text }) => /\P{ASCII}/u.test(text)) && !fields.some(({ tag }) => tag === "200");
  return writeRecord({
    leader: `${leader.slice(0, 9)}${needsMark ? "a" : leader[9]}22${leader.slice(12, 20)}450${leader[23]}`,
    fields: fields.map(({ tag, text }, place) => ({ tag, data: Buffer.from(text).toString("latin1"), place })),
  });
}

function fieldOfXml(field: XmlElement): Field {
  const { tag = "", ind1, ind2 } = field.attributes;
  if (field.name === "controlfield") return { tag, text: field.text };
  const subfields = childrenOf(field, "subfield").map(
    ({ attributes, text }) => SUBFIELD_MARK + (attributes.code || " ") + text,
  );
  return { tag, text: (ind1 || " ") + (ind2 || " ") + subfields.join("") };
}

export function addMarcXml(where: string, record: XmlElement, found: Gatherer): void {
  const fields = record.children.filter(({ name }) => /^(control|data)field$/.test(name)).map(fieldOfXml);
  addRecord(where, fields, found, () => binaryOf(childrenOf(record, "leader")[0]?.text, fields));
}

/** How the fields of a binary record become text. Its leader is too often wrong to say. */
export function decoderOf(record: string): (data: string) => string {
  const decode = isUtf8(Buffer.from(record, "latin1")) ? String : decodeMarc8;
  return (data) => decode(Buffer.from(data, "latin1"));
}

export function readMarc(bytes: Buffer, found: Gatherer): void {
  for (let start = 0, number = found.recordsBefore + 1; start < bytes.length; number++) {
    const end = bytes.indexOf(RECORD_END, start) + 1 || bytes.length;
    // Records are often saved one to a line.
    const first = bytes.subarray(start, end).findIndex((byte) => byte >= 0x30 && byte <= 0x39);
    if (first >= 0) addBinary(`record ${number}`, bytes.toString("latin1", start + first, end), found);
    start = end;
  }
}

function addBinary(where: string, record: string, found: Gatherer): void {
  const parsed = parseRecord(record);
  if (!parsed) {
    found.add(where, { cited: "", problem: "This record is damaged or cut off. Export it again." });
    return;
  }
  const decode = decoderOf(record);
  const wanted = parsed.fields.filter(({ tag }) => WANTED_TAG.test(tag));
  const fields = wanted.map(({ tag, data }) => ({ tag, text: decode(data) }));
  // Data that the directory does not list would be lost if the record were written again.
  addRecord(where, fields, found, () => (parsed.rest?.replace(RECORD_END, "").trim() ? undefined : record));
}

const MNEMONICS: Readonly<Record<string, string>> = { "{dollar}": "$", "{bsol}": "\\", "{lcub}": "{", "{rcub}": "}" };
const MNEMONIC = /\{\w{2,12}\}/g;

/** A backslash is a blank in the leader, the control fields and the indicators. */
function fieldOfLine(line: string): Field {
  const [tag, written] = [line.slice(1, 4), line.slice(6)];
  const fixedChars = /^(LDR|00\d)$/.test(tag) ? written.length : 2;
  const text = written.slice(0, fixedChars).replaceAll("\\", " ") + written.slice(fixedChars);
  return { tag, text: text.replaceAll("$", SUBFIELD_MARK).replace(MNEMONIC, (name) => MNEMONICS[name] ?? name) };
}

export function readMarcText(text: string, found: Gatherer): void {
  let [lines, number]: [string[], number] = [[], found.recordsBefore];
  function endRecord(): void {
    const all = lines.filter((line) => line.startsWith("=")).map(fieldOfLine);
    const [leader, fields] = /^(LDR|000)$/.test(all[0]?.tag ?? "") ? [all[0]?.text, all.slice(1)] : [undefined, all];
    // Other mnemonics stand for characters of MARC-8, and a line with no tag is part of a field that was broken.
    const isExact = (line: string): boolean =>
      /^(=|\s*$)/.test(line) && (line.match(MNEMONIC) ?? []).every((name) => name in MNEMONICS);
    addRecord(`record ${number++}`, fields, found, () => (lines.every(isExact) ? binaryOf(leader, fields) : undefined));
    lines = [];
  }
  for (const [line] of linesOf(text)) {
    if (/^=(LDR|000)/.test(line)) endRecord();
    lines.push(line);
  }
  endRecord();
}
