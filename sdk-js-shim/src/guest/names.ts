import { host, Read } from './engine.ts';

// A symbol and a seat keep their names for a whole game, and no instance outlives one.
const symbols: (string | undefined)[] = [];
const seats: string[] = [];

/** Empty for a value that the frame marks as absent. */
export function nameOf(symbol: number): string {
  return symbol < 0 ? '' : (symbols[symbol | 0] ?? fetchName(symbol));
}

function fetchName(symbol: number): string {
  const name = host.name(symbol) ?? '';
  // The engine reads only an array with no holes quickly.
  while (symbols.length < symbol) symbols.push(undefined);
  symbols[symbol | 0] = name;
  return name;
}

export function nameOfSeat(seat: number): string {
  if (seats.length === 0) {
    seats[0] = '';
    for (const player of host.players()) seats[player.seat] = player.name;
  }
  return seats[seat] ?? '';
}

/** How a row's cell is read as a name. */
export const SYMBOL = { read: Read.Name, names: symbols, fetch: nameOf };
export const SEAT_NAME = { read: Read.Name, names: seats, fetch: nameOfSeat };
