// Connects the link to the session, and the session to everything that is drawn from it.
import { drawHistory } from "./dialogs/history.js";
import { drawInvitation } from "./dialogs/invitation.js";
import { drawMenus } from "./dialogs/menus.js";
import "./dialogs/players.js";
import { drawQuestion } from "./dialogs/question.js";
import { drawStudy } from "./dialogs/study.js";
import "./dialogs/settings.js";
import { drawTables } from "./dialogs/tables.js";
import "./dialogs/terms.js";
import { drawWelcome } from "./dialogs/welcome.js";
import { keepStepsBack } from "./input/back.js";
import "./input/keys.js";
import { drawShields } from "./input/double_press.js";
import { listener } from "./link.js";
import { hear, hearBreak } from "./session/replies.js";
import { start } from "./session/joining.js";
import { onChange } from "./session/state.js";
import { migrate } from "./storage/migrate.js";
import { alertToTurn } from "./view/alerts.js";
import { drawCards } from "./view/cards.js";
import { drawNews } from "./view/news.js";
import { drawOffer } from "./view/offer.js";
import { drawTable } from "./view/table.js";
import { drawSuggestions } from "./view/suggestions.js";

listener.onReply = hear;
listener.onBreak = hearBreak;

// Dialogs come first, because the offer, the news and the shields go into whichever is open.
const DIALOGS = [drawWelcome, drawQuestion, drawMenus, drawTables, drawHistory, drawInvitation, drawStudy];
const TABLE = [drawTable, drawCards, drawSuggestions, drawOffer, drawNews, alertToTurn, keepStepsBack, drawShields];
for (const draw of [...DIALOGS, ...TABLE]) onChange(draw);

migrate();
start();
