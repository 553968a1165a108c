// Addresses that name a data file or a document.

const DATA =
  "csv|tsv|xls[xmb]?|ods|(?:geo)?json|jsonl|zip|parquet|nc4?|h(?:df)?5|sav|dta|sas7bdat|rdata|shp|gpkg|km[lz]|sqlite|mdb";
const DOCUMENT = "pdf|docx?|od[tp]|rtf|pptx?|epub";
const formatIn = (endings: string): RegExp =>
  new RegExp(
    `(?:\\.|[?&](?:format|type|output)=)(?:${endings})(?:\\.(?:gz|bz2|xz))?(?:$|[?&]|/(?:download|view))`,
    "i",
  );

export const DATA_ADDRESS = formatIn(DATA);
export const DOCUMENT_ADDRESS = formatIn(DOCUMENT);
