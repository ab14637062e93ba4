// Players and bodies, and what flashes around them.

import { type Mark, type Spot, WORLD } from '../entries.ts';
import { DANGER, INK, colourOf, factionOf } from '../looks.ts';
import { type Actor, type Scene, lately } from '../scene.ts';
import type { Brush } from './brush.ts';
import { disc, drawCreature } from './creatures.ts';

const FLASH_SECS = 1.5;
const BUBBLE_SECS = 4;
const TRAIL_SECS = 2.5;
const MARK_COLOUR = '#c6ff6b';

export function drawActors(brush: Brush, scene: Scene): void {
  const { size } = brush;
  for (const actor of scene.actors) {
    if (actor.body) drawBody(brush, actor, actor.body);
    if (actor.at && (scene.view === WORLD || scene.view === actor.seat)) drawTrail(brush, scene, actor);
  }
  const secs = scene.tick / scene.reel.ticksPerSec;
  for (const actor of scene.actors.filter((it) => it.at).sort((a, b) => a.at![1] - b.at![1])) {
    const at = actor.at!;
    if (factionOf(actor.role) === 'crab') disc(brush.pen, at, size * 0.62 * brush.pixel, `${DANGER}40`);
    if (actor.isWorking) brush.ring(at, size * 0.62, '#ffe08a', size * 0.06, secs * 5, 0.7);
    brush.at(at, (pen) => {
      pen.scale(((actor.facesLeft ? -1 : 1) * size) / 100, size / 100);
      pen.rotate(actor.isMoving ? Math.sin(secs * 14 + actor.seat) * 0.12 : 0);
      drawCreature(pen, actor.role, colourOf(actor.seat), false);
    });
    drawNumber(brush, actor, at);
  }
  drawFlashes(brush, scene);
}

export function drawGoals(brush: Brush, { reel, tick, view }: Scene): void {
  for (const [, at] of reel.track('tasks', view).at(tick) ?? []) {
    brush.at(at, (pen) => {
      pen.scale(brush.size / 100, brush.size / 100);
      pen.fillStyle = '#ffe08a';
      pen.fill(new Path2D('M0-26Q4-4 26 0Q4 4 0 26Q-4 4-26 0Q-4-4 0-26Z'));
    });
  }
  const alarm = reel.track('emergency').at(tick);
  if (!alarm) return;
  const pulse = (tick / reel.ticksPerSec) % 1;
  brush.ring(alarm.at, brush.size * (0.4 + pulse), `rgb(255 84 112 / ${1 - pulse})`, 3);
  disc(brush.pen, alarm.at, brush.size * 0.3 * brush.pixel, DANGER);
  brush.text(alarm.at, '!', '#fff', brush.size * 0.45);
}

export function drawMarks(brush: Brush, marks: Mark[]): void {
  for (const { shape, points, label } of marks) {
    const spots = points.map(({ x, y }): Spot => [x, y]);
    const [first, last] = [spots[0], spots.at(-1)];
    if (!first || !last) continue;
    const radius = Math.hypot(last[0] - first[0], last[1] - first[1]);
    if (shape === 'line') brush.stroke(new Path2D(`M${spots.join('L')}`), MARK_COLOUR, 2, [5, 5]);
    else if (shape === 'circle') brush.ring(first, radius / brush.pixel, MARK_COLOUR, 1.5);
    else for (const spot of spots) brush.ring(spot, 5, MARK_COLOUR, 2.5);
    if (label) brush.label(shape === 'line' ? last : first, label, MARK_COLOUR, brush.size * 0.8);
  }
}

function drawNumber(brush: Brush, actor: Actor, [x, y]: Spot): void {
  // A body's is below it, where the killer does not cover it.
  const down = actor.isDead ? 0.38 : -0.38;
  const radius = Math.max(6, brush.size * 0.2);
  const spot: Spot = [x - brush.size * 0.4 * brush.pixel, y + brush.size * down * brush.pixel];
  disc(brush.pen, spot, (radius + 1.5) * brush.pixel, INK);
  disc(brush.pen, spot, radius * brush.pixel, colourOf(actor.seat));
  brush.text(spot, String(actor.seat), INK, radius * 1.3, 0.5);
}

function drawBody(brush: Brush, actor: Actor, at: Spot): void {
  brush.at(at, (pen) => {
    pen.scale(brush.size / 110, -brush.size / 110);
    pen.fillStyle = `${DANGER}80`;
    pen.fill(new Path2D('M-62 0C-70-40-30-34-18-52C10-70 24-40 52-38C80-20 54 4 60 26C44 56 14 36-8 50C-46 56-40 22-62 0Z'));
    drawCreature(pen, actor.role, '#a9b7c2', true);
  });
  drawNumber(brush, actor, at);
}

function drawTrail(brush: Brush, { reel, tick }: Scene, actor: Actor): void {
  const walked = reel.track('at', actor.seat).between(tick - TRAIL_SECS * reel.ticksPerSec, tick);
  for (const [index, spot] of walked.entries()) {
    const share = (index + 1) / walked.length;
    brush.pen.globalAlpha = share * 0.55;
    if (spot && index % 2 === 0) disc(brush.pen, spot, brush.size * 0.07 * share * brush.pixel, colourOf(actor.seat));
  }
  brush.pen.globalAlpha = 1;
}

function drawFlashes(brush: Brush, scene: Scene): void {
  for (const { type, tick, x, y } of lately(scene, FLASH_SECS)) {
    if (type !== 'kill' || x === undefined || y === undefined) continue;
    const age = (scene.tick - tick) / scene.reel.ticksPerSec / FLASH_SECS;
    brush.ring([x, y], brush.size * (0.8 + age * 1.6), `rgb(255 84 112 / ${1 - age})`, 4);
  }
  const words = lately(scene, BUBBLE_SECS).filter(({ type }) => type === 'aside' || type === 'wandering_speech');
  for (const [seat, { type, text }] of new Map(words.map((it) => [it.speaker_seat ?? it.seat ?? 0, it]))) {
    const at = scene.actors[seat - 1]?.at;
    if (at && text) brush.label(at, text, type === 'aside' ? '#d9ccff' : '#fff', -brush.size * 0.62 - 12);
  }
}
