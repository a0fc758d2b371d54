// Picking players by tapping their names. A tap fills one of the form's drop-down lists, and the form sends those.
const picker = document.getElementById("picker");
if (picker) {
  const sides = [...picker.querySelectorAll("fieldset[data-side]")];
  const seats = [...picker.querySelectorAll("select")];
  const names = [...picker.querySelectorAll(".names button")];
  const guest = picker.elements.guest;
  const lineUp = document.getElementById("line-up");

  function show() {
    for (const name of names) {
      const side = seats.find((seat) => seat.value === name.value)?.closest("fieldset");
      name.setAttribute("aria-pressed", Boolean(side));
      name.dataset.side = side?.dataset.side ?? "";
      name.lastElementChild.textContent = side?.dataset.title ?? "";
      name.hidden = !plain(name.firstElementChild.textContent).includes(plain(guest.value));
    }
    const seated = (seat) => (seat.value ? seat.selectedOptions[0].text : "…");
    lineUp.textContent = sides.map((side) => [...side.elements].map(seated).join(" & ")).join("\nv ");
  }

  for (const name of names) {
    name.addEventListener("click", () => {
      const taken = seats.find((seat) => seat.value === name.value);
      const free = seats.find((seat) => !seat.value);
      if (taken) taken.value = "";
      else if (free) free.value = name.value;
      guest.value = "";
      show();
      if (!taken && !free) lineUp.append("\nThe table is full. Tap a picked name to free a seat.");
    });
  }
  guest.addEventListener("input", show);
  // Enter after part of a name picks the one player who matches. It must not add a guest with half a name.
  guest.addEventListener("keydown", (event) => {
    const found = names.filter((name) => !name.hidden);
    if (event.key !== "Enter" || !found.length) return;
    event.preventDefault();
    if (found.length === 1 && found[0].getAttribute("aria-pressed") === "false") found[0].click();
  });
  addEventListener("pageshow", show);
  show();
}
