// Files that leave the phone or come to it: a copy of its games, and results for a club to import.
const gameFiles = (() => {
  const FORMAT = "euchre-league-games";
  const LARGEST = 20_000_000;
  const two = (number) => String(number).padStart(2, "0");
  const day = (time) => ((date) => `${date.getFullYear()}-${two(date.getMonth() + 1)}-${two(date.getDate())}`)(new Date(time));

  function download(file) {
    const link = element("a", { href: URL.createObjectURL(file), download: file.name });
    document.body.append(link);
    link.click();
    link.remove();
  }

  function save() {
    const copy = { format: FORMAT, site: location.origin, games: library.all(), taps: outbox.all(), notebook: storage.all("notebook") };
    download(new File([JSON.stringify(copy)], `euchre-games-${day(Date.now())}.json`, { type: "application/json" }));
  }

  const isPage = ({ sides, wins }) =>
    sides?.length === 2 && sides.every((side) => side.every((name) => typeof name === "string")) && wins?.length === 2 && wins.every(Number.isInteger);

  // Adds a saved file's games to this phone's, and says what happened. A game that the phone has is left as it is,
  // unless the file has the end of it.
  async function load(file) {
    if (file.size > LARGEST) throw new Error("That file is over 20 MB, so it is not a file of saved games.");
    let copy;
    try {
      copy = JSON.parse(await file.text());
      if (copy.format !== FORMAT || !copy.games.every(library.isSound) || !copy.notebook.every(isPage) || !Array.isArray(copy.taps)) throw copy;
    } catch {
      throw new Error("That is not a file of saved games. On the other phone, press “Save to a file”.");
    }
    const isSameSite = copy.site === location.origin && !storage.isPublished;
    const isNews = (game, kept) => !kept || (game.local && game.finished && !kept.finished);
    const added = copy.games.filter((game) => isNews(game, library.get(game.id) ?? (game.uid && library.withUid(game.uid))));
    for (const game of added) {
      library.keep(isSameSite ? game : { ...game, url: null, local: true, state: game.shown ?? game.state });
    }
    const isAdded = (tap) => added.some(({ id }) => id === tap?.game) && tap.fields && /^(\/games\/[\w-]+\/|\/score\/|)$/.test(tap.url ?? "");
    if (isSameSite) copy.taps.filter(isAdded).forEach(outbox.keep);
    for (const page of copy.notebook) {
      const name = `notebook.${records.meetingKey(page.sides)}`;
      if (!storage.get(name)) storage.set(name, page);
    }
    if (storage.isUnstored("game")) throw new Error("This phone has no room to keep all of those games.");
    return `Loaded ${added.length} game${added.length === 1 ? "" : "s"}. This phone already had ${copy.games.length - added.length}.`;
  }

  function cell(value) {
    if (typeof value !== "string") return Array.isArray(value) ? value.map((one) => one ?? "?").join(" ") : (value ?? "");
    // The apostrophe stops a spreadsheet from taking a name for a formula. The import removes it.
    return `"${value.replace(/^[=+\-@]/, "'$&").replaceAll('"', '""')}"`;
  }

  // The hands export's layout. `columns` says which column holds each fact, and `roster` gives each name's id.
  function results(games, { columns, roster }) {
    const ids = new Map(roster.map(([name, id]) => [records.nameKey(name), id]));
    const rows = [...games].reverse().flatMap((game) => {
      const book = books.kept(game.rules);
      const totals = book ? addUp(book.ending, game.state.entries, game.state.firstDealer).lines : [];
      return game.state.entries.map(({ facts, points }, index) => {
        const row = { date: day(game.started), game_id: (game.uid ?? game.id).slice(0, 36), entry: index + 1, rules: game.rules.replaceAll(",", " ") };
        const isWinnerOnly = "winner" in facts;
        game.names.forEach((name, seat) => {
          const column = `side_${(seat % game.sides.length) + 1}_player_${Math.floor(seat / game.sides.length) + 1}`;
          Object.assign(row, { [column]: name, [`${column}_id`]: ids.get(records.nameKey(name)) });
        });
        (isWinnerOnly ? [] : (facts.points ?? points)).forEach((amount, side) => {
          row[`side_${side + 1}_points`] = amount;
          row[`side_${side + 1}_score`] = (totals[index] ?? game.scores)[side];
        });
        for (const [column, fact] of Object.entries(columns)) row[column] = facts[fact];
        if (isWinnerOnly) row.result = `side-${facts.winner + 1}-won`;
        return row;
      });
    });
    const titles = [...new Set(rows.flatMap(Object.keys))];
    return `\ufeff${[titles, ...rows.map((row) => titles.map((title) => cell(row[title])))].map((cells) => cells.join(",")).join("\r\n")}\r\n`;
  }

  // A game that is still going waits, because the import would keep its unfinished score for good.
  const sendable = () => library.all().filter((game) => game.local && game.finished && game.state);

  async function send(club) {
    const file = new File([results(sendable(), club)], `euchre-results-${day(Date.now())}.csv`, { type: "text/csv" });
    if (!navigator.canShare?.({ files: [file] })) return download(file);
    await navigator.share({ files: [file] }).catch((error) => error.name === "AbortError" || download(file));
  }

  return { save, load, send, sendable };
})();
