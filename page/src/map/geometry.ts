// The walls of a map, and what can be seen between them.

import type { Room, Spot } from '../entries.ts';

export type Wall = [from: Spot, to: Spot];

const PROBE_UNITS = 0.5;
const EVEN_RAYS = 48;
const NUDGE = 1e-4;

export function boundsOf(points: Spot[]) {
  const [xs, ys] = [points.map(([x]) => x), points.map(([, y]) => y)];
  const [left, top] = [Math.min(...xs), Math.min(...ys)];
  const [width, height] = [Math.max(...xs) - left, Math.max(...ys) - top];
  return { left, top, width, height, centre: [left + width / 2, top + height / 2] as Spot };
}

export function outline(polygon: Spot[]): Path2D {
  return new Path2D(`M${polygon.join('L')}Z`);
}

/** The floor is the union of the rooms, so a wall is a stretch of an edge with floor on one side only. */
export function wallsOf(rooms: Room[]): Wall[] {
  const edges = rooms.flatMap(({ polygon }) => edgesOf(polygon));
  const isFloor = (point: Spot) => rooms.some(({ polygon }) => contains(polygon, point));
  return edges.flatMap(([from, to]) => {
    const step: Spot = [to[0] - from[0], to[1] - from[1]];
    const scale = PROBE_UNITS / Math.hypot(...step);
    const along = (share: number, aside = 0): Spot => [
      from[0] + step[0] * share - step[1] * scale * aside,
      from[1] + step[1] * share + step[0] * scale * aside,
    ];
    const crossings = edges.map((edge) => reach(from, step, edge)).filter((share) => share < 1);
    const cuts = [...new Set([0, 1, ...crossings])].sort((a, b) => a - b);
    return cuts.slice(1).flatMap((end, index): Wall[] => {
      const middle = (cuts[index]! + end) / 2;
      return isFloor(along(middle, 1)) === isFloor(along(middle, -1)) ? [] : [[along(cuts[index]!), along(end)]];
    });
  });
}

export function sightFrom([x, y]: Spot, radius: number, walls: Wall[]): Path2D {
  const isNear = ([a, b]: Wall, axis: 0 | 1, at: number) =>
    Math.min(a[axis], b[axis]) < at + radius && Math.max(a[axis], b[axis]) > at - radius;
  const near = walls.filter((wall) => isNear(wall, 0, x) && isNear(wall, 1, y));
  const corners = near.flat().map((corner) => Math.atan2(corner[1] - y, corner[0] - x));
  const even = Array.from({ length: EVEN_RAYS }, (_, index) => ((2 * index) / EVEN_RAYS - 1) * Math.PI);
  const path = new Path2D();
  for (const angle of [...even, ...corners.flatMap((it) => [it - NUDGE, it + NUDGE])].sort((a, b) => a - b)) {
    const ray: Spot = [Math.cos(angle), Math.sin(angle)];
    const length = near.reduce((least, wall) => Math.min(least, reach([x, y], ray, wall)), radius);
    path.lineTo(x + ray[0] * length, y + ray[1] * length);
  }
  path.closePath();
  return path;
}

function edgesOf(polygon: Spot[]): Wall[] {
  return polygon.map((corner, index) => [corner, polygon[(index + 1) % polygon.length]!]);
}

function contains(polygon: Spot[], point: Spot): boolean {
  const crossed = edgesOf(polygon).filter(
    (edge) => edge[0][1] > point[1] !== edge[1][1] > point[1] && reach(point, [1, 0], edge) < Infinity,
  );
  return crossed.length % 2 === 1;
}

/** How many steps lead to the wall; Infinity if none do. */
function reach([x, y]: Spot, [dx, dy]: Spot, [[ax, ay], [bx, by]]: Wall): number {
  const cross = dx * (by - ay) - dy * (bx - ax);
  const steps = ((ax - x) * (by - ay) - (ay - y) * (bx - ax)) / cross;
  const share = ((ax - x) * dy - (ay - y) * dx) / cross;
  return steps > 0 && share >= -NUDGE / 100 && share <= 1 + NUDGE / 100 ? steps : Infinity;
}
