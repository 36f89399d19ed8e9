"use strict";
// One thing is chosen at a time: figures, stretches of time or a mark. Its key names it in the
// page's address, as EXERCISE:f1.2, EXERCISE:t3.9 or EXERCISE:m0.17.
{
  const section = document.getElementById("overview");
  const labels = JSON.parse(section.dataset.labels);
  const say = (name, ...about) => labels[name].replace(/{(\d)}/g, (_, at) => about[at].toLocaleString());
  const all = (within, selector) => [...within.querySelectorAll(selector)];
  const dataOf = (exercise) => (exercise.data ??= JSON.parse(exercise.querySelector("script").textContent));
  const union = (lists) => [...new Set(lists.flat())].sort((a, b) => a - b);
  const indexOf = (stretch) => all(stretch.parentNode, ".stretch").indexOf(stretch);
  const markOf = (mark) => mark.dataset.mark.split(" ").map(Number); // its index, x and y
  let chosen = "";

  function unpacked(runs) {
    const numbers = [];
    for (const run of runs) {
      if (run >= 0) numbers.push(run);
      for (let left = -run; left > 0; left--) numbers.push(numbers.at(-1) + 1);
    }
    return numbers;
  }

  function element(tag, properties, ...children) {
    const made = Object.assign(document.createElement(tag), properties);
    for (const child of children) made.append(child);
    return made;
  }

  // Each of these finds what a key's numbers stand for, or nothing if this page has no such thing.
  const finders = {
    f(exercise, numbers, pressed) {
      const buttons = all(exercise, `[data-figures="${numbers.join(".")}"]`);
      const button = buttons.includes(pressed) ? pressed : buttons[0];
      if (!button) return null;
      const figures = numbers.map((at) => dataOf(exercise).figures[at]);
      return {
        controls: [button],
        label: `${button.dataset.title} ${button.textContent}`,
        places: union(figures.map((one) => unpacked(one[3]))),
        expression: figures.length <= 4 && figures.every((one) => one[0]) ? figures.map((one) => one[0]).join(" + ") : "",
        count: figures.reduce((sum, one) => sum + one[1], 0),
        rows: union(figures.map((one) => one[2])),
      };
    },
    t(exercise, [first, last]) {
      const controls = all(exercise, ".stretch").slice(first, last + 1);
      if (!controls.length) return null;
      return {
        controls,
        label: `${controls[0].dataset.start} – ${controls.at(-1).dataset.end}`,
        places: union(dataOf(exercise).stretches.slice(first, last + 1).map(unpacked)),
        covers: ([stretches]) => unpacked(stretches).some((at) => first <= at && at <= last),
      };
    },
    m(exercise, [map, index]) {
      const mark = exercise.querySelector(`[data-map="${map}"] [data-mark^="${index} "]`);
      if (!mark) return null;
      const places = unpacked(dataOf(exercise).marks[map][index][1]);
      return { controls: [mark], label: mark.querySelector("title").textContent, places };
    },
  };

  function rowsTable({ excerpt }, choice) {
    const used = excerpt.fields.map((_, at) => at).filter((at) => choice.rows.some((row) => excerpt.rows[row][at]));
    const line = (tag, cells) => element("tr", {}, ...cells.map((cell) => element(tag, {}, cell)));
    const link = (place) =>
      document.getElementById(`r${place}`) ? element("a", { href: `#r${place}` }, say("open")) : "";
    const table = element("table", {}, line("th", [say("report"), ...used.map((at) => excerpt.fields[at]), say("origin")]));
    for (const row of choice.rows) {
      table.append(line("td", [link(excerpt.places[row]), ...used.map((at) => excerpt.rows[row][at]), excerpt.origins[row]]));
    }
    return element("div", { className: "rows", tabIndex: 0, role: "group", ariaLabel: choice.label }, table);
  }

  function panel(exercise, choice) {
    const { label, places, count, rows, expression } = choice;
    const line = element("p", { role: "status" }, element("b", {}, label));
    if (rows) line.append(element("span", {}, rows.length < count ? say("some_rows", rows.length, count) : say("rows", count)));
    line.append(
      places.length
        ? element("button", { type: "button", className: "see" }, say("reports", places.length))
        : element("span", {}, say("no_reports")),
      element("button", { type: "button", className: "unchoose" }, say("clear")),
    );
    const made = element("div", { className: "choice" }, line);
    if (expression) made.append(element("code", {}, expression));
    if (rows?.length) made.append(rowsTable(dataOf(exercise), choice));
    return made;
  }

  const press = (control, state) =>
    control.setAttribute(control.matches(".figure") ? "aria-expanded" : "aria-pressed", state);

  function show(key, pressed) {
    section.querySelector(".choice")?.remove();
    for (const control of all(section, '[aria-pressed="true"], [aria-expanded="true"]')) press(control, false);
    for (const mark of all(section, ".aside")) mark.classList.remove("aside");
    const [, name, kind, numbers] = /^(\w+):([ftm])(\d+(?:\.\d+)*)$/.exec(key ?? "") ?? [];
    const exercise = name && section.querySelector(`[data-name="${name}"]`);
    const choice = exercise && finders[kind](exercise, numbers.split(".").map(Number), pressed);
    chosen = choice ? key : "";
    if (!choice) return null;
    exercise.open = true;
    for (const control of choice.controls) press(control, true);
    choice.controls[0].closest(".figures, figure").after(panel(exercise, choice));
    for (const mark of choice.covers ? all(exercise, ".mark") : []) {
      const own = dataOf(exercise).marks[mark.parentNode.dataset.map][markOf(mark)[0]];
      mark.classList.toggle("aside", !choice.covers(own));
    }
    return { key, places: choice.places, label: [exercise.dataset.title, choice.label].filter(Boolean).join(" · ") };
  }

  const tell = (detail) => document.dispatchEvent(new CustomEvent("sitrep:choose", { detail }));
  const clear = () => tell(show(null) ?? { key: null, places: null, label: "" });

  function choose(control, what) {
    const key = `${control.closest(".exercise").dataset.name}:${what}`;
    const isAgain = key === chosen && control.matches('[aria-pressed="true"], [aria-expanded="true"]');
    if (isAgain) clear();
    else tell(show(key, control));
  }

  const spanOf = (one, other) => `t${[one, other].map(indexOf).sort((a, b) => a - b).join(".")}`;
  const chooseMark = (mark) => choose(mark, `m${mark.parentNode.dataset.map}.${markOf(mark)[0]}`);

  // Tab stops once in each picture, at the part that was last in focus.
  section.addEventListener("focusin", ({ target }) => {
    if (!target.matches(".stretch, .mark")) return;
    target.parentNode.querySelector('[tabindex="0"]').setAttribute("tabindex", -1);
    target.setAttribute("tabindex", 0);
  });

  let anchor = null; // the stretch from which a span is drawn
  let isDragging = false;

  section.addEventListener("mousedown", ({ target, shiftKey, button }) => {
    isDragging = !button && target.matches(".stretch");
    if (isDragging && !(shiftKey && anchor?.parentNode === target.parentNode)) anchor = target;
  });
  section.addEventListener("mouseover", ({ target }) => {
    if (!isDragging || target.parentNode !== anchor.parentNode || !target.matches(".stretch")) return;
    const [first, last] = [anchor, target].map(indexOf).sort((a, b) => a - b);
    all(target.parentNode, ".stretch").forEach((one, at) => press(one, first <= at && at <= last));
    anchor.reach = target;
  });
  document.addEventListener("mouseup", ({ target }) => {
    if (!isDragging) return;
    const isStretch = target.parentNode === anchor.parentNode && target.matches(".stretch");
    choose(anchor, spanOf(anchor, isStretch ? target : (anchor.reach ?? anchor)));
    isDragging = false;
    anchor.reach = null;
  });

  function dismiss(within) {
    const control = within.querySelector('[aria-pressed="true"], [aria-expanded="true"]');
    clear();
    control?.focus();
  }

  section.addEventListener("click", ({ target, detail }) => {
    if (target.matches(".figure")) choose(target, `f${target.dataset.figures}`);
    else if (target.closest(".mark")) chooseMark(target.closest(".mark"));
    else if (target.matches(".stretch") && !detail) choose(target, spanOf(target, target)); // from a screen reader
    else if (target.matches(".unchoose")) dismiss(section);
    else if (target.matches(".see")) {
      const filters = document.getElementById("filters");
      filters.scrollIntoView();
      filters.querySelector("select, input")?.focus({ preventScroll: true });
    }
  });

  // Left and right go through the marks from west to east, up and down from north to south.
  function neighbour(control, key) {
    const axis = key === "ArrowUp" || key === "ArrowDown" ? 2 : 1;
    const own = all(control.parentNode, ".stretch, .mark");
    if (control.matches(".mark")) own.sort((a, b) => markOf(a)[axis] - markOf(b)[axis]);
    const at = own.indexOf(control);
    return own[{ ArrowLeft: at - 1, ArrowUp: at - 1, ArrowRight: at + 1, ArrowDown: at + 1, Home: 0, End: own.length - 1 }[key]];
  }

  section.addEventListener("keydown", (event) => {
    const { target, key, shiftKey } = event;
    if (key === "Escape" && chosen) return dismiss(section);
    if (!target.matches(".stretch, .mark") || event.altKey || event.ctrlKey || event.metaKey) return;
    const isStretch = target.matches(".stretch");
    if (key === "Enter" || key === " ") {
      if (isStretch) choose(target, spanOf((anchor = target), target));
      else chooseMark(target);
    } else if (/^(Arrow|Home|End)/.test(key)) {
      const next = neighbour(target, key);
      next?.focus();
      if (next && isStretch) {
        if (anchor?.parentNode !== target.parentNode) anchor = target;
        if (shiftKey) choose(next, spanOf(anchor, next));
        else anchor = next;
      }
    } else return;
    event.preventDefault();
  });

  document.addEventListener("sitrep:restore", ({ detail }) => {
    const pressed = section.querySelector('[aria-expanded="true"]');
    const choice = show(detail.key, pressed);
    if (choice) tell(choice);
  });
}
