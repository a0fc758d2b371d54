// Small comforts for any page. Each page works without them.
document.documentElement.classList.add("js");

// Text as a search sees it, so that "zoe" finds Zoë.
const plain = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase().trim();

document.addEventListener("click", (event) => {
  if (event.target.closest("[data-print]")) print();
  event.target.closest("[data-select]")?.select();
});

document.addEventListener("change", (event) => {
  event.target.closest("[data-submit-on-change]")?.closest("form").requestSubmit();
});

// A live page redraws itself under its reader, who keeps their place: the focus, and how far a table was slid.
const likeness = (control) =>
  control.tagName + (control.getAttribute("href") ?? control.getAttribute("aria-label") ?? control.name + control.value + control.textContent);
const controlsLike = (kind) =>
  [...document.querySelectorAll("a, button, summary, [tabindex]")].filter((control) => likeness(control) === kind);
let place = null;

document.addEventListener("htmx:beforeSwap", ({ detail: { target, shouldSwap } }) => {
  if (!shouldSwap) return;
  const focused = target.contains(document.activeElement) && document.activeElement;
  const kind = focused && likeness(focused);
  const slid = [...document.querySelectorAll(".scroll")].map((box) => box.scrollLeft);
  place = { kind, among: kind && controlsLike(kind).indexOf(focused), slid };
});
document.addEventListener("htmx:afterSwap", ({ target }) => {
  if (!place) return;
  const { kind, among, slid } = place;
  place = null;
  document.querySelectorAll(".scroll").forEach((box, number) => (box.scrollLeft = slid[number] ?? 0));
  if (!kind || document.activeElement !== document.body) return;
  // If the control has gone, its neighbour must not get a key press that was meant for it.
  const same = controlsLike(kind)[among] ?? Object.assign(target, { tabIndex: -1 });
  same.focus({ preventScroll: true });
});

// A live page that has lost the server must not pass for current.
function showConnection(isLost) {
  let notice = document.getElementById("connection");
  if (!notice && isLost) {
    notice = Object.assign(document.createElement("p"), { id: "connection", className: "notice error toast" });
    notice.setAttribute("role", "alert");
    notice.textContent = "The server is not answering. This page may be out of date, and changes are not saved.";
    document.body.append(notice);
  } else if (notice && !isLost) {
    notice.remove();
  }
}
document.addEventListener("htmx:afterRequest", ({ detail }) => {
  showConnection(detail.xhr.status === 0 || detail.xhr.status >= 500);
});
