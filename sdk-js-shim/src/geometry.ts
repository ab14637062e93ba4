/** A place on the map. Anything with `x` and `y` will do: you, a player, a body, a task. */
export interface Point {
  readonly x: number;
  readonly y: number;
}

/** In a straight line, through walls. It equals the Rust SDK's to the last bit, as `Math.hypot` would not. */
export function distance(from: Point, to: Point): number {
  const dx = from.x - to.x;
  const dy = from.y - to.y;
  return Math.sqrt(dx * dx + dy * dy);
}

/** The place that is nearest in a straight line, or the first of several that are as near. */
export function nearest<Place extends Point>(from: Point, places: readonly Place[]): Place | undefined {
  let best: Place | undefined;
  let least = Infinity;
  for (const place of places) {
    const away = distance(from, place);
    if (away < least) {
      best = place;
      least = away;
    }
  }
  return best;
}
