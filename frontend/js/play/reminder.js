import { clockText } from "../lib/format.js";
import { link } from "../lib/links.js";
import { tabOf } from "../ui/masthead.js";
import { toast } from "../ui/notices.js";
import { latestSeat } from "./seat.js";

/**
 * Leads back to the game that this tab has left for another screen, and says if staying away would lose it.
 * @param {string} view That screen.
 */
export function remindOfGame(view) {
  const seat = latestSeat();
  if (!seat?.isInPlay) return;
  // The form for a new game has a button of its own.
  const tab = view === "play" ? null : tabOf("play");
  tab?.setAttribute("href", link({ play: seat.room }));
  tab?.setAttribute("title", "Back to your game");
  tab?.classList.add("waiting");
  const leftMs = (seat.losesAt ?? 0) - Date.now();
  const way = tab ? " Play leads back to it." : "";
  if (leftMs > 0) toast(`Your game is lost unless you are back within ${clockText(leftMs)}.${way}`);
}
