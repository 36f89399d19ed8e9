// Shows each piece of work beside its report, or in a list where its report is not on this page.
const boxes = new Map();
const justDiscarded = new Set();
const BUTTONS = {
  open: ["keep", "discard"],
  typed: ["send", "discard"],
  saved: ["again", "amend"],
  unsent: ["again", "amend"],
  received: [],
  discarded: ["undo"],
  unplaced: ["discard"],
};

const pieceAt = (element) => latest(element.closest(".record").dataset.piece);
const piecesOf = (key, ...states) => inState(...states).filter((piece) => `${piece.key}` === `${key}` && !piece.decision);

function homeOf(piece) {
  const article = articleOf(piece.key);
  const isPast =
    piece.state === "unplaced" ||
    (piece.state === "discarded" && !justDiscarded.has(piece.id)) ||
    (piece.state === "received" && (!article || piece.id in facts.received));
  if (isPast || !article) return one(isPast ? "#past .work" : "#own .work");
  if (!one(".work", article)) one(".text", article).after(make("div", "", "work"));
  return one(".work", article);
}

function remarkOn(piece, article) {
  if (!piece.key) return say("unplaced");
  if (piece.decision) return say(piece.decision);
  if (facts.received[piece.id] === "unreadable") return say("cut_off");
  if (piece.state === "saved") return piece.file;
  if (!isEditable(piece) || (article && textOf(article) === piece.basedOn)) return "";
  return say(article ? "moved" : "began", piece.basedOn);
}

function draw(piece) {
  if (!boxes.has(piece.id)) boxes.set(piece.id, one("#record").content.firstElementChild.cloneNode(true));
  const [box, home, article] = [boxes.get(piece.id), homeOf(piece), articleOf(piece.key)];
  if (box.parentElement !== home) home.append(box);
  const state = (piece.state === "received" && facts.received[piece.id]) || piece.state;
  Object.assign(box.dataset, { piece: piece.id, state: piece.state });
  Object.assign(one(".tag", box), { textContent: facts.words.state[state], className: `tag ${state}` });
  one(".note", box).textContent = remarkOn(piece, article);
  const place = one(".place", box);
  place.hidden = Boolean(box.closest("article")) || !piece.key;
  if (piece.key) Object.assign(place, { textContent: nameOf(piece.key) }, article && { href: addressOf(piece.key) });
  const field = one("textarea", box);
  field.hidden = !isEditable(piece) || Boolean(piece.decision);
  if (field.value !== piece.text) field.value = piece.text;
  one(".copy", box).textContent = piece.text;
  for (const button of every("button", box)) {
    button.hidden = !BUTTONS[piece.state].includes(button.className) || (button.matches(".amend") && Boolean(piece.decision));
  }
}

function count() {
  const typed = inState("typed").length;
  one("#unsaved").textContent = typed;
  one("#save").disabled = !typed;
}

function drawAll() {
  for (const [id, box] of boxes) {
    if (!pieces.has(id)) box.remove();
    if (!pieces.has(id)) boxes.delete(id);
  }
  inState(...Object.keys(BUTTONS)).forEach(draw);
  for (const list of every("#own, #past")) list.hidden = !one(".record", list);
  count();
}

function focusOn(piece) {
  const box = boxes.get(piece.id);
  const target = box.closest("#past:not([open])") ? articleOf(piece.key) : one(":is(textarea, button):not([hidden])", box);
  (target ?? box.closest("article"))?.focus();
}

// The author has seen the page's text, and this browser's work that the page does not have yet.
function begin(key, text, source) {
  const article = articleOf(key);
  const sent = piecesOf(key, "saved", "unsent", "received").filter(({ id }) => !(id in facts.received));
  let [piece] = source ? [] : piecesOf(key, "open", "typed");
  if (!piece) {
    const follows = [...new Set([...sent.map(({ id }) => id), ...(source ? [source.id] : [])])];
    piece = keep(newPiece(key, text ?? sent.at(-1)?.text ?? textOf(article), article ? textOf(article) : source.basedOn, follows));
  }
  drawAll();
  focusOn(piece);
}

function move(piece, changes) {
  keep(piece, changes);
  drawAll();
  focusOn(piece);
}

function decide(button, decision) {
  const entry = button.closest(".entry");
  const article = entry.closest("article");
  const [text, about] = [one(".said", entry).textContent, entry.dataset.correction];
  for (const earlier of inState("typed").filter((piece) => piece.decision && piece.follows[0] === about)) {
    keep(earlier, { state: "discarded" });
  }
  const piece = newPiece(keyOf(article ?? entry), text, article ? textOf(article) : text, [about]);
  move(piece, { state: "typed", decision });
  if (isServed) save([pieces.get(piece.id)]);
}

document.addEventListener("input", ({ target }) => {
  if (target.name === "author") stored((storage) => storage.setItem(AUTHOR, target.value));
  if (!target.matches(".record textarea")) return;
  const [piece, text] = [pieceAt(target), target.value];
  if (!isEditable(piece)) {
    // Another tab has just saved or discarded it.
    return move(newPiece(piece.key, text, piece.basedOn, [...piece.follows, piece.id]), { state: "typed" });
  }
  const isNew = text.trim() && (piece.isApproved || text.trim() !== piece.start.trim());
  draw(keep(piece, { text, state: isNew ? "typed" : "open" }));
  count();
});

onClick({
  "article .correct": (button) => begin(keyOf(button.closest("article"))),
  ".entry .rework": (button) => {
    const entry = button.closest(".entry");
    begin(keyOf(button.closest("article")), one(".said", entry).textContent, { id: entry.dataset.correction });
  },
  ".entry .accept": (button) => decide(button, "accept"),
  ".entry .refuse": (button) => decide(button, "refuse"),
  ".record .amend": (button) => begin(pieceAt(button).key, pieceAt(button).text, pieceAt(button)),
  ".record .keep": (button) => {
    const piece = pieceAt(button);
    move(piece, { state: "typed", isApproved: true, text: piece.text.trim() ? piece.text : piece.start });
  },
  ".record .undo": (button) => move(pieceAt(button), { state: pieceAt(button).key ? "typed" : "unplaced" }),
  ".record .discard": (button) => {
    const piece = pieceAt(button);
    if (piece.state === "open") {
      pieces.delete(piece.id);
      drawAll();
      return articleOf(piece.key)?.querySelector(".correct").focus();
    }
    justDiscarded.add(piece.id);
    if (piece.state === "typed" || piece.state === "unplaced") move(piece, { state: "discarded" });
  },
});
