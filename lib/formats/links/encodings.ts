// The encodings among which a user chooses when a list does not name its own.
import { RefusalError } from "../../ports/errors.ts";

/** The usual ones, with the languages that they serve. Any other name in the WHATWG Encoding Standard works too. */
export const ENCODINGS: Readonly<Record<string, string>> = {
  "UTF-8": "Unicode",
  "UTF-16LE": "Unicode",
  "UTF-16BE": "Unicode",
  "windows-1252": "Western European",
  "ISO-8859-15": "Western European",
  macintosh: "Western European",
  "windows-1250": "Central European",
  "ISO-8859-2": "Central European",
  "ISO-8859-16": "Romanian",
  "windows-1257": "Baltic",
  "windows-1251": "Cyrillic",
  "KOI8-R": "Russian",
  "KOI8-U": "Ukrainian",
  "windows-1253": "Greek",
  "windows-1254": "Turkish",
  "windows-1255": "Hebrew",
  "windows-1256": "Arabic",
  "windows-874": "Thai",
  "windows-1258": "Vietnamese",
  gb18030: "Simplified Chinese",
  Big5: "Traditional Chinese",
  Shift_JIS: "Japanese",
  "EUC-JP": "Japanese",
  "EUC-KR": "Korean",
};

/** The standard name of the encoding that a user typed, if they typed one. */
export async function chosenEncoding(label: string | undefined): Promise<string | undefined> {
  if (label === undefined) return undefined;
  const name = (await import("@exodus/bytes/encoding-lite.js")).labelToName(label);
  if (name && name !== "replacement") return name;
  const known = Object.keys(ENCODINGS).join(", ");
  throw new RefusalError("invalid", `"${label}" is not an encoding that linkdrift knows. Give one of ${known}.`);
}
