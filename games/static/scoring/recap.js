// The card under a finished game: the record between these sides, and each player's loners and euchres.
const recap = (() => {
  const { sideKey, playersBySide, meetingKey } = records;

  // Each player's name, side, loners and euchres, or null for a figure that nobody noted.
  // It counts as `credit` does on the server, and a test holds the two equal.
  function featsOf({ names, sides, entries, lines }) {
    const counted = entries.filter((_, at) => lines[at]);
    const played = counted.filter(({ facts }) => facts.kind === "played");
    const isKnown = played.length || !counted.some(({ facts }) => ["points", "final"].includes(facts.kind));
    const typed = (name, at) => counted.reduce((last, { facts }) => facts[name]?.[at] ?? last, null);
    return names.map((name, seat) => {
      const side = seat % sides.length;
      let [loners, euchres] = [0, 0];
      for (const { facts, points } of played) {
        const makers = facts.maker % sides.length;
        // In bid euchre a hand gives its tricks, and a bid that fails loses points.
        const isBid = facts.bid || facts.call;
        const result = isBid ? (points[makers] < 0 ? "euchred" : "all") : facts.result;
        if ((facts.alone || facts.call) && (facts.loner ?? facts.maker) === seat && result === "all")
          loners++;
        if (makers !== side && result === "euchred" && (isBid || points[side] > 0)) euchres++;
      }
      if (!isKnown) loners = euchres = null;
      return [name, side, typed("loners", seat) ?? loners, typed("euchres", side) ?? euchres];
    });
  }

  // Each side's wins, this game's included, and which games those are from.
  function rivalryOf(game, view, canScore) {
    const sides = playersBySide(view);
    const wins = sides.map(() => 0);
    const isSame = (other) => meetingKey(playersBySide(other)) === meetingKey(sides);
    const add = (theirSides, won) =>
      theirSides.forEach((side, at) => (wins[sides.map(sideKey).indexOf(sideKey(side))] += won[at]));
    const isQuick = view.may.rename;
    const isLifetime = canScore && isQuick && records.isNamed(view);
    let scope = isLifetime ? "On this phone" : "This evening";

    const others = canScore ? [...(isLifetime ? library.listed() : []), ...library.sameEvening(game)] : [];
    const earlier = new Map(others.map((other) => [other.id, other]));
    earlier.delete(game.id);
    const games = [...earlier.values()].filter((other) => other.started < game.started && isSame(other));
    games.sort((a, b) => b.started - a.started);
    // Go back to the latest game for which the server said how things stood.
    for (const one of [{ ...game, ...view }, ...games]) {
      const counts = one.finished && (isLifetime || one.how !== "forfeit");
      const won = sides.map((_, side) => Number(counts && side === one.winner));
      add(playersBySide(one), won);
      const told = !isLifetime && one.rivalry && { names: one.rivalry.names, sides: one.sides };
      if (!told || !isSame(told)) continue;
      add(playersBySide(told), one.rivalry.wins);
      if (!isQuick) scope = "At this club";
      break;
    }
    const page = isLifetime && notebook.of(sides);
    if (page && !page.removed) add(page.sides, page.wins);
    return { wins, scope };
  }

  function sentence({ names, sides }, wins) {
    const most = Math.max(...wins);
    if (!most) return "";
    if (sides.length > 2) return `Wins: ${sides.map((side, at) => `${side} ${wins[at]}`).join(", ")}`;
    if (wins[0] === wins[1]) return `Tied at ${records.scoreText(wins)}`;
    const lead = names.length > sides.length ? "lead" : "leads";
    return `${sides[wins.indexOf(most)]} ${lead} ${records.scoreText([most, Math.min(...wins)])}`;
  }

  // The figures that somebody noted: their headings, and each player's row with only those.
  function noted(everyone) {
    const isNoted = (_, at) => everyone.some((row) => row[at + 2] !== null);
    const headings = ["Loners", "Euchres"].filter(isNoted);
    const feats = everyone.map(([name, side, ...figures]) => [name, side, ...figures.filter(isNoted)]);
    return { headings, feats: headings.length ? feats.sort((a, b) => a[1] - b[1]) : [] };
  }

  function table(headings, feats) {
    const heading = (text, className = "") => element("th", { scope: "col", className }, text);
    const rows = feats.map(([name, side, ...figures]) =>
      element(
        "tr",
        { className: `side-${side}` },
        element("th", { scope: "row" }, name),
        figures.map((figure) => element("td", { className: figure ? "num key" : "num" }, figure ?? "–")),
      ),
    );
    const top = [heading("This game"), ...headings.map((text) => heading(text, "num"))];
    return element("table", {}, element("thead", {}, element("tr", {}, top)), element("tbody", {}, rows));
  }

  function draw(root, game, view, canScore) {
    const old = root.querySelector(".recap");
    const hadFocus = old?.contains(document.activeElement);
    old?.remove();
    if (!view.finished) return;
    // A disputed game has none, and so gets no card.
    const everyone = view.feats ?? (canScore ? featsOf(view) : []);
    if (!everyone.length) return;
    const { headings, feats } = noted(everyone);
    const { wins, scope } = rivalryOf(game, view, canScore);
    const rivalry = view.rivalry ?? game.rivalry;
    // A table in a round has no evening, so only the server knows its record.
    const record = view.may.next || rivalry ? sentence(view, wins) : "";

    const language = game.language ?? document.documentElement.lang;
    const share = element("button", { type: "button", className: "full" }, "Share a picture");
    share.onclick = () =>
      gamePicture.share({
        where:
          rivalry?.where ??
          [game.event, new Date(game.started).toLocaleDateString(language, { dateStyle: "long" })]
            .filter(Boolean)
            .join(" · "),
        sides: playersBySide(view),
        scores: [...root.querySelectorAll(".score")].map((score) => score.textContent),
        winner: view.winner,
        result: root.querySelector(".status").textContent.trim(),
        notes: [root.querySelector(".match")?.textContent, record && `${scope} · ${record}`].filter(Boolean),
        headings,
        feats,
      });
    const card = element(
      "div",
      { className: "recap panel stack" },
      record && element("p", {}, element("small", {}, `Head to head · ${scope}`), element("b", {}, record)),
      feats.length > 0 && table(headings, feats),
      share,
    );
    const tally = root.querySelector(".finished > [aria-label='This evening']");
    if (tally) tally.before(card);
    else root.querySelector(".play").append(card);
    if (hadFocus) share.focus({ preventScroll: true });
  }

  return { draw, featsOf };
})();
