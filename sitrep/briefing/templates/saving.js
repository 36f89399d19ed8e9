// Work leaves the browser as a file of reports, or goes to `sitrep serve`, which answers with what changed.
const drawnFrom = new WeakMap();
const PATIENCE_MS = 120_000;
let version = "";
let exchanges = 0;
let exchanging = Promise.resolve();

// The id comes first, so that a line that is cut off still tells whose it was.
function lineOf({ id, key: [source, exercise, report], text, basedOn, follows, author, writtenAt, decision }) {
  const ids = { correction_id: id, author, source, exercise_id: exercise, report_id: report || "-" };
  return { ...ids, written_at: writtenAt, follows: follows.join(" "), decision, report: text.trim(), based_on: basedOn };
}

// A file that is cut off in the middle of a character is no text, and would be refused whole.
const inAscii = (json) => json.replace(/[^ -~]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`);

function save(wanted) {
  const author = form.elements.author.value.trim();
  if (!author) {
    tell(say("name_first"));
    return form.elements.author.focus();
  }
  if (!wanted.length) return;
  // A file with an old name would replace the corrections that were saved under it.
  const file = `corrections-${facts.date}-${Date.now().toString(36)}-${wanted[0].id.slice(0, 6)}.jsonl`;
  const signed = wanted.map((piece) =>
    keep(piece, {
      ...(piece.state === "typed" && { author, writtenAt: new Date().toISOString() }),
      ...(isServed ? { state: "unsent" } : { state: "saved", file }),
    }),
  );
  drawAll();
  if (isServed) return exchange();
  const lines = signed.map((piece) => `${inAscii(JSON.stringify(lineOf(piece)))}\n`);
  const href = URL.createObjectURL(new Blob(lines, { type: "application/x-ndjson" }));
  Object.assign(document.createElement("a"), { href, download: file }).click();
  tell(say("downloaded", file));
}

function saveOne(element) {
  const piece = pieceAt(element);
  if (["typed", "saved", "unsent"].includes(piece.state)) save([piece]);
  if (document.activeElement !== form.elements.author) focusOn(piece);
}

// One exchange at a time, so that work arrives in order and no answer overtakes a later one.
function exchange() {
  document.body.dataset.exchanges = ++exchanges;
  exchanging = exchanging
    .then(sendAndAsk)
    .catch(() => inState("unsent").length && tell(say("not_sent")))
    .finally(() => (document.body.dataset.exchanges = --exchanges));
}

async function sendAndAsk() {
  const ask = (path, options) => fetch(path, { ...options, signal: AbortSignal.timeout(PATIENCE_MS) });
  for (const piece of inState("unsent")) {
    const [headers, body] = [{ "Content-Type": "application/json" }, JSON.stringify(lineOf(piece))];
    const answer = await ask("/corrections", { method: "POST", headers, body });
    if (answer.status >= 500) throw new Error(answer.statusText);
    if (answer.ok) {
      const { state } = await answer.json();
      tell(say("sent", nameOf(piece.key), facts.words.state[state]));
    } else tell(say("turned_down", answer.status));
    const hadFocus = boxes.get(piece.id)?.contains(document.activeElement);
    keep(piece, { state: answer.ok ? "received" : "typed" });
    drawAll();
    if (hadFocus) (articleOf(piece.key) ?? form.elements.author).focus({ preventScroll: true });
  }
  const answer = await ask(`/changes?${new URLSearchParams({ page: facts.name, version })}`);
  if (answer.status === 200) takeChanges(await answer.json());
}

function parsed(html) {
  return Object.assign(document.createElement("template"), { innerHTML: html }).content;
}

function redraw(element, html, put = (parts) => element.replaceChildren(parts)) {
  if (drawnFrom.get(element) !== html) put(parsed(html));
  drawnFrom.set(element, html);
}

// All but the work in it, where someone may be typing.
function renew(article, fresh) {
  const [work, hadFocus] = [one(".work", article), article.contains(document.activeElement)];
  const [heading, text, ...rest] = fresh.children;
  for (const part of [...article.children]) if (part !== work) part.remove();
  article.prepend(heading, text);
  article.append(...rest);
  Object.assign(article.dataset, fresh.dataset);
  searchable.delete(article);
  if (hadFocus && !article.contains(document.activeElement)) article.focus({ preventScroll: true });
  one(`[data-of="${article.id}"] .quoted`)?.replaceChildren(...text.cloneNode(true).childNodes);
}

function takeChanges(changes) {
  version = changes.version;
  Object.assign(facts.notes, changes.notes);
  facts.received = changes.received;
  for (const [key, html] of changes.articles) {
    if (!articleOf(key)) {
      articles.set(JSON.stringify(key), one("#earlier").appendChild(parsed(html).firstElementChild));
      one("#earlier").hidden = false;
    }
    redraw(articleOf(key), html, (parts) => renew(articleOf(key), parts.firstElementChild));
  }
  redraw(one("#waiting"), changes.waiting);
  redraw(one("#corrections"), changes.listing);
  one("#newer").hidden = changes.latest === facts.edition;
  noteReceived();
  drawAll();
  // A report does not vanish from under the hands of someone who is at work on it.
  if (!document.activeElement.closest("article")) filter();
}

onClick({
  "#save": () => {
    readStorage();
    save(inState("typed"));
  },
  ".record .send, .record .again": saveOne,
});
document.addEventListener("keydown", (event) => {
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey) && event.target.matches(".record textarea")) {
    event.preventDefault();
    saveOne(event.target);
  }
});
