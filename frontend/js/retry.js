// A classic script, so that it runs even if a module or a style sheet fails to load. A browser does not ask again
// for a module that has failed, so the page is loaded anew once the server answers.
{
  const POLL_MS = 1000;
  /** A file that fails again this soon after a reload is missing for another reason. */
  const MIN_RELOAD_GAP_MS = 3000;
  let isWaiting = false;

  const reloadWhenUp = async () => {
    if (isWaiting) return;
    isWaiting = true;
    for (let isUp = false; !isUp;) {
      await new Promise((resolve) =>
        setTimeout(resolve, history.state?.reloaded ? MIN_RELOAD_GAP_MS : POLL_MS),
      );
      const banner = document.getElementById("offline");
      banner?.replaceChildren("The page did not load. Trying again…");
      banner?.removeAttribute("hidden");
      isUp = await fetch("/api/server", { signal: AbortSignal.timeout(5000) }).then(
        ({ ok }) => ok,
        () => false,
      );
    }
    history.replaceState({ ...history.state, reloaded: true }, "");
    location.reload();
  };
  const isPart = (/** @type {unknown} */ target) =>
    target instanceof HTMLScriptElement || (target instanceof HTMLLinkElement && target.rel === "stylesheet");
  addEventListener("error", ({ target }) => isPart(target) && reloadWhenUp(), { capture: true });
  addEventListener("loadfailed", reloadWhenUp);
}
