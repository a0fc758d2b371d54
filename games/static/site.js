// Small comforts for any page. Each page works without them.
document.documentElement.classList.add("js");

document.addEventListener("click", (event) => {
  if (event.target.closest("[data-print]")) print();
  event.target.closest("[data-select]")?.select();
});

document.addEventListener("change", (event) => {
  event.target.closest("[data-submit-on-change]")?.closest("form").requestSubmit();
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
