// Opens the game that the server's page shows. If any script has failed, this one does too, and the plain forms stay.
(() => {
  const root = document.getElementById("game");
  const state = library.stateIn(root.innerHTML);
  const [{ started, event, tally, hasLink }, book] = JSON.parse(document.getElementById("game-data").textContent);
  library.keepScorer();
  const kept = book && library.withUid(state.uid);
  const id = kept?.id ?? state.uid;
  const game = { started, ...library.summary(state), ...kept, id, event, uid: state.uid, url: state.url, rules: book?.id, state, tally };
  // An organiser's phone opens every table's game, and those are not its own.
  game.isUnlisted = !book || !(hasLink || kept);

  if (book) {
    // Send this game's waiting taps through the link that opened this page, since their own link may have been replaced.
    const waiting = outbox.of(id);
    waiting.forEach((tap) => outbox.keep({ ...tap, url: state.url }));
    if (!waiting.length) Object.assign(game, library.summary(state));
    // Stop before taking over any button if a script that they need is missing.
    void [drawSheet, startGame, openHandPage, openScorePage, tablePages, records, takeOverControls];
  }
  if (!game.isUnlisted) {
    library.keep(game);
    books.keep(book);
    library.tidy();
    // The service worker looks here to know that it can show this game if the server is slow.
    window.caches?.open("euchre-games").then((cache) => cache.put(state.url, new Response()));
  }

  // The address names a later game of the evening if that began with no signal.
  const later = book && library.get(location.hash.replace("#game=", ""));
  if (later?.url) return location.replace(later.url);
  if (later?.state) currentGame.open(later, book);
  else currentGame.open(game, book, root.innerHTML);
  takeOverControls();
  document.getElementById("refresh").hidden = true;
})();
