// Starts a game on the phone. If there is a server, a tap in the outbox starts the same game there later.
// `after` is the game that it follows at the same table, and `tally` the evening's totals so far.
function startGame(book, names, { dealer = 0, after = null, tally = [], may } = {}) {
  const local = after ? Boolean(after.local) : storage.isPublished;
  may ??= { adjust: true, rename: true, regroup: true, next: true };
  const state = { names, may, dealer, firstDealer: dealer, seating: 1, entries: [], undone: [], known: {} };
  const summary = library.summary(applyTaps(book, state, []));
  const game = { id: storage.newId(), started: Date.now(), event: after?.event, rules: book.id, local, state, tally, ...summary };
  books.keep(book);
  library.keep(game);
  if (!local) {
    const fields = { key: storage.newId(), start: JSON.stringify(names), dealer, rules: book.id };
    outbox.add({ game: after?.id ?? game.id, url: after ? after.url : "/score/", fields, starts: game.id });
  }
  // Without this, a browser that is short of room may clear the games.
  navigator.storage?.persist?.();
  return game;
}
