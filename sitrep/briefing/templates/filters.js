// The address holds the filters, and the page follows it: #type=air&words=1대대, or #report=E1/R2.
const SELECTS = ["type", "exercise", "flag", "state"];
const USUAL_HEIGHT = 160;
const batches = every(".batch");
const searchable = new WeakMap();
let picked = null; // the overview's choice: its key, its label and the ids of its reports
let isTyping = false;
let isRestoring = false;

const folded = (text) => text.normalize("NFC").toLowerCase();
const asked = () => new URLSearchParams(location.hash.includes("=") ? location.hash.slice(1) : "");

function searchText(article) {
  if (!searchable.has(article)) {
    const parts = every(".text, .said, .who, tbody", article).map((part) => part.textContent);
    searchable.set(article, folded([article.dataset.id, ...parts].join("\n")));
  }
  return searchable.get(article);
}

function filter() {
  const wanted = asked();
  const [type, exercise, flag, state] = SELECTS.map((name) => wanted.get(name));
  const words = folded(wanted.get("words") ?? "").split(/\s+/).filter(Boolean);
  const own = new Map();
  for (const piece of inState("typed", "saved", "unsent")) {
    const article = articleOf(piece.key);
    own.set(article, [...(own.get(article) ?? []), piece]);
  }
  const hasState = (article) =>
    article.dataset.state?.split(" ").includes(state) ||
    own.get(article)?.some((piece) => (piece.state === "unsent" ? "saved" : piece.state) === state);
  const hasWord = (article, word) =>
    searchText(article).includes(word) || own.get(article)?.some(({ text }) => folded(text).includes(word));
  let shown = 0;
  for (const article of articles.values()) {
    const fits =
      (type === null || article.dataset.type === type) &&
      (exercise === null || article.dataset.exercise === exercise) &&
      (flag === null || article.dataset.flag.split(" ").includes(flag)) &&
      (state === null || hasState(article)) &&
      (!picked || picked.ids.has(article.id)) &&
      words.every((word) => hasWord(article, word));
    if (article.hidden === Boolean(fits)) article.hidden = !fits;
    shown += Boolean(fits);
  }
  for (const batch of batches) {
    const count = [...batch.children].filter((article) => !article.hidden).length;
    batch.hidden = !count;
    batch.style.containIntrinsicHeight = `auto ${count * USUAL_HEIGHT}px`;
  }
  for (const section of every(".reports")) one(".none", section).hidden = Boolean(one("article:not([hidden])", section));
  describe(wanted, shown);
}

function describe(wanted, shown) {
  const terms = [...SELECTS, "words"].filter((name) => wanted.has(name)).map((name) => {
    const field = form.elements[name];
    const value = field.selectedOptions?.[0]?.text.replace(/ \([\d,]+\)$/, "") ?? wanted.get(name);
    return `${field.labels[0].firstChild.textContent.trim()} ${value}`;
  });
  if (picked) terms.push(picked.label);
  form.elements.shown.value = say(terms.length ? "shown_of" : "shown", shown, articles.size);
  Object.assign(one("#picked"), { textContent: picked?.label ?? "", hidden: !picked });
  one("#printed").textContent = terms.length ? say("printed", terms.join(", "), shown, articles.size) : "";
  one("#clear").hidden = !terms.length;
  document.body.classList.toggle("filtered", terms.length > 0);
}

function followAddress() {
  const wanted = asked();
  for (const name of SELECTS) {
    const select = form.elements[name];
    const at = [...select.options].findIndex((option, place) => place && option.value === wanted.get(name));
    // A link from another day may name what this page lacks.
    if (at < 0 && wanted.has(name)) select.add(new Option(wanted.get(name), wanted.get(name), false, true));
    else select.selectedIndex = Math.max(0, at);
  }
  if (form.elements.words.value !== (wanted.get("words") ?? "")) form.elements.words.value = wanted.get("words") ?? "";
  if (wanted.get("pick") !== (picked?.key ?? null)) {
    [picked, isRestoring] = [null, true];
    document.dispatchEvent(new CustomEvent("sitrep:restore", { detail: { key: wanted.get("pick") } }));
    isRestoring = false;
  }
  filter();
}

function goToTarget() {
  const name = asked().get("report");
  const target = name
    ? [...articles.values()].find((article) => nameOf(keyOf(article)) === name)
    : document.getElementById(location.hash.slice(1));
  one("article.target")?.classList.remove("target");
  if (name && !target) {
    tell(say("not_here", name));
    form.scrollIntoView();
  }
  if (!target) return;
  if (target.matches("article")) target.classList.add("target");
  target.focus({ preventScroll: true });
  // Reports are laid out as they come into view, which moves the target for a frame or two.
  let frames = 3;
  (function settle() {
    clearTheBar();
    target.scrollIntoView();
    if (frames--) requestAnimationFrame(settle);
  })();
}

// A run of keystrokes is one step for Back.
function setFilter(name, value) {
  const wanted = asked();
  wanted.delete("report");
  if (value === null) wanted.delete(name);
  else wanted.set(name, value);
  history[isTyping && name === "words" ? "replaceState" : "pushState"](null, "", `#${wanted}`);
  isTyping = name === "words";
  followAddress();
}

form.addEventListener("submit", (event) => event.preventDefault());
form.addEventListener("input", ({ target }) => {
  if (target.name === "words") setFilter("words", target.value || null);
  else if (SELECTS.includes(target.name)) setFilter(target.name, target.selectedIndex ? target.value : null);
});
document.addEventListener("sitrep:choose", ({ detail: { places, label, key } }) => {
  picked = places && key ? { key, label, ids: new Set(places.map((place) => `r${place}`)) } : null;
  if (isRestoring) return;
  if ((picked?.key ?? null) === asked().get("pick")) filter();
  else setFilter("pick", picked?.key ?? null);
});
addEventListener("hashchange", () => {
  isTyping = false;
  followAddress();
  goToTarget();
});
onClick({
  "#clear": () => {
    history.pushState(null, "", "#");
    isTyping = false;
    followAddress();
    form.elements.words.focus();
  },
  // Going to the filters must not clear them.
  "a[href='#filters']": (_, event) => {
    event.preventDefault();
    one("#own:not([hidden]), #attention").scrollIntoView();
    form.elements.type.focus();
  },
  "a[href^='#']": (link) => link.hash === location.hash && goToTarget(),
});

function clearTheBar() {
  const room = `${8 + (getComputedStyle(form).position === "sticky" ? form.offsetHeight : 0)}px`;
  document.body.style.setProperty("--bar", room);
}

new ResizeObserver(clearTheBar).observe(form);
