// The binary form of a MARC record. Its strings have one character for each byte, so that no encoding is ever altered.

export const RECORD_END = "\x1d";
export const FIELD_END = "\x1e";
export const SUBFIELD_MARK = "\x1f";

const LEADER_BYTES = 24;
const ENTRY_BYTES = 12;
/** The leader has five digits for a record's length, and the directory four for a field's. */
const MOST_RECORD_BYTES = 99_999;
const MOST_FIELD_BYTES = 9999;

/** `place` is its place in the directory, which need not list the fields in the order in which they are stored. */
export type BinaryField = Readonly<{ tag: string; data: string; place: number }>;

/** The fields are in the order in which they are stored. `rest` is whatever follows the last. */
export type BinaryRecord = Readonly<{ leader: string; fields: readonly BinaryField[]; rest?: string }>;

/** Lengths and offsets go wrong whenever a file is re-encoded, so fields are found by their end marks instead. */
export function parseRecord(record: string): BinaryRecord | undefined {
  let start = record.indexOf(FIELD_END) + 1;
  const directory = record.slice(LEADER_BYTES, Math.max(LEADER_BYTES, start - 1));
  if (directory.length > MOST_RECORD_BYTES || directory === "" || directory.length % ENTRY_BYTES !== 0)
    return undefined;
  const entries = (directory.match(/.{12}/gs) ?? [])
    .map((entry, place) => ({ tag: entry.slice(0, 3), offset: Number(entry.slice(7)), place }))
    .sort((a, b) => a.offset - b.offset);
  const fields: BinaryField[] = [];
  for (const { tag, place } of entries) {
    const end = record.indexOf(FIELD_END, start);
    if (end < 0) return undefined;
    fields.push({ tag, data: record.slice(start, end), place });
    start = end + 1;
  }
  return { leader: record.slice(0, LEADER_BYTES), fields, rest: record.slice(start) };
}

const digits = (number: number, width: number): string => String(number).padStart(width, "0");

/** Works out the lengths and the directory anew. Undefined if the record, or one of its fields, does not fit the format. */
export function writeRecord({ leader, fields }: BinaryRecord): string | undefined {
  const directory: string[] = [];
  let body = "";
  for (const { tag, data, place } of fields) {
    if (data.length >= MOST_FIELD_BYTES || tag.length !== 3) return undefined;
    directory[place] = tag + digits(data.length + 1, 4) + digits(body.length, 5);
    body += data + FIELD_END;
  }
  const base = LEADER_BYTES + ENTRY_BYTES * fields.length + 1;
  const length = base + body.length + 1;
  if (length > MOST_RECORD_BYTES || leader.length !== LEADER_BYTES) return undefined;
  const counted = digits(length, 5) + leader.slice(5, 12) + digits(base, 5) + leader.slice(17);
  return counted + directory.join("") + FIELD_END + body + RECORD_END;
}
