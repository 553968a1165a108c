// How pages say that something was there, and has been taken away.
import { phrases } from "./notation.ts";

const ITEM =
  "(?:link|url|invitation|invite|share|transfer|download|files?|folder|item|record|entry|deposit|data ?set|object|resource|document|paper|preprint|thesis|dissertation|publication|article|story|post|paste|page|content|video|recording|stream|track|episode|image|photo|album|presentation|form|survey|listing|job|posting|vacancy|repository|project|package|group|community|channel|account|profile|guide|course|collection|map|app)s?";
const SITE =
  "(?:(?:web ?)?site|blog|weblog|wiki|forum|service|portal|platform|database|journal|store|shop|app|server|[a-z\\d-]{2,63}\\.[a-z]{2,6})";
const HAS_BEEN =
  "(?:has|have|had|was|were|is|are|'s)(?: now| since| either)?(?: been)?(?: permanently| automatically| officially| temporarily)?";
const IN_USE =
  "(?:available|accessible|valid|active|public(?:ly)?|shared|published|online|hosted|in (?:service|use|operation)|operat(?:ing|ional))";
const NO_LONGER = `(?:no longer|not (?:currently )?|n't (?:currently )?)(?: be| being)? ?${IN_USE}`;

export const WITHDRAWN = phrases(
  `(?<!of (?:this|the) )${ITEM}(?: ~)? (?:${HAS_BEEN} (?:withdrawn|removed|deleted|erased|expired|revoked|deaccessioned|unpublished|depublished|taken (?:down|offline)|disabled|deactivated|terminated|retired|trashed|(?:turned|switched) off|gone|unavailable|inactive|moved to (?:the )?(?:trash|bin))|(?:is|are) ?${NO_LONGER}|no longer (?:works?|exists?|leads?)|(?:does not|doesn't|do not|don't) (?:work|exist) any ?more)`,
  `${ITEM} (?:withdrawn|removed|deleted|expired|deaccessioned|unpublished|not (?:available|active|valid)|no longer (?:available|active|valid))|^(?:withdrawn|deleted|removed|expired|deaccessioned|invalid or expired) ${ITEM}|^tombstone|^(?:withdrawn|gone)$|(?:owner|author|uploader|user|sender|depositor|publisher)s? (?:has |have )?(?:deleted|removed|withdrawn|withdrew|unpublished|stopped sharing|closed) (?:this|the|it|their)|in (?:the )?owner's (?:trash|bin)|dmca takedown|(?:removed|unavailable|no longer available) (?:due to|for|following|because of) ~(?:copyright|violat[a-z]+|inactivity)|no longer accepting responses|listing has ended`,
  `${SITE}(?: ~)? (?:${HAS_BEEN} (?:retired|discontinued|decommissioned|shut ?down|closed(?: down| permanently| for good| its doors|(?=[.!]|$))|switched off|taken (?:down|offline)|sunset(?:ted)?|deleted|removed|archived or suspended)|(?:is|are) (?:no longer (?:maintained or )?${IN_USE}|no more)|(?:has )?(?:come|came) to an end|(?:has )?ceased (?:operations?|trading|to exist))|has ceased (?:operations?|trading)|we ?(?:have|'ve) (?:(?:now )?closed(?: our doors| down| for good|(?=[.!]|$))|shut down|ceased (?:operations?|trading))|^(?:site|blog|website|service|project) (?:closed|retired|inactive|ended|discontinued)$`,
  "(?:link|freigabe|datei|dokument|eintrag|datensatz|beitrag|video|inhalt|veröffentlichung|publikation|(?:web)?seite|website|angebot|dienst|blog) ~(?:abgelaufen|nicht mehr (?:verfügbar|gültig|aktiv|online|abrufbar|erreichbar)|(?:wurde|ist) ~(?:gelöscht|entfernt|zurückgezogen|eingestellt|abgeschaltet|depubliziert))",
  "(?:lien|partage|transfert|fichier|document|dépôt|notice|contenu|vidéo|article|page|site|blog|service) ~(?:(?:a|est) expiré|n'est plus (?:valide|valable|actif|accessible|disponible|en ligne)|a été (?:supprimée?|retirée?|dépubliée?|fermée?)|a (?:définitivement )?fermé)|lien expiré",
  "(?:enlace|link|ligação|vínculo|archivo|arquivo|ficheiro|documento|ítem|registro|elemento|contenido|conteúdo|vídeo|artículo|artigo|página|siti?o|site|blog) ~(?:ha (?:caducado|expirado)|caducó|expirou|(?:ha sido|fue|foi|se ha) (?:eliminad|retirad|borrad|removid|excluíd|apagad|desativad|cerrad|encerrad)[oa]|(?:ya no|já não|não) (?:está|es|é) (?:mais )?(?:disponí[bv]el?|ac?tivo|válido))",
  "(?:link|collegamento|file|documento|elemento|contenuto|video|pagina|sito) ~(?:è scadut[oa]|è stat[oa] (?:rimoss|eliminat|ritirat|cancellat|chius|dismess)[oa]|non è più (?:disponibile|attivo|valido))|(?:link|bestand|item|document|video|pagina|(?:web)?site) ~(?:is (?:verlopen|verwijderd|ingetrokken|opgeheven|gestopt)|niet (?:meer|langer) (?:beschikbaar|actief|geldig)|bestaat niet meer)",
  "(?:länken|linket|lenken|filen|sidan|siden) ~(?:har (?:gått ut|upphört|tagits bort|utløpt)|er (?:udløbet|slettet|fjernet))|(?:linkki|tiedosto|sivu) on (?:vanhentunut|poistettu)|(?:link|plik|film|strona|serwis|blog) ~(?:wygasła?|został[ao]? (?:usunięt|wycofan|zamknięt)[aey]|zakończył działalność)|platnost odkazu vypršela|(?:soubor|záznam) byl (?:odstraněn|smazán)|bağlantının süresi dol[a-z]+",
  "(?:ссылк[аи]|файл|видео|запись|документ|сайт|блог|проект) ~(?:удал[её]н[ао]?|истек(?:ла)?|устарела|больше не (?:доступ|работает|действ)|закрыт|прекратил)|срок действия ссылки|(?:リンク|url)~(?:有効期限|期限切れ)|(?:サービス|公開|提供|掲載|配信)[をは]終了|閉鎖(?:いた)?しました|(?:链接|連結|分享)~(?:[过過]期|失效|取消)|已(?:下架|停止运营|停止服务)|(?:링크|기간)~만료|삭제되었습니다|서비스가? 종료",
);
export const WITHDRAWN_HINTS = phrases(
  "no longer|expired?|withdrawn|removed|deleted|retired|discontinued|unavailable|at the request|reason for|who (?:shared|sent)|the (?:owner|sender)|new link|thank you for|tombstone|nicht mehr|n'est plus|ya no",
);
