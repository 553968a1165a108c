// Where an address begins and ends in running text.

/** The DOIs of many journals hold a part in angle brackets, which a version number such as 3.0 follows. */
const IN_PROSE =
  /(?:(?<![a-z\d])(?:https?|ftp):\/\/(?:(?:dx\.)?doi\.org\/ (?=10\.))?|(?<![\w.@/-])www\.(?=[\w-]+\.)|(?<![\w./=-])(?:doi: ?|(?:dx\.)?doi\.org\/)?10\.\d{4,9}\/)(?:[^\s<>"“”„«»`—，。、；！？（）「」『』【】《》]|<[^\s<>]{1,80}>(?=\d\.\d)){1,9000}/gi;
const NEXT_ADDRESS = /'?[,;|]'?(?=https?:\/\/)/i;
/** A footnote's number, or the next field of a wiki's template. */
const TRAILER = /(?<=[.,;])(?:\[\d{1,4}\])+$|(?<!\?.*)(?:\[\d{1,4}\])+$|\|[a-z-]{2,20}=.*/;
/** Titles in a wiki, such as Apple_Inc. and Washington,_D.C., end in a full stop of their own. */
const ABBREVIATION = /(?:_(?:Inc|Ltd|Co|Corp|Bros|[JS]r|St|[A-Z])|[A-Z]\.[A-Z])\.$/;
const OPENERS: Readonly<Record<string, string>> = { ")": "(", "]": "[", "}": "{" };

/** A bracket that the address did not open belongs to the sentence, and so does all that follows it. */
function withinBrackets(found: string): string {
  const depths: Record<string, number> = { "(": 0, "[": 0, "{": 0 };
  for (const { 0: bracket, index } of found.matchAll(/[()[\]{}]/g)) {
    const opener = OPENERS[bracket] ?? bracket;
    depths[opener] = (depths[opener] ?? 0) + (opener === bracket ? 1 : -1);
    if (depths[opener] < 0) return found.slice(0, index);
  }
  return found;
}

/** Leaves off what belongs to the sentence: its brackets and its punctuation. */
export function withoutPunctuation(found: string): string {
  let text = withinBrackets(found).replace(TRAILER, "");
  for (let tries = 0; tries < 8 && /[.,;:!?'’*|…\\(]$/.test(text); tries++) {
    // A sentence ends only once, so in "/wiki/Yahoo!." the first mark is the title's.
    const isTitle = ABBREVIATION.test(text) || (text !== found && /\/wiki\/.*\w!$/.test(text));
    if (isTitle) break;
    text = text.slice(0, -1);
  }
  return text;
}

/** The addresses and DOIs that stand in running text, each with the place at which it starts. */
export function* placedAddressesIn(prose: string): Generator<readonly [address: string, start: number]> {
  for (const { 0: run, index } of prose.matchAll(IN_PROSE)) {
    const goesOn = /^ \p{Ll}/u.test(prose.slice(index + run.length, index + run.length + 2));
    if (goesOn && /\/wiki\/[^,;|]*\w!$/.test(run)) {
      yield [run, index];
      continue;
    }
    let end = 0;
    for (const found of run.split(NEXT_ADDRESS)) {
      const start = run.indexOf(found, end);
      end = start + found.length;
      yield [withoutPunctuation(found), index + start];
    }
  }
}

export function* addressesIn(prose: string): Generator<string> {
  for (const [address] of placedAddressesIn(prose)) yield address;
}
