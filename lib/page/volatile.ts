// Text that changes by itself: clocks, age labels, timers and counters. A date or a figure is masked only where the
// words around it show that a machine wrote it, so that an edited deadline or price is still a change.
import type { Block } from "./page.ts";

/** Time stamps and counters stand in short blocks, so a block longer than this is not searched for them. */
const LABEL_CHARS = 200;

const anyOf = (...lists: readonly string[]): string => `(?:${lists.join("|")})`;
/** `\b` knows only ASCII, and `\p{L}` is several times slower than this range of Latin, Greek and Cyrillic. */
const LETTER = "[a-zà-ӿ]";
const word = (pattern: string): string => `(?<!${LETTER})${pattern}(?!${LETTER})`;
// Patterns meet text in lower case, since ignoring case makes them several times slower to compile.
const everywhere = (...patterns: readonly string[]): RegExp => new RegExp(anyOf(...patterns), "g");
const somewhere = (...patterns: readonly string[]): RegExp => new RegExp(anyOf(...patterns));

const UNIT = `${anyOf(
  "se[ckg]|min|hour|hr|day|week|wk|month|mo|year|yr|moment|stunde|std|tag|woche|jahr|heure|jour|sem|mois|an|instant",
  "hora|d[ií]a|m[eê]s|año|or[ae]|giorn|settiman|uur|uren|dag|dage|weken|maand|jaar|jaren|tim|veck|uge|uke|mån|år",
  "godz|dzie|dn|tyd|tyg|miesi|rok|lat|hodin|týd|měsíc|let|tun|päiv|viik|kuuk|vuo|perc|órá|nap|hete|hónap|éve",
  "saniye|dakika|saat|gün|hafta|ay|yıl|сек|мин|хвилин|час|год|дн|день|недел|тиж|мес|міс|лет|рок|рік|[smhdwyj](?![a-z])",
)}${LETTER}{0,7}\\.?`;
const AMOUNT = anyOf("\\d{1,3}|an?|one|a few|few|eine[mr]|wenigen|une?|quelques|un[ao']|unos|uma?|een|en|ett");
const ROUGHLY = "(?:(?:about|over|almost|less than|etwa|environ|plus de|más de|cerca de|circa|около) )?";
const SPAN = `${ROUGHLY}${AMOUNT} ?${UNIT}(?:,? (?:and )?\\d{1,2} ?${UNIT}){0,3}`;
const AGO_BEFORE = "(?:vor|il y a|hace|há|för|před|pred|acum|πριν)";
const AGO_AFTER = "(?:ago|fa|geleden|sedan|siden|temu|sitten|atrás|önce|ezelőtt|назад|тому|left|remaining|to go)";
const AGO_EAST =
  "(?:\\d{1,3}|[几幾数半]) ?(?:秒|分[钟鐘]?|小[时時]|時間|[天日周週年]|週間|[个個ヶかカ]月|초|분|시간|일|주|개월|달|년) ?[前전]";
/** Nearly every block fails this, which spares it the costly pattern. It looks for words only at a space. */
const MAY_HOLD_AGE = somewhere(` (?:(?<=${AGO_BEFORE} )|${AGO_AFTER}(?!${LETTER}))`, "[前전]");
const AGE = everywhere(
  word(`${AGO_BEFORE} ${SPAN}(?: sedan)?`),
  word(`(?:for )?${SPAN} ${AGO_AFTER}`),
  word(`${UNIT} (?:temu|назад|тому)`),
  AGO_EAST,
);
const NEAR_DAY = everywhere(
  `${word(
    anyOf(
      "just now|today|yesterday|last (?:week|month|year)|gerade eben|heute|(?:vor)?gestern|à l['’]instant|aujourd['’]hui",
      "hier|hoy|ayer|hoje|ontem|oggi|ieri|vandaag|gisteren|dzisiaj|wczoraj|только что|сегодня|вчера",
    ),
  )}`,
  "刚刚|剛剛|今天|昨天|たった今|今日|昨日|방금 ?전?|오늘|어제",
);

const MONTH = `${anyOf(
  "jan|feb|mar|apr|ma[iyj]|jun|jul|aug|sep|o[ck]t|nov|de[czs]|jän|mär|fév|avr|jui|aoû|déc|ene|abr|ago|dic|gen|mag|giu",
  "lug|set|ott|fev|out|maa|mei|sty|lut|kwi|cze|lip|sie|wrz|paź|lis|gru|янв|фев|мар|апр|ма[йя]|июн|июл|авг|сен|окт|ноя|дек",
)}${LETTER}{0,9}\\.?`;
const WEEKDAY = anyOf(
  "(?:mon|tues?|wed(?:nes)?|thu(?:rs)?|fri|sat(?:ur)?|sun)(?:day)?|(?:mon|diens|donners|frei|sams|sonn)tag|mittwoch",
  "(?:lun|mar|mercre|jeu|vendre|same)di|dimanche|lunes|martes|miércoles|jueves|viernes|s[áa]ba[dt]o|domingo|domenica",
  "(?:lune|marte|mercole|giove|vener)dì|(?:segunda|terça|quarta|quinta|sexta)(?:-feira)?|[a-zö]{2,6}dag",
  "poniedziałek|wtorek|środa|czwartek|piątek|sobota|niedziela|понедельник|вторник|среда|четверг|пятница|суббота|воскресенье",
);
const DAY = "\\d{1,2}(?:st|nd|rd|th|er|[.º])?";
const DATE_OR_TIME = anyOf(
  "\\d{4}[./-]\\d{1,2}[./-]\\d{1,2}t?|\\d{1,2}[./-]\\d{1,2}[./-]\\d{4}|\\d{1,2}/\\d{1,2}/\\d\\d|\\d\\d[.-]\\d\\d[.-]\\d\\d",
  "(?:\\d{4} ?[年년] ?)?\\d{1,2} ?[月월] ?\\d{1,2} ?[日일]|星期.|.[曜요][日일]|\\([月火水木金土日]\\)",
  "\\d{1,2} ?[時时시] ?\\d{1,2} ?[分분](?: ?\\d{1,2} ?[秒초])?",
  "\\d{1,2}[:h]\\d\\d(?::\\d\\d(?:[.,]\\d{1,9})?)?(?: ?[ap]\\.?m\\b\\.?)?(?:z| ?[+-]\\d\\d:?\\d\\d)?(?: (?:[a-z]{1,3}[sd]t|gmt|utc|cet)\\b)?(?: \\d{4}\\b)?",
  `${DAY}[ -](?:de |of )?${MONTH}(?:,?[ -](?:de )?\\d{4})?`,
  `${word(MONTH)} ${DAY}(?![\\d:])(?:,? \\d{4})?`,
  `${word(WEEKDAY)}[.,]?`,
);
const JOINER = `(?:[ ,:：|@–-]|${word("(?:on|at|is|am|um|uhr|le|à|el|a las|em|às|il|alle|op|om|den|kl\\.?|dnia|o|r\\.|в|г\\.)")}|日時|日期|时间|時間|[于日は])`;
/** A date, a time, or both, such as "Monday, 30 June 2025 at 14:02". */
const MOMENT = `${DATE_OR_TIME}(?:${JOINER}{0,5}${DATE_OR_TIME}){0,4}`;
const ANY_MOMENT = everywhere(MOMENT);
const WITH_SECONDS = /\d:\d\d:\d\d/;
const STAMP_WORDS = anyOf(
  "generated|rendered|cached|built|updated?|modified|refreshed|retrieved|accessed|printed|checked|last (?:build|sync|run|visit)",
  "(?:current|local|server|system) (?:date|time)|time (?:now|is)|it is (?:now|currently)|today|now(?=:)|as of|timestamp",
  "generiert|erstellt|aktualisiert|aktualisierung|stand|heute|uhrzeit|généré|mise? à jour|aujourd['’]hui|nous sommes le|generad[oa]",
  "ac?tualizad[oa]|actualización|atualização|hoy|hoje|gerad[oa]|generat[oa]|aggiorna(?:to|mento)|oggi|bijgewerkt|vandaag",
  "wygenerowan[oa]|aktualizacja|dzi[sś](?:iaj)?|uppdaterad|opdateret|обновлено|сегодня|сейчас",
);
const STAMP_WORD = anyOf(word(`${STAMP_WORDS}e?`), "更新|生成|[現现]在|当前|今[天日]|업데이트|현재|오늘");
const STAMP = everywhere(`(${STAMP_WORD}(?: (?:by|for|with) .{1,40}?)??)${JOINER}{0,6}${MOMENT}`);
const APPOINTMENT = somewhere(
  "deadline|\\bdue\\b|clos(?:e|ing)|until|expir|\\b(?:starts?|begins?|ends?|opens?|effective|aoe)\\b|submi|appl(?:y|ica)|postponed",
  "frist|schluss|limite|límite|jusqu|plazo|prazo|scadenza|termin|срок|締切|締め切り|截止|마감",
);

const COUNT = "\\d[\\d,.]{0,12}(?: \\d{3}){0,2}(?: ?[km万](?![a-z]))?";
const VIEWS = anyOf(
  "(?:page ?)?views?|hits|reads|downloads|aufrufe|zugriffe|vues|visualizaciones|vistas|visualizações|visualizzazioni",
  "weergaven|wyświetle[ńn](?:ia)?|odsłon[ay]?|просмотр(?:а|ов|ы)?",
);
const VISITORS =
  "(?:visitors?|visits|besucher|visiteurs?|visites|visitas|visitantes?|visitatori|bezoekers|odwiedzin|посетител[еийь]+|online)";
const COUNTER = everywhere(
  `${COUNT} ?${word(VIEWS)}`,
  `${word(anyOf(VIEWS, VISITORS))}(?: (?:count(?:er)?|today|online|so far))?(?: ?[:#]| (?:number|no\\.|nr\\.|n°)) ?#?${COUNT}`,
  `${word("(?:viewed|visited|accessed|read|downloaded)")}:? ${COUNT} times?`,
  `${COUNT}(?:st|nd|rd|th) visitor|${COUNT} (?:${VISITORS} (?:since|seit|depuis|desde|today)|(?:users?|guests?|members?|visitors?|people) online)`,
  `(?:[浏瀏][览覽]|[阅閱][读讀]|点击|访问|閲覧|アクセス|조회)(?:次?[数數]|量|回数|수)? ?[:：]? ?${COUNT}|${COUNT} ?(?:次[浏瀏阅观]|回視聴)`,
);
const SECONDS = `\\d{1,6}(?:[.,]\\d{1,18})? ?(?:ms|µs|s|milli${LETTER}{0,9}|se[ckg]${LETTER}{0,6}|сек${LETTER}{0,4}|秒)(?!${LETTER})`;
const TIMER_WORDS = somewhere(
  "gener|génér|gerad|render|load|process|execut|creat|served|built|took|elapsed|quer(?:y|ies)|results|erstellt|ladezeit|генер|耗时|用时|処理",
);
const TIMER = everywhere(SECONDS, "\\d{1,5} (?:\\w{2,8} )?quer(?:y|ies)", "memory(?: usage)?:? [\\d.]{1,12} ?[kmg]i?b");
const REQUEST_ID = /\b(?:ray|request|trace|session|correlation|support|incident)[ -]?id(?: is)?:? ?[\w.:-]{8,80}/g;
const COPYRIGHT_YEAR = /20(?<=(?:©|\(c\)|copyright) ?(?:\d{4} ?[-–] ?)?20)\d\d(?! ?[-–] ?\d)/g;

/** People seldom write seconds. A time with them is a clock if it has a date or stands alone, and otherwise a duration. */
function maskClocks(label: string): string {
  const unstamped = label.replace(STAMP, "$1");
  if (!WITH_SECONDS.test(unstamped)) return unstamped;
  const isClock = (moment: string): boolean => WITH_SECONDS.test(moment) && (moment.length > 8 || moment === label);
  return unstamped.replace(ANY_MOMENT, (moment) => (isClock(moment) ? "" : moment));
}

function maskFigures(label: string): string {
  let masked = maskClocks(label);
  if (masked !== label && APPOINTMENT.test(label)) masked = label;
  if (TIMER_WORDS.test(masked)) masked = masked.replace(TIMER, "");
  return masked.replace(COUNTER, "").replace(REQUEST_ID, "").replace(COPYRIGHT_YEAR, "");
}

function mask(text: string): string {
  const ageless = MAY_HOLD_AGE.test(text) ? text.replace(AGE, "") : text;
  if (ageless.length > LABEL_CHARS) return ageless;
  const masked = /\d/.test(ageless) ? maskFigures(ageless) : ageless;
  const dayless = masked.replace(NEAR_DAY, "");
  return dayless === masked || APPOINTMENT.test(masked) ? masked : dayless;
}

/** The text of one block as it is, or if something in it changes by itself, the rest in lower case. That may be empty. */
export function maskVolatile(text: string): string {
  const lower = text.toLowerCase();
  const masked = mask(lower);
  return masked === lower ? text : masked;
}

/** `maskVolatile`, which also knows that a bare date or time in a page's header or footer is a clock. */
export function steadyTextOf({ text, region }: Block): string {
  const mayBeClock = (region === "header" || region === "footer") && text.length < 60 && /\d/.test(text);
  return mayBeClock && !/[\p{L}\d]{4}/u.test(text.toLowerCase().replace(ANY_MOMENT, "")) ? "" : maskVolatile(text);
}
