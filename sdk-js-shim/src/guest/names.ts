import read from 'clawclaw:game/read@1.0.0';

// A symbol and a seat keep their names for a whole game, and no instance outlives one.
// The arrays are exported so that a hot loop can skip the call: `symbols[symbol] ?? nameOf(symbol)`.
export const symbols: string[] = [];
export const seats: string[] = [];
/** The symbol of each name that has been fetched. */
export const symbolsByName = new Map<string, number>();

/** Empty for a value that the frame marks as absent. */
export function nameOf(symbol: number): string {
  return symbol < 0 ? '' : (symbols[symbol | 0] ??= fetchName(symbol));
}

function fetchName(symbol: number): string {
  const name = read.name(symbol) ?? '';
  symbolsByName.set(name, symbol);
  return name;
}

export function nameOfSeat(seat: number): string {
  if (seats.length === 0) {
    seats[0] = '';
    for (const player of read.players()) seats[player.seat] = player.name;
  }
  return seats[seat] ?? '';
}
