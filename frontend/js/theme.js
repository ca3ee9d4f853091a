// A classic script, so that it runs before the first paint and the other theme never flashes.
try {
  const theme = JSON.parse(localStorage.getItem("uttt:theme") ?? "null");
  if (theme) document.documentElement.dataset.theme = theme;
} catch {
  // With storage blocked, the system's theme stands.
}
