// An analyst's work, in the browser's storage. Each piece has a key of its own, so that tabs never
// overwrite each other, and names its table, so that it outlives the page that it was typed on.
//
// open -> typed -> saved (in a file) or unsent (to the server) -> received; or typed <-> discarded.
// Once a piece has left the browser its text is fixed. A change is a new piece that follows it.
const PREFIX = `sitrep:work:${facts.workspace}:`;
const AUTHOR = "sitrep:author";
const KEPT_MS = 30 * 24 * 3600 * 1000; // how long received and discarded work is kept
const pieces = new Map();
const unstored = new Set(); // those that the storage did not take

const isEditable = (piece) => piece.state === "open" || piece.state === "typed";
const inState = (...states) =>
  [...pieces.values()].filter((piece) => states.includes(piece.state)).sort((a, b) => a.begun - b.begun);

function stored(work) {
  try {
    return work(localStorage) ?? true;
  } catch {
    return false; // a browser may deny storage to a file, or be full
  }
}

function newPiece(key, text, basedOn, follows) {
  const bytes = crypto.getRandomValues(new Uint8Array(6));
  const id = Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
  return { id, key, text, start: text, basedOn, follows, state: "open", begun: Date.now() };
}

// Another tab may have changed a piece a moment ago.
function latest(id) {
  if (!unstored.has(id)) stored((storage) => void (storage[PREFIX + id] && pieces.set(id, JSON.parse(storage[PREFIX + id]))));
  return pieces.get(id);
}

function keep(piece, changes = {}) {
  const kept = { ...piece, ...changes, touched: Date.now() };
  pieces.set(kept.id, kept);
  const key = PREFIX + kept.id;
  if (stored((storage) => (kept.state === "open" ? storage.removeItem(key) : storage.setItem(key, JSON.stringify(kept))))) {
    unstored.delete(kept.id);
  } else if (kept.state !== "open") {
    unstored.add(kept.id);
    tell(say("no_storage"));
  }
  return kept;
}

function readStorage() {
  stored((storage) => {
    const ids = Object.keys(storage).filter((key) => key.startsWith(PREFIX)).map((key) => key.slice(PREFIX.length));
    const present = new Set([...ids, ...unstored]);
    for (const [id, piece] of pieces) if (piece.state !== "open" && !present.has(id)) pieces.delete(id);
    ids.forEach(latest);
    const author = storage.getItem(AUTHOR) ?? "";
    if (author !== form.elements.author.value) form.elements.author.value = author;
  });
}

// The first release kept a text under a digest of its report, which only that report can undo.
function adoptOlderWork() {
  stored((storage) => {
    for (const name of Object.keys(storage).filter((key) => /^sitrep:[0-9a-f]+$/.test(key))) {
      const article = one(`article[data-key="${name.slice(7)}"]`);
      const piece = newPiece(article && keyOf(article), storage[name], article && textOf(article), []);
      const { id } = keep(piece, { state: article ? "typed" : "unplaced", isApproved: true });
      if (!unstored.has(id)) storage.removeItem(name);
    }
  });
}

function noteReceived() {
  for (const piece of inState("saved", "unsent")) {
    if (facts.received[piece.id] && facts.received[piece.id] !== "unreadable") keep(piece, { state: "received" });
  }
}

function forgetOldWork() {
  for (const piece of inState("received", "discarded").filter(({ touched }) => Date.now() - touched > KEPT_MS)) {
    pieces.delete(piece.id);
    stored((storage) => storage.removeItem(PREFIX + piece.id));
  }
}
