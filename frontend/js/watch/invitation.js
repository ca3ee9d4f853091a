import { h } from "../lib/dom.js";
import { link, newRoomName } from "../lib/links.js";
import { attachCommands, seatBotControl } from "../room/attach.js";
import { icon } from "../ui/icons.js";

/** @import { Update } from "../lib/protocol.js" */

/**
 * What a spectator can do about a free seat. `elsewhere` is where others are playing.
 * @type {(update: Update, isFeatured: boolean, elsewhere: {room?: string, league?: string},
 *   onSeat: (player: string) => void) => HTMLElement}
 */
export function invitation(
  { room, variant, players, settings: { position } },
  isFeatured,
  elsewhere,
  onSeat,
) {
  const isVacant = !players[1] && !players[2];
  const terms = { variant: variant === "ultimate" ? null : variant, position };
  // An agent that names no room is paired with one that is waiting for the default game.
  const needsNoRoom = (isFeatured && isVacant) || (room === "main" && !terms.variant && !position);
  const commands = attachCommands(needsNoRoom ? {} : { room, ...terms });
  const demo = link({ room: newRoomName("demo"), ...terms, demo: 1 });
  const others = [
    elsewhere.room && { href: link({ room: elsewhere.room }), label: "Watch one" },
    elsewhere.league && {
      href: link({ league: elsewhere.league, view: "projector" }),
      label: "Watch the league",
    },
  ].flatMap((way) => (way ? h("a", { class: "button primary", href: way.href }, way.label) : []));
  const parts = !isVacant
    ? [
        h("h2", {}, "One seat is free"),
        h(
          "div",
          { class: "row ways" },
          seatBotControl("Give it an opponent", onSeat, "primary"),
          h("a", { class: "button", href: link({ play: room }) }, "Play it yourself"),
        ),
        h("p", { class: "muted" }, "Or attach a second bot:"),
        ...commands,
      ]
    : [
        h("h2", {}, others.length ? "Games are on in other rooms" : "Nobody is playing here"),
        h(
          "div",
          { class: "row ways" },
          others,
          h(
            "a",
            { class: others.length ? "button" : "button primary", href: demo },
            icon("play"),
            "Watch two built-in bots",
          ),
          h("a", { class: "button", href: link({ view: "play", ...terms }) }, "Play a game"),
        ),
        h("p", { class: "muted" }, "Or attach a bot. The games begin when two are there."),
        ...commands,
      ];
  return h("section", { class: "invitation card stack", "aria-label": "Invitation" }, parts);
}
