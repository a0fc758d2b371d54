// Works out a score sheet as it will be once the server has the waiting taps. `views/taps.py` reads the same fields.
const applyTaps = (() => {
  const lastOf = (list) => list[list.length - 1];
  const standingFor = (sheet, key) => (sheet.known[key] ? standingFor(sheet, sheet.known[key]) : key);
  const indexOf = (sheet, key) => sheet.entries.findIndex((entry) => entry.key === standingFor(sheet, key));
  const has = (sheet, key) => key in sheet.known || indexOf(sheet, key) >= 0;
  const after = (entry, dealer) => entry.next[entry.facts.dealer ?? dealer];

  function entryFor(book, sheet, { key, choice, hand, trump, dealer, last }) {
    const found = choice ? books.choice(book, choice) : null;
    const facts = hand ? JSON.parse(hand) : { ...found?.facts, ...(trump && found?.played && { trump }) };
    const entry = books.entry(book, facts, sheet.names);
    if (entry?.dealt && dealer !== undefined) facts.dealer ??= Number(dealer);
    return entry && { ...entry, key, unsent: true, ...(last && entry.played && { thenBell: true }) };
  }

  function add(book, sheet, fields) {
    const entry = entryFor(book, sheet, fields);
    // If the server already has this hand, only its answer was lost.
    if (!entry || has(sheet, fields.key)) return;
    // If another phone has entered hands since this tap, the server will decide where it goes.
    const fits = standingFor(sheet, fields.follows) === (lastOf(sheet.entries)?.key ?? "");
    (fits ? sheet.entries : sheet.unplaced).push(entry);
    if (fits) sheet.undone = [];
    if (entry.thenBell || entry.facts.kind === "bell") sheet.bellDue = false;
    sheet.dealer = after(entry, sheet.dealer);
  }

  function undo(book, sheet, { undo: key }) {
    const list = [sheet.unplaced, sheet.entries].find((one) => lastOf(one)?.key === standingFor(sheet, key));
    const entry = list?.pop();
    if (entry && list === sheet.entries) sheet.undone.push(entry);
    if (entry?.thenBell) sheet.bellDue = true;
    sheet.dealer = entry?.facts.dealer ?? sheet.dealer;
  }

  function redo(book, sheet, { redo: key }) {
    if (key !== lastOf(sheet.undone)?.key) return;
    sheet.entries.push(sheet.undone.pop());
    sheet.dealer = after(lastOf(sheet.entries), sheet.dealer);
  }

  // Makes a change in the middle of the sheet. Dealers who came from the rotation then follow the new rotation.
  // A dealer whom someone named stays, and so does one without whom the hand would be illegal.
  function dealingAgain(sheet, change) {
    let turn = sheet.firstDealer;
    const entries = sheet.entries.map((entry) => {
      const isNamed = entry.facts.dealer !== turn;
      turn = after(entry, turn);
      return { ...entry, isNamed };
    });
    const nextIsNamed = sheet.dealer !== turn;
    sheet.entries = entries;
    change();
    turn = sheet.firstDealer;
    sheet.entries = sheet.entries.map(({ isNamed, ...entry }) => {
      const follows = entry.dealt && !isNamed && !entry.barred?.includes(turn);
      const dealt = follows ? { ...entry, facts: { ...entry.facts, dealer: turn } } : entry;
      turn = after(dealt, turn);
      return dealt;
    });
    if (!nextIsNamed) sheet.dealer = turn;
  }

  function correct(book, sheet, fields) {
    const [index, entry] = [indexOf(sheet, fields.correct), entryFor(book, sheet, fields)];
    if (index < 0 || !entry) return;
    dealingAgain(sheet, () => {
      const { key, id, isNamed, facts } = sheet.entries[index];
      sheet.entries[index] = { ...entry, key, id, isNamed: entry.facts.dealer !== undefined && (isNamed || entry.facts.dealer !== facts.dealer) };
    });
  }

  function insert(book, sheet, fields) {
    const [index, entry] = [indexOf(sheet, fields.before), entryFor(book, sheet, fields)];
    if (index >= 0 && entry && !has(sheet, fields.key)) dealingAgain(sheet, () => sheet.entries.splice(index, 0, entry));
  }

  function remove(book, sheet, fields) {
    const index = indexOf(sheet, fields.remove);
    if (index >= 0) dealingAgain(sheet, () => sheet.entries.splice(index, 1));
  }

  function deal(book, sheet, fields) {
    sheet.dealer = Number(fields.deal);
    if (!sheet.entries.length) sheet.firstDealer = sheet.dealer;
  }

  // The same facts about the same people, in their new seats. Null if the book has no such hand.
  function reseated(book, entry, order, names) {
    const { sides } = book.ending;
    const facts = { ...entry.facts };
    for (const name of book.seatFacts) if (name in facts) facts[name] = order.indexOf(facts[name]);
    if (facts.best_defenders) facts.best_defenders = facts.best_defenders.map((seat) => order.indexOf(seat)).sort();
    if (facts.points) {
      if (splitsPartners(book, order)) return null;
      facts.points = order.slice(0, sides).map((old) => facts.points[old % sides]);
    }
    if (facts.kind === "final") {
      if (splitsPartners(book, order)) return null;
      if ("winner" in facts) facts.winner = order.indexOf(facts.winner) % sides;
      if (facts.loners) facts.loners = order.map((old) => facts.loners[old]);
      if (facts.euchres) facts.euchres = order.slice(0, sides).map((old) => facts.euchres[old % sides]);
    }
    const moved = books.entry(book, facts, names);
    return moved && !moved.barred?.includes(facts.dealer) ? { key: entry.key, id: entry.id, unsent: entry.unsent, ...moved } : null;
  }

  const splitsPartners = ({ ending: { sides } }, order) => order.some((old, seat) => old % sides !== order[seat % sides] % sides);

  function moveSeats(book, sheet, fields) {
    const order = JSON.parse(fields.order);
    const names = order.map((old) => sheet.names[old]);
    const moved = sheet.entries.map((entry) => reseated(book, entry, order, names));
    if (fields.seating !== sheet.seating || moved.includes(null)) return;
    dealingAgain(sheet, () => {
      sheet.entries = moved.map((entry, index) => ({ ...entry, isNamed: sheet.entries[index].isNamed }));
      [sheet.firstDealer, sheet.dealer] = [order.indexOf(sheet.firstDealer), order.indexOf(sheet.dealer)];
    });
    Object.assign(sheet, { names, seating: sheet.seating + 1, undone: [] });
  }

  function rename(book, sheet, fields) {
    sheet.names = JSON.parse(fields.names);
    sheet.entries = sheet.entries.map((entry) => ({ ...entry, ...books.entry(book, entry.facts, sheet.names) }));
  }

  // A tap does the first of these that it has a field for.
  const ACTIONS = Object.entries({ undo, redo, correct, before: insert, remove, deal, order: moveSeats, names: rename, choice: add, hand: add });

  function applyTaps(book, state, taps) {
    const sheet = { ...state, entries: [...state.entries], undone: [...state.undone], unplaced: [] };
    for (const fields of taps) ACTIONS.find(([name]) => name in fields)?.[1](book, sheet, fields);
    // The next hand follows the last one entered on this phone, even if that has no place on the sheet yet.
    // Otherwise two of this phone's hands would claim the same place.
    const last = lastOf(sheet.unplaced) ?? lastOf(sheet.entries);
    const total = addUp(book.ending, sheet.entries, sheet.firstDealer);
    return { ...sheet, ...total, dealer: sheet.dealer, sides: books.sideNames(book, sheet.names), last, redo: lastOf(sheet.undone) };
  }

  return Object.assign(applyTaps, { splitsPartners });
})();
