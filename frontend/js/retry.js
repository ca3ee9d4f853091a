// A classic script, so that it runs even if a module or a style sheet fails to load. A browser does not ask again
// for a module that has failed, so the page is loaded anew once the server answers.
{
  const POLL_MS = 1000;
  /** A file that fails this often while the server is up fails for another reason. */
  const MAX_RELOADS = 3;
  let isWaiting = false;

  const reloadWhenUp = async () => {
    if (isWaiting) return;
    isWaiting = true;
    const reloads = history.state?.reloads ?? 0;
    const givesUp = reloads === MAX_RELOADS;
    history.replaceState({ ...history.state, reloads: givesUp ? 0 : reloads + 1 }, "");
    for (let isUp = false; !isUp;) {
      await new Promise((resolve) => setTimeout(resolve, POLL_MS));
      const banner = document.getElementById("offline");
      const next = givesUp ? "Reload it, or try a newer browser." : "Trying again…";
      banner?.replaceChildren(`The page did not load. ${next}`);
      banner?.removeAttribute("hidden");
      if (givesUp) return;
      isUp = await fetch("/api/server", { signal: AbortSignal.timeout(5000) }).then(
        ({ ok }) => ok,
        () => false,
      );
    }
    location.reload();
  };
  const isPart = (/** @type {unknown} */ target) =>
    target instanceof HTMLScriptElement || (target instanceof HTMLLinkElement && target.rel === "stylesheet");
  addEventListener("error", ({ target }) => isPart(target) && reloadWhenUp(), { capture: true });
  addEventListener("loadfailed", reloadWhenUp);
}
