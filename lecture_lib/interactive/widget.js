// Runs last, and hands the widget's element and data to its start function.
{
  const root = document.currentScript.parentElement;
  // JupyterLab would take arrow keys and letters for its own shortcuts.
  root.dataset.lmSuppressShortcuts = "true";
  root.addEventListener("keydown", (event) => event.stopPropagation());
  start(root, JSON.parse(root.querySelector(":scope > [type='application/json']").textContent));
}
