// Which names a search finds among those of a file. The server has the same rule for its own.

/** @type {Record<string, string | undefined>} Letters that Unicode does not take apart. */
const PLAIN = { đ: "d", ı: "i", ł: "l", ø: "o", ς: "σ", ß: "ss" };

/** @type {(text: string) => string} Its words in lower case, without accents or punctuation. */
function unadorned(text) {
  const plain = text.toLowerCase().normalize("NFD").replace(/[\u0300-\u036f]|['’]/g, "");
  const words = plain.match(/[\p{Alphabetic}\p{N}\p{M}]+/gu) ?? [];
  return Array.from(words.join(" "), (letter) => PLAIN[letter] ?? letter).join("");
}

/** @type {(names: string[], typed: string) => string[]} Those that hold each word, whatever the case and the accents. */
export function findNames(names, typed) {
  const words = typed.split(/\s+/).map((word) => unadorned(word) || word);
  return names.filter((name) => words.every((word) => name.includes(word) || unadorned(name).includes(word)));
}
