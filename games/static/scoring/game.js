// The game on the screen. Every tap shows at once and goes through the outbox,
// and a poll brings in other phones' hands.
const currentGame = (() => {
  const POLL = 2000;
  const RUSH = 10000;
  const root = document.getElementById("game");
  const one = (selector) => root.querySelector(selector);
  // `game` is as the library keeps it. `book` is null for someone who only watches.
  // `panel` is the server's drawing of `game.state`, if there is one. `view` is that state with the waiting taps.
  let game = null;
  let book, panel, view, trouble, caughtUp, theirs, rivalryAsked, calmAt;
  // New names may be a substitute's, or a rename for the whole evening. Only the server can say which.
  let needsEvening = false;
  let polls = 0;

  const waiting = () => (book ? outbox.of(game.id).filter((tap) => !tap.starts) : []);
  const isWaiting = () => !game.local && (!game.url || waiting().length > 0);

  function open(opened, itsBook, itsPanel = "") {
    [game, book, panel] = [opened, itsBook, itsPanel];
    view = theirs = null;
    calmAt = Date.now() + RUSH * (1 + 3 * Math.random());
    root.dataset.id = game.id;
    document.documentElement.classList.add("in-game");
    caughtUp = isWaiting();
    if (game.local) trouble = null;
    draw();
    wake();
  }

  function close() {
    game = null;
    document.documentElement.classList.remove("in-game");
    document.body.classList.remove("cut-off");
  }

  // Another tab, or the outbox, may have changed the game.
  function reread() {
    const kept = library.get(game.id);
    if (kept?.state && !(kept.state.version < game.state.version)) {
      if (kept.state.version !== game.state.version) panel = "";
      game = kept;
    }
  }

  // Drawing

  function draw() {
    const taps = waiting();
    const lastKey = view?.last?.key;
    const chosen = view ? [...root.querySelectorAll("#scoring :checked")].map(({ id }) => id) : [];
    const focused = root.contains(document.activeElement) ? document.activeElement : null;
    view = book
      ? applyTaps(
          book,
          game.state,
          taps.map((tap) => tap.fields),
        )
      : game.state;
    root.innerHTML = panel;
    if (book) {
      const evening = view.finished ? library.sameEvening(game) : [];
      if (taps.length || !panel) drawSheet(root, book, view, { evening, isLocal: game.local });
      one(".pad").classList.toggle(
        "one-tap",
        Boolean(one("#switch")) && /(^|; )one_tap=1/.test(document.cookie),
      );
      // Keep the chosen caller and trump, unless the last hand has changed.
      // Then the hand being entered has just been scored.
      if (lastKey === view.last?.key) chosen.forEach((id) => one(`#${id}`)?.setAttribute("checked", ""));
      // Say when the last hand came from another phone, so that a second scorekeeper does not enter it again.
      if (theirs && theirs === view.last?.key && !view.finished)
        one(".last").dataset.from = "From another phone";
      if (focused) refocus(focused);
    }
    drawRecap();
    askForRivalry();
    drawConnection();
    speakScore(view);
  }

  const drawRecap = () => recap.draw(root, game, view, Boolean(book));

  // A scorer's phone asks early, since its signal may be gone by the end. A round's games all open at once,
  // so those wait for a time of their own. It asks again at the end, unless the record came with the result.
  async function askForRivalry() {
    const isCalm = view.may.next || game.rivalry || Date.now() > calmAt;
    const isTime = view.finished ? !view.rivalry : book && isCalm;
    const question = [game.url, view.names, view.finished].join();
    if (!game.url || isWaiting() || question === rivalryAsked || !isTime) return;
    rivalryAsked = question;
    const { id } = game;
    const answer = await outbox.ask(`${game.url}rivalry/`);
    if (!answer?.response.ok || answer.response.headers.get("Content-Type") !== "application/json") {
      rivalryAsked = null;
      return;
    }
    const rivalry = JSON.parse(answer.text);
    if (book && library.get(id)) library.keep({ ...library.get(id), rivalry });
    if (game?.id !== id) return;
    game.rivalry = rivalry;
    drawRecap();
  }

  function refocus({ id, value }) {
    const same = id
      ? one(`#${CSS.escape(id)}`)
      : [...root.querySelectorAll("[name=choice]")].find((button) => button.value === value);
    const places = [
      same,
      one("#caller-0"),
      one(".points button"),
      one(".finished button, .finished a"),
      one("#undo"),
    ];
    places.find((place) => place?.offsetParent && !place.disabled)?.focus({ preventScroll: true });
  }

  function drawConnection() {
    drawStatus({
      view: book && view,
      isLocal: game.local,
      canScore: Boolean(book),
      isWaiting: isWaiting(),
      trouble,
      caughtUp,
    });
    document
      .querySelectorAll(".bar [data-path]")
      .forEach((link) => (link.href = game.url ? game.url + link.dataset.path : "#"));
    one("#stuck")?.remove();
    if (!trouble) one("#stay")?.remove();
    if (!trouble?.why || !isWaiting()) return;
    const notice = noticeElement("error", `The hands are kept on this phone. ${trouble.why}`);
    notice.id = "stuck";
    const discard = () => {
      if (!confirm("Discard the hands that are not yet sent?")) return;
      outbox.discard(outbox.of(game.id));
      reread();
      draw();
    };
    if (game.url) notice.append(quietButton("Discard them", discard));
    one(".play").prepend(notice);
  }

  // Taps

  function tap(given) {
    const fields = { key: storage.newId(), seating: view.seating, ...given };
    reread();
    const next = applyTaps(book, game.state, [...waiting().map((one) => one.fields), fields]);
    if (game.local) game.state = applyTaps.sheetOf(next);
    else
      outbox.add({
        game: game.id,
        url: game.url,
        fields,
        entry: next.entries.find(({ key }) => key === fields.key),
      });
    // `shown` is the whole sheet, for a file or in case the server never takes the game.
    Object.assign(game, library.summary(next), { shown: game.local ? undefined : applyTaps.sheetOf(next) });
    library.change(game);
    if (fields.names) renameInEvening(view.names, next.names);
    caughtUp = false;
    draw();
    outbox.flush();
  }

  function addHand(fields) {
    tap({ ...fields, follows: view.last?.key ?? "", dealer: view.dealer, ...(view.bellDue && { last: 1 }) });
  }

  // As on the server, a player has one name for the whole evening.
  function renameInEvening(oldNames, newNames) {
    if (String(oldNames) === String(newNames)) return;
    const renamed = (name) => newNames[oldNames.indexOf(name)] ?? name;
    for (const other of library.sameEvening(game)) {
      other.names = other.names.map(renamed);
      other.sides = books.sideNames(book, other.names);
      other.shares &&= other.shares.map(([name, ...figures]) => [renamed(name), ...figures]);
      if (other.local && other.state) {
        other.state = applyTaps.sheetOf(
          applyTaps(book, other.state, [{ names: JSON.stringify(other.names) }]),
        );
      }
      library.change(other);
    }
  }

  // Goes to the next game if these people have started it already, and otherwise starts it.
  function startNext(names) {
    reread();
    const started = game.next && library.get(game.next);
    if (started?.state && String(started.names) === String(names)) return show(started);
    // One that has no hands and has not left the phone was a mistake, and gives way.
    if (started && !started.url && !(started.shown ?? started.state)?.entries.length) {
      outbox.discard(outbox.all().filter((one) => one.starts === started.id));
      library.remove(library.get(started.id));
    }
    const next = startGame(book, names, { dealer: view.dealer, after: game, may: view.may });
    game.next = next.id;
    library.keep(game);
    show(next);
    outbox.flush();
  }

  // The game before a rematch that may have been a mistake: one with no hands that has not left the phone.
  function gameBefore() {
    const before = !game.url && !view.entries.length && game.after && library.get(game.after);
    return before?.state && !before.removed ? before : null;
  }

  function show(next) {
    history.replaceState(null, "", `#game=${next.id}`);
    open(next, book);
    scrollTo(0, 0);
  }

  // Hearing from the server

  function receive(html, state) {
    const oldAddress = game.url;
    if (book && !state.others && String(state.names) !== String(game.state.names)) needsEvening = true;
    if (book) library.hear(game.id, state, !waiting().length);
    game = book ? (library.get(game.id) ?? { ...game, state }) : { ...game, state };
    panel = html;
    if (game.url !== oldAddress) history.replaceState(null, "", game.url);
    draw();
  }

  addEventListener("outbox", ({ detail: { tap: sent, panel: html, state, ...outcome } }) => {
    if (!game || !book || game.local) return;
    const isMine = (sent.starts ?? sent.game) === game.id;
    // A game that the server has not started waits for the games before it.
    if (!isMine && game.url) return;
    caughtUp ||= Boolean(trouble) && !outcome.problem;
    trouble = outcome.problem ? outcome : null;
    if (html && isMine && (!game.url || (sent.url ?? game.url) === game.url)) receive(html, state);
    else drawConnection();
  });

  // Asks the server for news, and says whether it answered.
  async function ask(patience) {
    const [id, asked] = [game.id, game.state];
    // Another table's result changes a match's score, but not this game's version.
    const awaitsMatch = view.finished && game.state.match?.is_shared && ++polls % 10 === 0;
    const query = needsEvening ? "evening=1" : `version=${panel && !awaitsMatch ? game.state.poll : ""}`;
    const answer = await outbox.ask(`${game.url}live/?${query}`, {}, patience);
    const { status, headers } = answer?.response ?? {};
    const isOurs = status === 204 || (status === 200 && headers.has("Game-Version"));
    // If a tap was made or answered while the poll was on its way, the poll's answer may be out of date.
    if (game?.id !== id || game.state !== asked || waiting().length) return isOurs;
    const isRefused = [403, 404].includes(status);
    trouble = isOurs ? null : { problem: isRefused ? "refused" : status >= 500 ? "server" : "signal" };
    if (isOurs && status === 200) {
      const state = library.stateIn(answer.text);
      const newest = state.entries[state.entries.length - 1]?.key;
      if (!view.entries.some(({ key }) => key === newest)) theirs = newest;
      if (query === "evening=1") needsEvening = false;
      receive(answer.text, state);
    } else {
      drawConnection();
      if (isOurs) askForRivalry();
    }
    return isOurs;
  }

  let polling = false;
  async function poll() {
    if (polling || document.hidden || !game?.url || game.local || waiting().length) return;
    polling = true;
    await ask().finally(() => (polling = false));
  }

  // Whether the server has all of this game and is answering, so that one of its pages can be opened.
  async function isInTouch() {
    const PATIENCE = 3000;
    if (game.local || ["signal", "server"].includes(trouble?.problem)) return false;
    if (isWaiting())
      await Promise.race([outbox.flush(), new Promise((resolve) => setTimeout(resolve, PATIENCE))]);
    return !isWaiting() && ask(PATIENCE);
  }

  function wake() {
    if (document.hidden || !game) return;
    navigator.wakeLock?.request("screen").catch(() => {});
    poll();
  }

  setInterval(poll, POLL);
  addEventListener("visibilitychange", wake);
  addEventListener("online", poll);
  addEventListener("storage", ({ key }) => {
    if (!game || !book || !(key?.includes(".tap.") || (game.local && key?.endsWith(game.id)))) return;
    reread();
    draw();
    poll();
  });
  addEventListener(
    "beforeunload",
    (event) => game?.local && storage.isUnstored("game") && event.preventDefault(),
  );

  const now = () => ({ game, book, view, hasNoSignal: trouble?.problem === "signal" });
  return { open, close, draw, tap, addHand, startNext, gameBefore, show, isInTouch, now };
})();
