// The games that this phone has scored. A game has:
//   id                               its name on this phone
//   uid, url                         its name and address on the server, once the server has it
//   local                            true if no server will ever have it
//   started, event, names, sides, scores, finished, winner      what the home page lists
//   rules                            the id of its rule book
//   state                            its score sheet, without the taps that are waiting in the outbox
//   tally                            the evening's totals before it
const library = (() => {
  // Older games that the server has keep only what the home page lists.
  const SHEETS_KEPT = 30;

  const isList = (list, isItem) => Array.isArray(list) && list.every(isItem);
  const isText = (value) => typeof value === "string";
  const isSound = (game) =>
    isText(game?.id) && Number.isFinite(game.started) && isList(game.names, isText) && isList(game.sides, isText) &&
    isList(game.scores, Number.isInteger) && (!game.url || /^\/games\/[\w-]+\/$/.test(game.url));

  const get = (id) => storage.get(`game.${id}`);
  const keep = (game) => storage.set(`game.${game.id}`, game);
  const forget = (id) => storage.remove(`game.${id}`);
  const all = () => storage.all("game").filter(isSound).sort((a, b) => b.started - a.started);
  const withUid = (uid) => get(uid) ?? all().find((game) => game.uid === uid);
  const summary = ({ names, sides, scores, finished, winner }) => ({ names, sides, scores, finished, winner });

  function stateIn(panel) {
    return JSON.parse(element("template", { innerHTML: panel }).content.querySelector("[data-state]").dataset.state);
  }

  // Notes what the server says of a game. While more taps are waiting, the phone's own score is the newer one.
  function hear(id, state, isLatest) {
    const game = get(id);
    if (!game) return;
    if (!game.uid) all().filter(({ uid }) => uid === state.uid).forEach((twin) => forget(twin.id));
    keep({ ...game, uid: state.uid, url: state.url, state, ...(isLatest && summary(state)) });
  }

  function tidy() {
    const old = all().filter((game) => game.url && game.finished && game.state).slice(SHEETS_KEPT);
    old.forEach(({ state, tally, ...listed }) => keep(listed));
  }

  // The service worker keeps the scorer, so that these games open with no signal. Browsers allow it only over https.
  function keepScorer() {
    navigator.serviceWorker?.register(storage.isPublished ? "worker.js" : "/worker.js").catch(() => {});
  }

  return { get, keep, forget, all, withUid, isSound, summary, stateIn, hear, tidy, keepScorer };
})();
