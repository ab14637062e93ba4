// The decision of ../logic. Each function stands alone, because an isolate is given its source.

export function decide(state, events) {
  const { x, y } = state.you;
  let nearest;
  let least = Infinity;
  for (const player of state.visible_players) {
    const gap = (player.x - x) * (player.x - x) + (player.y - y) * (player.y - y);
    if (gap < least) {
      nearest = player;
      least = gap;
    }
  }
  if (!nearest) return [x, y];
  let doings = 0;
  for (const event of events) if (event.actor === nearest.seat) doings++;
  if (doings > 0) return [2 * x - nearest.x, 2 * y - nearest.y];
  const goal = state.your_tasks.find((task) => task.status !== 'completed') ?? nearest;
  return [goal.x, goal.y];
}

export function decideOnPacked(numbers) {
  const [x, y] = [numbers[7], numbers[8]];
  const firstTask = 29 + 4 * (numbers[24] + numbers[25]);
  const firstEvent = firstTask + 5 * numbers[26];
  let nearest;
  let least = Infinity;
  for (let at = 29; at < 29 + 4 * numbers[24]; at += 4) {
    const gap = (numbers[at + 1] - x) * (numbers[at + 1] - x) + (numbers[at + 2] - y) * (numbers[at + 2] - y);
    if (gap < least) {
      nearest = at;
      least = gap;
    }
  }
  if (!nearest) return [x, y];
  let doings = 0;
  for (let at = firstEvent; at < firstEvent + 5 * numbers[27]; at += 5) if (numbers[at + 3] === numbers[nearest]) doings++;
  if (doings > 0) return [2 * x - numbers[nearest + 1], 2 * y - numbers[nearest + 2]];
  for (let at = firstTask; at < firstEvent; at += 5) if (numbers[at + 4] === 0) return [numbers[at + 1], numbers[at + 2]];
  return [numbers[nearest + 1], numbers[nearest + 2]];
}
