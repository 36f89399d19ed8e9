// A select named NAME shows, within its part of the page, the elements whose data-NAME it equals.
for (const select of document.querySelectorAll("select")) {
  const part = select.closest("[data-choices]");
  const peers = [...part.querySelectorAll("select")].filter(
    (other) => other.closest("[data-choices]") === part,
  );
  select.addEventListener("change", () => {
    for (const element of part.querySelectorAll(`[data-${select.name}]`)) {
      const differs = ({ name, value }) => name in element.dataset && element.dataset[name] !== value;
      element.toggleAttribute("hidden", peers.some(differs));
    }
  });
}
