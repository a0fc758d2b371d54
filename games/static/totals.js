// The grid of a night's totals, worked by keyboard. Enter finishes a name and moves on, and the arrows go up and down.
(() => {
  const form = document.getElementById("totals");
  if (!form) return;
  const grid = document.getElementById("cards");
  const roster = [...form.querySelectorAll("option")].map((option) => option.value);
  const columns = [...form.querySelectorAll("[data-column]")];
  const box = (row, name) => row?.querySelector(`[name="${name}"]`);
  const boxes = (name) => [...grid.children].map((row) => box(row, name));
  const key = (name) => plain(name.trim());
  let isUnsaved = false;

  function go(input) {
    input?.focus();
    input?.select?.();
  }

  function addRow() {
    const row = grid.lastElementChild.cloneNode(true);
    const number = grid.children.length + 1;
    for (const input of row.querySelectorAll("input")) {
      input.value = "";
      input.setAttribute("aria-label", input.getAttribute("aria-label").replace(/\d+$/, number));
    }
    Object.assign(row.lastElementChild, { id: `error-${number}`, textContent: "" });
    grid.append(row);
  }

  function show() {
    if ([...grid.lastElementChild.querySelectorAll("input")].some((input) => input.value)) addRow();
    for (const column of columns) {
      // A column that has figures stays in sight, since they would still be saved.
      if (boxes(column.dataset.column).some((input) => input.value)) column.checked = true;
      for (const cell of form.querySelectorAll(`[data-in="${column.dataset.column}"]`)) cell.hidden = !column.checked;
    }
    const totals = boxes("points").map((input) => parseInt(input.value, 10)).filter(Number.isFinite);
    const sum = totals.reduce((all, one) => all + one, 0);
    document.getElementById("so-far").textContent = totals.length ? `${totals.length} card${totals.length > 1 ? "s" : ""}, ${sum} in all` : "";
  }

  // Gives the box to go to next. A name that already has a row leads to that row.
  function finishName(input, row) {
    const typed = key(input.value);
    if (!typed) return box(row, "points").value ? input : document.getElementById("save");
    const exact = roster.filter((name) => key(name) === typed);
    const meant = exact.length ? exact : roster.filter((name) => ` ${key(name)}`.includes(` ${typed}`));
    const message = row.lastElementChild;
    if (meant.length > 1 && !exact.length) {
      message.textContent = `Which one: ${meant.slice(0, 5).join(", ")}? Type more of the name.`;
      return null;
    }
    message.textContent = meant.length || !roster.length ? "" : "This name is not on the roster.";
    input.value = meant[0] ?? input.value;
    const other = boxes("name").find((one) => one !== input && key(one.value) === key(input.value));
    if (!other || box(row, "points").value) return box(row, "points");
    input.value = "";
    const total = box(other.parentElement, "points");
    if (total.value) other.parentElement.lastElementChild.textContent = `${other.value} already has ${total.value}. Typing replaces it.`;
    return total;
  }

  // After a row's last box comes the next row that has no total.
  function after(input, row) {
    const inRow = [...row.querySelectorAll("input:not([hidden])")];
    if (input !== inRow[inRow.length - 1]) return inRow[inRow.indexOf(input) + 1];
    let next = row.nextElementSibling;
    while (next && box(next, "points").value) next = next.nextElementSibling;
    return box(next, box(next, "name")?.value ? "points" : "name");
  }

  grid.addEventListener("keydown", (event) => {
    const input = event.target;
    const row = input.parentElement;
    // In a name, the arrows belong to the list of suggestions.
    const step = input.name !== "name" && { ArrowDown: "nextElementSibling", ArrowUp: "previousElementSibling" }[event.key];
    if (!step && event.key !== "Enter") return;
    event.preventDefault();
    go(step ? box(row[step], input.name) : input.name === "name" ? finishName(input, row) : after(input, row));
  });
  // Letters typed in an empty total begin a name, so that cards can be taken in any order.
  grid.addEventListener("beforeinput", (event) => {
    if (event.target.name !== "points" || event.target.value || !/^\p{L}/u.test(event.data ?? "")) return;
    if (!box(event.target.parentElement, "name").value) return;
    event.preventDefault();
    const free = boxes("name").find((input) => !input.value);
    free.focus();
    free.value = event.data;
    show();
  });
  grid.addEventListener("input", ({ target }) => {
    isUnsaved = true;
    target.removeAttribute("aria-invalid");
    if (target.name === "name") target.parentElement.lastElementChild.textContent = "";
  });
  form.addEventListener("input", show);
  form.addEventListener("submit", () => (isUnsaved = false));
  addEventListener("beforeunload", (event) => isUnsaved && event.preventDefault());
  show();
  const first = [...grid.children].find((row) => !box(row, "points").value);
  const start = form.querySelector("[role=alert]") ? null : box(first, box(first, "name").value ? "points" : "name");
  go(grid.querySelector("[aria-invalid]") ?? start);
})();
