// The outbox holds taps until the server confirms them. They stay on the phone, and any page of the site sends them.
// Each tap is a separate item in localStorage, so two tabs can't overwrite each other's. The server ignores a tap sent twice.
const outbox = (() => {
  const PREFIX = "euchre.tap.";
  const PATIENCE = 8000;
  // If localStorage is full or switched off, taps are kept here until the page is closed.
  const unstored = new Map();
  let sending = false;

  function all() {
    let stored = [];
    try {
      stored = Object.keys(localStorage).filter((name) => name.startsWith(PREFIX)).map((name) => JSON.parse(localStorage[name]));
    } catch {}
    const taps = new Map([...stored.map((tap) => [tap.fields.key, tap]), ...unstored]);
    return [...taps.values()].sort((a, b) => a.order - b.order);
  }

  function keep(tap) {
    try {
      localStorage.setItem(PREFIX + tap.fields.key, JSON.stringify(tap));
    } catch {
      unstored.set(tap.fields.key, tap);
    }
  }

  function forget(tap) {
    unstored.delete(tap.fields.key);
    try {
      localStorage.removeItem(PREFIX + tap.fields.key);
    } catch {}
  }

  function add(tap) {
    const key = Array.from(crypto.getRandomValues(new Uint8Array(10)), (byte) => byte.toString(16).padStart(2, "0")).join("");
    keep({ ...tap, fields: { ...tap.fields, key }, order: (all().at(-1)?.order ?? 0) + 1 });
  }

  // Gives the response and its text, or null if none came in time.
  async function ask(url, options = {}) {
    const control = new AbortController();
    const timer = setTimeout(() => control.abort(), PATIENCE);
    try {
      const response = await fetch(url, { ...options, signal: control.signal, cache: "no-store" });
      return { response, text: await response.text() };
    } catch {
      return null;
    } finally {
      clearTimeout(timer);
    }
  }

  const csrfToken = () => document.cookie.match(/(?:^|; )csrftoken=([^;]+)/)?.[1] ?? "";

  async function send(tap) {
    // Fetching the game's page renews a CSRF cookie that has been cleared.
    if (!csrfToken()) await ask(tap.url);
    const headers = { "HX-Request": "true", "X-CSRFToken": csrfToken() };
    const answer = await ask(`${tap.url}tap/`, { method: "POST", headers, body: new URLSearchParams(tap.fields) });
    if (!answer) return { problem: "signal" };
    const { response, text } = answer;
    if (response.ok && response.headers.has("Game-Version")) return { panel: text };
    if (response.status === 422) return { problem: "refused", why: text };
    if (response.redirected || [403, 404].includes(response.status)) {
      return { problem: "refused", why: "This phone's link to the game no longer works. Scan the game's new code, or sign in, and they will be sent." };
    }
    return { problem: response.status >= 500 ? "server" : "signal" };
  }

  // Sends each game's taps in order, and stops for that game at the first that fails.
  async function flush() {
    if (sending) return;
    sending = true;
    const stuck = new Set();
    try {
      for (let tap; (tap = all().find((tap) => !stuck.has(tap.game))); ) {
        const outcome = await send(tap);
        if (outcome.problem) stuck.add(tap.game);
        else forget(tap);
        dispatchEvent(new CustomEvent("outbox", { detail: { tap, ...outcome } }));
      }
    } finally {
      sending = false;
    }
  }

  // On any page but the game's own, say that hands are waiting.
  addEventListener("outbox", () => {
    const shown = document.getElementById("game")?.dataset.uid;
    const waiting = all().filter((tap) => tap.game !== shown);
    const notice = document.getElementById("outbox") ?? Object.assign(document.createElement("p"), { id: "outbox" });
    if (!waiting.length && !notice.isConnected) return;
    notice.className = `notice no-print ${waiting.length ? "warning" : "success"}`;
    notice.setAttribute("role", "status");
    const text = waiting.length ? "This phone has hands from a game that are not yet sent. " : "The waiting hands have been sent.";
    if (notice.firstChild?.textContent === text) return;
    notice.textContent = text;
    if (waiting.length) {
      const list = document.createElement("span");
      list.textContent = waiting.map((tap) => tap.entry?.text ?? (tap.fields.undo ? "(Undone.)" : "(Put back.)")).join(" ");
      const discard = Object.assign(document.createElement("button"), { type: "button", className: "quiet", textContent: "Discard them" });
      discard.onclick = () => confirm("Discard these hands for good?") && (waiting.forEach(forget), notice.remove());
      notice.append(list, discard);
    }
    // On another game's page the notice goes at the bottom, so that the buttons don't move.
    document.querySelector("main")[shown ? "append" : "prepend"](notice);
  });

  addEventListener("online", flush);
  addEventListener("beforeunload", (event) => unstored.size && event.preventDefault());
  setInterval(flush, 2500);
  // Send only after the other deferred scripts have run, so that the game page is listening for the answers.
  addEventListener("DOMContentLoaded", flush);
  return { all, add, keep, forget, ask, flush };
})();
