// Starts the page, and keeps it in step with other tabs and with the server.
const ASK_EVERY_MS = 15_000;

function catchUp() {
  readStorage();
  noteReceived();
  drawAll();
}

adoptOlderWork();
readStorage();
forgetOldWork();
catchUp();
followAddress();
if (performance.getEntriesByType("navigation")[0]?.type !== "reload") goToTarget();

addEventListener("storage", catchUp);
addEventListener("focus", catchUp);
addEventListener("beforeunload", (event) => {
  if (inState("typed", "unsent").some(({ id }) => unstored.has(id))) event.preventDefault();
});
if (isServed) {
  one("#served").hidden = false;
  exchange();
  addEventListener("focus", exchange);
  setInterval(exchange, ASK_EVERY_MS);
}
