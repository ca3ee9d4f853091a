import { clockText } from "../lib/format.js";
import { link } from "../lib/links.js";
import { tabOf } from "../ui/masthead.js";
import { toast } from "../ui/notices.js";
import { latestSeat } from "./seat.js";

/** On another screen, leads back to the game that this tab has left, and says if staying away would lose it. */
export function remindOfGame() {
  const seat = latestSeat();
  const tab = tabOf("play");
  if (!seat?.isInPlay || !tab) return;
  tab.href = link({ play: seat.room });
  tab.classList.add("waiting");
  tab.title = "Back to your game";
  const leftMs = (seat.losesAt ?? 0) - Date.now();
  if (leftMs > 0) toast(`Your game goes on, and is lost unless you are back within ${clockText(leftMs)}. Press Play.`);
}
