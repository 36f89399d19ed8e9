// Choosing a value lights every cell of its expression, and shows them under their column names.
const basis = one("#basis");
const MOST_ROWS_IN_BASIS = 200;
let lit = [];
let chosen = null; // by a click or the keyboard; the pointer only borrows the panel

function light(value) {
  for (const element of lit) element.classList.remove("lit");
  lit = [];
  basis.hidden = !value?.isConnected;
  if (basis.hidden) return;
  const [cells, expression, expected] = facts.notes[value.dataset.n];
  const look = value.className.split(" ")[0];
  const article = value.closest("article") ?? document.getElementById(value.closest("[data-of]").dataset.of);
  const table = article && one("table", article);
  const rows = new Map([...(table?.tBodies[0].rows ?? [])].map((row, at) => [Number(row.dataset.row ?? at), row]));
  const own = new Set();
  for (const [column, places] of cells) {
    for (const at of places ?? rows.keys()) {
      for (const cell of rows.get(at)?.cells ?? []) if (column === null || cell.cellIndex === column) own.add(cell);
    }
  }
  const isCut = table && one("[data-row]", table) && cells.some(([, places]) => !places?.every((at) => rows.has(at)));
  one("#ruling").replaceChildren(
    make("strong", value.textContent),
    make("span", facts.words.ruling[look] ?? say("unjudged"), `tag ${look}`),
    make("strong", look === "contradicted" && expected ? say("gives", expected) : ""),
    make("code", expression ?? ""),
    make("span", isCut || !table ? say("some_rows") : own.size ? "" : say("no_cells"), "note"),
  );
  one(".cells", basis).replaceChildren(...(own.size ? [excerpt(table, rows, own)] : []));
  one(".cells", basis).hidden = !own.size;
  basis.classList.toggle("borrowed", value !== chosen);
  basis.classList.toggle("above", value.getBoundingClientRect().bottom > innerHeight * 0.67);
  lit = [value, ...own];
  for (const element of lit) element.classList.add("lit");
  const [first] = own;
  const frame = table?.parentElement;
  if (first && value.closest("article")) {
    frame.scrollTo(first.offsetLeft - frame.clientWidth / 2, first.offsetTop - frame.clientHeight / 2);
  }
}

// The rows and columns that have a lit cell.
function excerpt(table, rows, own) {
  const columns = [...new Set([...own].map((cell) => cell.cellIndex))].sort((a, b) => a - b);
  const names = columns.map((at) => table.tHead.rows[0].cells[at].textContent);
  const copy = document.createElement("table");
  copy.createTHead().insertRow().append(...[say("row"), ...names].map((name) => make("th", name)));
  const body = copy.createTBody();
  const wanted = [...rows].filter(([, row]) => columns.some((at) => own.has(row.cells[at])));
  for (const [at, { cells }] of wanted.slice(0, MOST_ROWS_IN_BASIS)) {
    const copies = columns.map((column) => make("td", cells[column].textContent, own.has(cells[column]) ? "lit" : ""));
    body.insertRow().append(make("td", at + 1, "note"), ...copies);
  }
  if (wanted.length > MOST_ROWS_IN_BASIS) body.insertRow().append(make("td", "…"));
  return copy;
}

const choose = (value) => light((chosen = value));

document.addEventListener("pointerover", ({ target, pointerType }) => {
  const value = (pointerType === "mouse" && target.closest("[data-n]")) || chosen;
  if (value !== (lit[0] ?? null)) light(value);
});
document.addEventListener("focusin", ({ target }) => basis.contains(target) || choose(target.closest("[data-n]")));
onClick({ "[data-n]": choose, "#basis .close": () => choose(null) });

function neighbour(list, from, step) {
  return list[list.indexOf(from) + step];
}

document.addEventListener("keydown", (event) => {
  const { key, target } = event;
  if (key === "Escape") {
    if (basis.contains(target)) chosen?.focus();
    return choose(null);
  }
  if (event.altKey || event.ctrlKey || event.metaKey || !target.matches("[data-n], article")) return;
  const article = target.closest("article");
  const [across, down] = [{ ArrowLeft: -1, ArrowRight: 1 }[key], { ArrowUp: -1, ArrowDown: 1 }[key]];
  let next = key === "Enter" && target.matches("[data-n]") ? target : null;
  if (across) next = neighbour(every("[data-n]", article ?? one("#summary")), target, across);
  if (down && article) {
    const other = neighbour(every("article:not([hidden])"), article, down);
    next = other && (one("[data-n]", other) ?? other);
  }
  if (!next) return;
  event.preventDefault();
  next.focus();
  next.scrollIntoView({ block: "nearest" });
  choose(next.closest("[data-n]"));
});
