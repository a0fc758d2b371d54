// Works out the score sheet as it will be once the server has the waiting taps. It knows no rules of euchre.
// It only adds up points that the server sent, either in the game's state or on the button that was tapped.
function addUp(state, taps) {
  const entries = [...state.entries];
  const undone = state.redo ? [state.redo] : [];
  const unplaced = [];
  const standingFor = (key) => (state.known[key] ? standingFor(state.known[key]) : key);
  let { dealer, finished } = state;

  for (const { fields, entry } of taps) {
    const lastKey = entries.at(-1)?.key ?? "";
    if (fields.undo && fields.undo === unplaced.at(-1)?.key) {
      dealer = unplaced.pop().dealer;
    } else if (fields.undo) {
      if (fields.undo !== lastKey) continue;
      undone.push(entries.pop());
      dealer = undone.at(-1).dealer ?? dealer;
      finished = false;
    } else if (fields.redo) {
      if (fields.redo !== undone.at(-1)?.key) continue;
      entries.push(undone.pop());
      dealer = entries.at(-1).next ?? dealer;
    } else if (fields.key in state.known || entries.some(({ key }) => key === fields.key)) {
      // The server already has this hand. Only its answer was lost, so there is nothing to add.
    } else if (standingFor(fields.follows) === lastKey) {
      entries.push({ ...entry, key: fields.key, unsent: true });
      undone.length = 0;
      dealer = entry.next ?? dealer;
    } else {
      // Another phone has entered hands since this tap. The server will decide where this one goes.
      unplaced.push({ ...entry, key: fields.key });
      dealer = entry.next ?? dealer;
    }
  }

  const scores = state.sides.map((_, side) => entries.reduce((sum, { points }) => sum + (points?.[side] ?? 0), 0));
  const handsLeft = state.limit && Math.max(state.limit - entries.filter(({ played }) => played).length, 0);
  const [best, second] = [...scores].sort((a, b) => b - a);
  const looksOver = handsLeft === 0 || (state.target && best >= state.target && best - second >= state.winBy);
  // The next hand follows the last one entered on this phone, even if that has no place on the sheet yet.
  // Otherwise two of this phone's hands would claim the same place.
  const last = unplaced.at(-1) ?? entries.at(-1);
  return { entries, unplaced, last, redo: undone.at(-1), scores, dealer, finished, handsLeft, looksOver };
}
