// The game page: every tap goes through the outbox and shows at once, and a poll brings in other phones' hands.
(() => {
  const POLL = 2000;
  const game = document.getElementById("game");
  const { url, uid } = game.dataset;
  const canScore = "scores" in game.dataset;
  const one = (selector) => game.querySelector(selector);
  const each = (selector) => [...game.querySelectorAll(selector)];
  const make = (tag, properties, ...children) => {
    const element = Object.assign(document.createElement(tag), properties);
    element.append(...children);
    return element;
  };
  const waiting = () => (canScore ? outbox.all().filter((tap) => tap.game === uid) : []);

  let panel = game.innerHTML;
  let state = JSON.parse(one("[data-state]").dataset.state);
  let view = addUp(state, []);
  let trouble = null;
  let caughtUp = false;
  let theirs = null;

  // Drawing

  function draw() {
    const taps = waiting();
    const lastKey = view.last?.key;
    const chosen = each("#taps :checked").map(({ id }) => id);
    const focused = game.contains(document.activeElement) ? document.activeElement : null;
    view = addUp(state, taps);
    game.innerHTML = panel;
    if (taps.length) drawWaiting();
    if (canScore) {
      one(".pad").classList.toggle("one-tap", /(^|; )one_tap=1/.test(document.cookie));
      // Keep the chosen caller and trump, unless the last hand has changed. Then the hand being entered has just been scored.
      if (lastKey === view.last?.key) chosen.forEach((id) => one(`#${id}`)?.setAttribute("checked", ""));
      // Say when the last hand came from another phone, so that a second scorekeeper does not enter it again.
      if (theirs && theirs === view.last?.key && !view.finished) one(".last").dataset.from = "From another phone";
      if (focused) refocus(focused);
    }
    drawSync(taps);
    speak();
  }

  function refocus({ id, value }) {
    const same = id ? one(`#${CSS.escape(id)}`) : each("[data-choice]").find((button) => button.value === value);
    const places = [same, one("#caller-0"), one(".points button"), one(".finished button, .finished a"), one("#undo")];
    places.find((place) => place?.offsetParent && !place.disabled)?.focus({ preventScroll: true });
  }

  function drawWaiting() {
    each(".side").forEach((side, index) => {
      side.querySelector(".score").textContent = view.scores[index];
      side.querySelector(".cover")?.setAttribute("href", `#cover-${Math.min(Math.max(view.scores[index], 0), 10)}`);
      side.querySelector(".needs")?.replaceChildren("\u00a0");
    });
    if (!view.finished) {
      const left = view.handsLeft === 1 ? "Last hand" : `${view.handsLeft} hands left`;
      const note = view.looksOver ? "Looks finished" : state.limit ? left : (one(".status span + span")?.textContent ?? "");
      one(".status").replaceChildren(make("span", {}, make("b", {}, state.names[view.dealer]), " deals"), " ", make("span", {}, note));
      one(".finished")?.remove();
    }
    one(".pad").hidden = view.finished;
    one("#said").textContent = view.last?.text ?? "No hands yet.";
    one("#undo").disabled = !view.last;
    one("#redo").hidden = !view.redo;
    each("[data-deals]").forEach((mark) => (mark.hidden = Number(mark.dataset.deals) !== view.dealer));
    each("[data-choice]").forEach((button) => (button.disabled = JSON.parse(button.dataset.choice).next?.[view.dealer] === null));

    const onSheet = new Set(view.entries.map(({ key }) => key));
    each(".sheet li").forEach((row) => {
      if (onSheet.has(row.dataset.key)) return;
      row.className = "unsent undone";
      row.querySelector("b").textContent = "Undo not yet sent";
    });
    const listed = new Set(state.entries.map(({ key }) => key));
    for (const entry of [...view.entries.filter(({ key }) => !listed.has(key)), ...view.unplaced]) {
      one(".sheet ol").prepend(make("li", { className: "unsent" }, make("a", {}, make("i"), make("span", {}, entry.text), make("b", {}, "Not yet sent"))));
    }
  }

  function drawSync(taps) {
    const sync = document.getElementById("sync");
    const hands = view.entries.filter(({ unsent }) => unsent).length + view.unplaced.length;
    const what = hands ? `${hands} hand${hands > 1 ? "s" : ""}` : "Changes";
    const cause = { signal: "No signal", server: "Not saved", refused: "Link not working" }[trouble?.problem];
    let text = canScore ? (caughtUp ? "All hands sent" : state.entries.length ? "Saved" : "") : "Watching";
    if (taps.length) text = cause ? `${trouble.problem === "refused" ? "Not saved" : cause}. ${what} not yet sent` : "Sending…";
    else if (cause) text = trouble.problem === "server" ? "No answer from the server" : cause;
    if (sync.textContent !== text) sync.textContent = text;
    sync.className = cause ? "unsent" : "";

    one("#stuck")?.remove();
    if (!trouble) one("#stay")?.remove();
    if (cause && taps.length && view.looksOver && !one("#stay")) {
      one(".play").prepend(make("p", { id: "stay", className: "notice" }, "The next game can start once these hands are sent."));
    }
    if (trouble?.why && taps.length) {
      const discard = make("button", { type: "button", className: "quiet" }, "Discard them");
      discard.onclick = () => confirm("Discard the hands that are not yet sent?") && (waiting().forEach(outbox.forget), draw());
      one(".play").prepend(make("p", { id: "stuck", className: "notice error" }, `The hands are kept on this phone. ${trouble.why}`, discard));
    }
  }

  let spoken = null;
  function speak() {
    const scores = state.sides.map((side, index) => `${side} ${view.scores[index]}`).join(", ");
    const ending = view.finished ? one(".status").textContent.trim() : `${state.names[view.dealer]} deals`;
    const text = `${scores}. ${ending}.`;
    if (spoken !== null && text !== spoken) document.getElementById("spoken").textContent = text;
    spoken = text;
  }

  // Hearing from the server

  const KEPT = "euchre.panel.";
  const stateOf = (html) => JSON.parse(make("template", { innerHTML: html }).content.querySelector("[data-state]").dataset.state);

  function receive(html) {
    panel = html;
    state = stateOf(html);
    draw();
    // The cached page is only as fresh as its last full load. Cache the latest panel too, for reopening with no signal.
    if (keepsOffline) caches.open("euchre").then((cache) => cache.put(url + KEPT, new Response(html)));
  }

  addEventListener("outbox", ({ detail }) => {
    if (detail.tap.game !== uid || !canScore) return;
    caughtUp ||= Boolean(trouble) && !detail.problem;
    trouble = detail.problem ? detail : null;
    if (detail.panel && detail.tap.url === url) receive(detail.panel);
    else drawSync(waiting());
  });

  let polling = false;
  async function poll() {
    if (polling || document.hidden || waiting().length) return;
    polling = true;
    const asked = panel;
    const answer = await outbox.ask(`${url}live/?version=${state.poll}`);
    polling = false;
    // If a tap was made or answered while the poll was on its way, the poll's answer may be out of date.
    if (asked !== panel || waiting().length) return;
    const { status, headers } = answer?.response ?? {};
    const isOurs = status === 204 || (status === 200 && headers.has("Game-Version"));
    trouble = isOurs ? null : { problem: status === 404 ? "refused" : status >= 500 ? "server" : "signal" };
    if (!isOurs || status === 204) return drawSync([]);
    const newest = stateOf(answer.text).entries.at(-1)?.key;
    if (!view.entries.some(({ key }) => key === newest)) theirs = newest;
    receive(answer.text);
  }

  // Taps

  game.addEventListener("click", (event) => {
    // The second half of a double tap that ended the game must not start a rematch.
    if (event.detail > 1 && event.target.closest(".finished")) return event.preventDefault();
    const button = event.target.closest("#taps button");
    if (!button) return;
    event.preventDefault();
    if (button.id === "switch") {
      document.cookie = `one_tap=${Number(!one(".pad.one-tap"))}; path=/; max-age=31536000; samesite=lax`;
      draw();
      return scrollTo(0, 0);
    }
    const follows = view.last?.key ?? "";
    if (event.detail > 1 && button.closest(".points, .extras, .last")) {
      // Take a double tap for a slip of the finger, and don't enter a second hand or a second undo.
      return;
    } else if (button.id === "undo") {
      outbox.add({ game: uid, url, fields: { undo: follows } });
    } else if (button.id === "redo") {
      outbox.add({ game: uid, url, fields: { redo: view.redo.key } });
    } else {
      const choice = JSON.parse(button.dataset.choice);
      const fields = { choice: button.value, follows, dealer: view.dealer, seating: state.seating, trump: one("[name=trump]:checked").value };
      if (state.bellDue) fields.last = 1;
      outbox.add({ game: uid, url, fields, entry: { ...choice, dealer: view.dealer, next: choice.next?.[view.dealer] } });
      if (button.closest(".extras")) scrollTo(0, 0);
    }
    caughtUp = false;
    draw();
    outbox.flush();
  });

  // With no signal, stop links and forms from leaving the page. They would end on the browser's error page,
  // and Back could not bring the game up again.
  function stay(event) {
    if (trouble?.problem !== "signal" || !canScore) return;
    event.preventDefault();
    one("#stay")?.remove();
    const notice = make("p", { id: "stay", className: "notice warning" }, "That needs a signal. Keep this page open: you can still score and undo.");
    notice.setAttribute("role", "alert");
    one(".play").prepend(notice);
    scrollTo(0, 0);
  }
  addEventListener("click", (event) => event.target.closest("a[href^='/']") && stay(event));
  addEventListener("submit", stay);

  // Enter on a caller would press the form's first button, which is Undo.
  game.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || event.target.type !== "radio") return;
    event.preventDefault();
    event.target.checked = true;
  });

  // Reopening with no signal, and keeping the screen on. Browsers allow both only over https.

  const keepsOffline = "serviceWorker" in navigator && "keep" in game.dataset;

  async function keepForOffline() {
    navigator.serviceWorker.register("/worker.js").catch(() => {});
    const cache = await caches.open("euchre");
    const kept = await (await cache.match(url + KEPT))?.text();
    if (kept && stateOf(kept).version > state.version) receive(kept);
    const assets = [...document.querySelectorAll("script[src], link[rel=stylesheet], img")].map((node) => node.src || node.href);
    await cache.addAll([...new Set([url, "/", ...assets])]).catch(() => {});
    for (const old of (await cache.keys()).slice(0, -60)) cache.delete(old);
  }

  function wake() {
    if (document.hidden) return;
    navigator.wakeLock?.request("screen").catch(() => {});
    poll();
  }

  // Send this game's waiting taps through the link that opened this page, since their own link may have been replaced.
  waiting().forEach((tap) => outbox.keep({ ...tap, url }));
  caughtUp = waiting().length > 0;
  draw();
  if (keepsOffline) keepForOffline();
  setInterval(poll, POLL);
  wake();
  addEventListener("visibilitychange", wake);
  addEventListener("online", poll);
  addEventListener("storage", ({ key }) => key?.startsWith("euchre.tap.") && (draw(), poll()));
})();
