// What the page remembers. A browser may refuse storage; things are then remembered until the page is left.

/** @param {() => Storage} open */
function safeStorage(open) {
  /** @type {Map<string, unknown>} */
  const unsaved = new Map();
  return {
    /** @type {(key: string) => any} */
    get(key) {
      try {
        return unsaved.has(key) ? unsaved.get(key) : JSON.parse(open().getItem(`uttt:${key}`) ?? "null");
      } catch {
        return null;
      }
    },
    /** @type {(key: string, value: unknown) => void} */
    set(key, value) {
      try {
        if (value === null) open().removeItem(`uttt:${key}`);
        else open().setItem(`uttt:${key}`, JSON.stringify(value));
      } catch {
        unsaved.set(key, value);
      }
    },
  };
}

/** Preferences and the token. */
export const browserStore = safeStorage(() => localStorage);

/** Seats, so that two tabs can play each other, and the key or token that opens a private league. */
export const tabStore = safeStorage(() => sessionStorage);
