// Puts new addresses into a MARC record, and leaves every other byte of its fields as it is.
import { parseRecord, SUBFIELD_MARK, writeRecord } from "./iso2709.ts";
import { decoderOf } from "./marc.ts";

const NON_ASCII = /\P{ASCII}+/gu;

/**
 * The record with each 856 $u replaced for which `newAddressOf` has another. Undefined if it has become too long for
 * the format.
 */
export function correctedRecord(
  record: string,
  newAddressOf: (cited: string) => string | undefined,
): Buffer | undefined {
  const parsed = parseRecord(record);
  if (!parsed) return undefined;
  const decode = decoderOf(record);

  function corrected(subfield: string, at: number): string {
    const cited = decode(subfield.slice(1)).trim();
    const address = at > 0 && subfield.startsWith("u") ? newAddressOf(cited) : undefined;
    if (address === undefined) return subfield;
    // ASCII reads the same in MARC-8 and UTF-8. Other letters stay as they are only where the old address had them in UTF-8.
    const mayBeUtf8 = /\P{ASCII}/u.test(cited) && subfield.includes(Buffer.from(cited).toString("latin1"));
    const bytes = Buffer.from(mayBeUtf8 ? address : address.replace(NON_ASCII, encodeURIComponent)).toString("latin1");
    return subfield.replace(/^(u *).*?( *)$/s, (_, before, after) => before + bytes + after);
  }

  const fields = parsed.fields.map((field) =>
    field.tag === "856"
      ? { ...field, data: field.data.split(SUBFIELD_MARK).map(corrected).join(SUBFIELD_MARK) }
      : field,
  );
  const written = writeRecord({ ...parsed, fields });
  return written === undefined ? undefined : Buffer.from(written, "latin1");
}
