// Not a module, so that it runs before the first paint and the other theme never flashes.
try {
  document.documentElement.dataset.theme = localStorage.getItem("theme") ?? "";
} catch {
  // Storage is blocked: the system's theme stands.
}
