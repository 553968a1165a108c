// Field 856 of catalogue records: binary (ISO 2709), MARCXML, and MarcEdit's text form.
import { isUtf8 } from "node:buffer";
import { childrenOf, type XmlElement } from "../xml.ts";
import { readAddress } from "./address.ts";
import { type Gatherer, linesOf } from "./gatherer.ts";
import { decodeMarc8 } from "./marc8.ts";

/** A control field has a `value`; the others have subfields. */
type Field = Readonly<{ tag: string; value?: string; subfields: readonly (readonly [code: string, value: string])[] }>;

const RECORD_END = 0x1d;
const FIELD_END = 0x1e;
const LEADER_BYTES = 24;
const WANTED_TAG = /^(001|200|245|856)$/;

const valuesOf = (field: Field | undefined, codes: string): string[] =>
  field?.subfields.filter(([code, value]) => code && codes.includes(code) && value.trim()).map(([, value]) => value) ??
  [];

export function addMarcRecord(where: string, fields: readonly Field[], found: Gatherer): void {
  const tagged = (tag: string): Field[] => fields.filter((field) => field.tag === tag);
  // UNIMARC has the title in 200.
  const titleField = tagged("245")[0] ?? tagged("200")[0];
  const title = valuesOf(titleField, titleField?.tag === "200" ? "ae" : "abnp")
    .join(" ")
    .replace(/[\s/:;,.=]{1,9}$/, "");
  const citedBy = { recordId: tagged("001")[0]?.value, title };
  for (const field of tagged("856")) {
    const notes = valuesOf(field, "3yz").join(" ");
    const addresses = valuesOf(field, "u").map(readAddress);
    if (addresses.length === 0)
      addresses.push({ cited: "", problem: "Field 856 has no $u, where its address belongs." });
    found.addRecord(where, addresses, { title, notes, citedBy });
  }
}

export function fieldsOfXml(record: XmlElement): Field[] {
  return record.children.map((field) => ({
    tag: field.attributes.tag ?? "",
    value: field.text,
    subfields: childrenOf(field, "subfield").map(({ attributes, text }) => [attributes.code ?? "", text] as const),
  }));
}

function fieldOf(tag: string, value: string, subfieldMark: string): Field {
  const parts = value.split(subfieldMark).slice(1);
  return { tag, value, subfields: parts.map((part) => [part.charAt(0), part.slice(1)] as const) };
}

export function readMarc(bytes: Buffer, found: Gatherer): void {
  for (let start = 0, number = found.recordsBefore + 1; start < bytes.length; number++) {
    const end = bytes.indexOf(RECORD_END, start) + 1 || bytes.length;
    // Records are often saved one to a line.
    const first = bytes.subarray(start, end).findIndex((byte) => byte >= 0x30 && byte <= 0x39);
    const fields = first < 0 ? [] : fieldsOfBinary(bytes.subarray(start + first, end));
    if (fields) addMarcRecord(`record ${number}`, fields, found);
    else found.add(`record ${number}`, { cited: "", problem: "This record is damaged or cut off. Export it again." });
    start = end;
  }
}

/** Lengths and offsets go wrong whenever a file is re-encoded, so fields are found by their end marks instead. */
function fieldsOfBinary(record: Buffer): Field[] | undefined {
  let start = record.indexOf(FIELD_END) + 1;
  const directory = record.toString("latin1", LEADER_BYTES, Math.max(LEADER_BYTES, start - 1));
  if (directory.length > 99_999 || directory === "" || directory.length % 12 !== 0) return undefined;
  const entries = (directory.match(/.{12}/gs) ?? []).sort((a, b) => Number(a.slice(7)) - Number(b.slice(7)));
  const decode = isUtf8(record) ? String : decodeMarc8;
  const fields: Field[] = [];
  for (const entry of entries) {
    const end = record.indexOf(FIELD_END, start);
    if (end < 0) return undefined;
    const tag = entry.slice(0, 3);
    if (WANTED_TAG.test(tag)) fields.push(fieldOf(tag, decode(record.subarray(start, end)), "\x1f"));
    start = end + 1;
  }
  return fields;
}

export function readMarcText(text: string, found: Gatherer): void {
  let [fields, number]: [Field[], number] = [[], found.recordsBefore];
  for (const [line] of linesOf(text)) {
    const tag = line.slice(1, 4);
    if (tag === "LDR" || tag === "000") {
      addMarcRecord(`record ${number++}`, fields, found);
      fields = [];
    } else if (WANTED_TAG.test(tag)) {
      const { value, subfields } = fieldOf(tag, line.slice(6), "$");
      fields.push({ tag, value, subfields: subfields.map(([code, each]) => [code, each.replaceAll("{dollar}", "$")]) });
    }
  }
  addMarcRecord(`record ${number}`, fields, found);
}
