import { h, svg } from "#js/lib/dom.js";

/** @import { Player } from "#js/board/snapshot.js" */

const PATHS = {
  X: "M6.5 6.5l11 11m0-11l-11 11",
  O: "M12 5.75a6.25 6.25 0 1 0 0 12.5a6.25 6.25 0 1 0 0-12.5",
  first: "M6 6v12M18 6l-7 6 7 6",
  previous: "M15 6l-7 6 7 6",
  next: "M9 6l7 6-7 6",
  last: "M18 6v12M6 6l7 6-7 6",
  copy: "M9 9h11v11H9zM5 15H4V4h11v1",
  link: "M10 14l4-4M11 7l2-2a4.2 4.2 0 0 1 6 6l-2 2M13 17l-2 2a4.2 4.2 0 0 1-6-6l2-2",
  download: "M12 4v11m-5-4l5 5 5-5M5 20h14",
  file: "M12 16V5M7 9l5-5 5 5M5 20h14",
  flag: "M6 21V4h12l-3 4.5 3 4.5H6",
  expand: "M4 9V4h5M15 4h5v5M20 15v5h-5M9 20H4v-5",
  theme: "M20 14.2A8.2 8.2 0 1 1 9.8 4a6.6 6.6 0 0 0 10.2 10.2z",
  warning: "M12 4L3 20h18zM12 10v4.5M12 17.25v.25",
  check: "M5 12.5l4.5 4.5L19 7",
  edit: "M4 20l1-4L16 5l3 3L8 19zM14 7l3 3",
  play: "M8 5l11 7-11 7z",
  undo: "M9 5L4 10l5 5M4 10h10a5 5 0 0 1 0 10h-3",
  hint: "M9.5 20h5M9.5 16.5c0-2.5-3-3.5-3-7a5.5 5.5 0 0 1 11 0c0 3.5-3 4.5-3 7z",
  help: "M12 3a9 9 0 1 0 0 18a9 9 0 1 0 0-18M9.5 9.5a2.5 2.5 0 1 1 3.5 2.3c-.7.4-1 .9-1 1.7M12 16.75v.25",
  pause: "M9 6v12M15 6v12",
  bot: "M5 9h14v10H5zM12 9V5M9.5 13v1.5M14.5 13v1.5M2 13v2M22 13v2",
  agent: "M3 5h18v14H3zM7 10l3 2.5L7 15M13 15h4",
  people:
    "M8 6a2.5 2.5 0 1 0 0 5a2.5 2.5 0 1 0 0-5M16 6a2.5 2.5 0 1 0 0 5a2.5 2.5 0 1 0 0-5M3 19a4.5 4.5 0 0 1 9 0a4.5 4.5 0 0 1 9 0",
};

/** @typedef {keyof typeof PATHS} IconName */

/** @type {(name: IconName) => SVGElement} */
export const icon = (name) =>
  svg("svg", { class: "icon", viewBox: "0 0 24 24", "aria-hidden": "true" }, svg("path", { d: PATHS[name] }));

/** @type {(name: IconName, label: string, onclick: () => unknown, style?: string) => HTMLButtonElement} */
export const iconButton = (name, label, onclick, style = "quiet") =>
  h(
    "button",
    { type: "button", class: `icon-button ${style}`, title: label, "aria-label": label, onclick },
    icon(name),
  );

/**
 * A player's symbol in their colour, as the board draws it.
 * @type {(player: Player, symbol?: string) => HTMLElement}
 */
export const badge = (player, symbol = player === 1 ? "X" : "O") =>
  h(
    "span",
    { class: `badge p${player}`, role: "img", "aria-label": symbol },
    symbol === "X" || symbol === "O" ? icon(symbol) : symbol,
  );
