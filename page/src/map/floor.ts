// What never moves: the hull, the rooms, their walls and their task sites.

import type { Room } from '../entries.ts';
import { language, term } from '../words.ts';
import type { Brush } from './brush.ts';
import { disc } from './creatures.ts';
import { type Wall, boundsOf, outline, wallsOf } from './geometry.ts';

const ROOM_HUES = [205, 180, 240, 150, 285, 212, 325, 195, 168, 258, 222];
const SITE_COLOURS = { task: '#8fd8ff', sabotage: '#ff8095', emergency: '#ffc857' };
const TILES_ACROSS = 44;

export class Floor {
  readonly walls: Wall[];
  readonly bounds;
  /** How far the hull stands from the rooms. */
  readonly margin: number;
  readonly path = new Path2D();
  private readonly wallPath: Path2D;

  constructor(private readonly rooms: Room[]) {
    this.walls = wallsOf(rooms);
    this.bounds = boundsOf(rooms.flatMap((room) => room.polygon));
    this.margin = Math.min(this.bounds.width, this.bounds.height) * 0.05;
    this.wallPath = new Path2D(this.walls.map(([from, to]) => `M${from}L${to}`).join(''));
    for (const room of rooms) this.path.addPath(outline(room.polygon));
  }

  drawRooms(brush: Brush): void {
    const { pen } = brush;
    this.drawHull(brush);
    for (const [index, room] of this.rooms.entries()) {
      const hue = ROOM_HUES[index % ROOM_HUES.length];
      pen.fillStyle = room.id === 'hallway' ? '#1d3a52' : `hsl(${hue} 42% 26%)`;
      pen.fill(outline(room.polygon));
    }
    const { left, top, width, height } = this.bounds;
    const tile = Math.max(width, height) / TILES_ACROSS;
    const lines = Array.from({ length: TILES_ACROSS }, (_, index) => index * tile);
    pen.save();
    pen.clip(this.path);
    const grid = lines.map((at) => `M${left + at} ${top}v${height}M${left} ${top + at}h${width}`);
    brush.stroke(new Path2D(grid.join('')), '#ffffff0b', 1);
    brush.stroke(this.wallPath, '#04101c40', brush.size * 0.28);
    pen.restore();
    for (const site of this.rooms.flatMap((room) => room.tasks)) {
      const colour = SITE_COLOURS[site.kind];
      disc(pen, site.at, brush.size * 0.06 * brush.pixel, `${colour}99`);
      brush.ring(site.at, brush.size * 0.14, `${colour}44`, 1.2);
    }
  }

  drawWalls(brush: Brush): void {
    brush.stroke(this.wallPath, '#7fb8d9', Math.max(1.2, brush.size * 0.05));
    for (const room of this.rooms.filter((it) => it.id !== 'hallway')) {
      const { centre, width } = boundsOf(room.polygon);
      const pixels = Math.min(language.isChinese ? 16 : 13, width / brush.pixel / (language.isChinese ? 6 : 8));
      brush.text(centre, term(room.id).toUpperCase(), '#d8efff73', pixels);
    }
  }

  private drawHull(brush: Brush): void {
    const { pen } = brush;
    const [{ left, top, width, height }, margin] = [this.bounds, this.margin];
    const hull = new Path2D();
    hull.roundRect(left - margin, top - margin, width + 2 * margin, height + 2 * margin, margin * 2.8);
    pen.fillStyle = '#0a1c2de6';
    pen.fill(hull);
    brush.stroke(hull, '#1b4463', margin / brush.pixel / 3.2);
    brush.stroke(hull, '#5d93b5', margin / brush.pixel / 11, [0, margin / brush.pixel]);
  }
}
