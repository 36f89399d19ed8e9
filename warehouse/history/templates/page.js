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

// A page that nobody rewrites has to say so itself, and to count the nights that it has missed.
const health = document.getElementById("health");
const hours = (Date.now() - Date.parse(health.dataset.written)) / 36e5;
if (+health.dataset.hours > 0 && hours > +health.dataset.hours) {
  const old = document.getElementById("old");
  old.querySelector("span").textContent =
    hours < 48 ? `${Math.floor(hours)} hours` : `${Math.floor(hours / 24)} days`;
  old.hidden = false;
  health.className = "card failed";
  const verdict = document.getElementById("verdict");
  verdict.textContent = `Then: ${verdict.textContent.toLowerCase().replace("needs", "needed")}`;
}
const nights = document.getElementById("nights");
if (nights) {
  const offset = health.dataset.written.slice(-6);
  const last = nights.lastElementChild.dataset.day;
  const since = Math.floor((Date.now() - Date.parse(`${last}T00:00${offset}`)) / 864e5);
  for (let later = 1; later <= Math.min(since, 140); later++) {
    const day = new Date(Date.parse(last) + later * 864e5);
    const cell = nights.appendChild(document.createElement("li"));
    cell.className = "unknown";
    cell.dataset.day = day.toISOString().slice(0, 10);
    cell.title = `${cell.dataset.day}: after this page was written`;
    cell.textContent = day.getUTCDate();
    if (day.getUTCDate() === 1) {
      cell.dataset.month = day.toLocaleString("en", { month: "short", timeZone: "UTC" });
    }
  }
}

// The point nearest the pointer tells of itself. A title on each would make the page too large.
for (const figure of document.querySelectorAll("figure[data-runs]")) {
  const runs = JSON.parse(figure.dataset.runs);
  const [svg, tip] = [figure.querySelector("svg"), figure.querySelector(".tip")];
  const tell = (event) => {
    let nearest = { distance: 24 };
    for (const trace of svg.querySelectorAll(".plot:not([hidden]) .trace")) {
      const dots = trace.querySelector(".dots").getAttribute("d").matchAll(/M(\S+) (\S+?)h0/g);
      const points = trace.dataset.points.split(" ");
      [...dots].forEach(([, x, y], index) => {
        const at = new DOMPoint(+x, +y).matrixTransform(svg.getScreenCTM());
        const distance = Math.hypot(at.x - event.clientX, at.y - event.clientY);
        if (distance < nearest.distance) nearest = { distance, at, trace, point: points[index] };
      });
    }
    tip.hidden = !nearest.trace;
    if (tip.hidden) return;
    const [run, value] = nearest.point.split(":");
    const [{ when, set, models }, role] = [runs[run], nearest.trace.classList[1]];
    const metric = nearest.trace.closest(".plot").dataset.metric;
    const model = models[role] === role ? role : `${models[role]}, then the ${role}`;
    tip.textContent = `${metric} ${value} · ${when}\n${model}\n${set}`;
    tip.style.left = `${Math.min(nearest.at.x + 12, innerWidth - tip.offsetWidth - 8)}px`;
    tip.style.top = `${nearest.at.y + 12}px`;
  };
  svg.addEventListener("pointermove", tell);
  svg.addEventListener("pointerdown", tell);
  svg.addEventListener("pointerleave", (event) => (tip.hidden ||= event.pointerType === "mouse"));
  addEventListener("scroll", () => (tip.hidden = true));
}
