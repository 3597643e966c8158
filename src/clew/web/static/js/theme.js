// Light or dark: the system's, until the button chooses. Not a module, so that it runs before the
// first paint.
{
  const KEY = "clew-theme";
  const system = matchMedia("(prefers-color-scheme: dark)");
  let chosen = null;

  const withStorage = (use) => {
    try {
      use(localStorage);
    } catch {
      // A browser may refuse storage. The choice then lasts as long as the page.
    }
  };

  const apply = () => {
    const theme = chosen ?? (system.matches ? "dark" : "light");
    document.documentElement.dataset.theme = theme;
    document.getElementById("theme")?.setAttribute("aria-pressed", theme === "dark");
    dispatchEvent(new Event("themechange"));
  };

  const toggle = () => {
    chosen = document.documentElement.dataset.theme === "dark" ? "light" : "dark";
    withStorage((storage) => storage.setItem(KEY, chosen));
    apply();
  };

  withStorage((storage) => (chosen = storage.getItem(KEY)));
  apply();
  system.addEventListener("change", apply);
  addEventListener("DOMContentLoaded", () => {
    document.getElementById("theme").addEventListener("click", toggle);
    apply();
  });
}
