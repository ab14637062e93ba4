// Fits the map to its canvas, and paints a scene on it.

import { make } from '../dom.ts';
import { type Room, WORLD } from '../entries.ts';
import { colourOf } from '../looks.ts';
import type { Playback } from '../playback.ts';
import type { Scene } from '../scene.ts';
import { language, say } from '../words.ts';
import { drawActors, drawGoals, drawMarks } from './actors.ts';
import { Brush } from './brush.ts';
import { Floor } from './floor.ts';
import { sightFrom } from './geometry.ts';

/** When zoomed, the canvas's shorter side holds this many radii of sight. */
const ZOOMED_RADII = 2.6;

export class Painter {
  readonly canvas = make('canvas', { role: 'img', ariaLabel: say('map') });
  private readonly floor: Floor;
  /** The rooms, which are painted again only when the camera moves. */
  private readonly backdrop = make('canvas');
  private backdropKey = '';

  constructor(rooms: Room[]) {
    this.floor = new Floor(rooms);
  }

  paint(scene: Scene, playback: Playback): void {
    const { canvas, backdrop, floor } = this;
    if (!canvas.clientWidth || !canvas.clientHeight) return;
    const camera = this.camera(scene, playback);
    const key = JSON.stringify([camera, language.isChinese]);
    if (key !== this.backdropKey) floor.drawRooms(prepare(backdrop, camera));
    this.backdropKey = key;

    const brush = prepare(canvas, camera, backdrop);
    this.light(brush, scene);
    floor.drawWalls(brush);
    drawGoals(brush, scene);
    drawActors(brush, scene);
    const showsMarks = playback.tab === 'modules' || scene.view === playback.inspected;
    drawMarks(brush, (showsMarks && scene.reel.track('marks', playback.inspected).at(scene.tick)) || []);
  }

  private camera({ reel, actors }: Scene, { isZoomed, inspected }: Playback): Camera {
    const [{ clientWidth: width, clientHeight: height }, { bounds, margin }] = [this.canvas, this.floor];
    const fit = Math.min(width / (bounds.width + 2.8 * margin), height / (bounds.height + 2.8 * margin));
    const target = isZoomed ? (actors[inspected - 1]?.at ?? actors[inspected - 1]?.body) : undefined;
    const close = Math.min(width, height) / (ZOOMED_RADII * reel.setup.ranges.vision_radius);
    const scale = target ? Math.max(fit, close) : fit;
    const [x, y] = target ?? bounds.centre;
    const size = Math.min(68, Math.max(24, (Math.max(bounds.width, bounds.height) * scale) / 20));
    return { width, height, scale, x, y, size, density: devicePixelRatio };
  }

  private light(brush: Brush, { reel, view, actors }: Scene): void {
    const { pen } = brush;
    const radius = reel.setup.ranges.vision_radius;
    const seers = actors.filter(({ seat, at }) => at && (view === WORLD || view === seat));
    if (view !== WORLD) {
      pen.fillStyle = '#06121f8c';
      pen.fill(this.floor.path);
    }
    for (const { at, seat } of seers) {
      const [sight, glow] = [sightFrom(at!, radius, this.floor.walls), pen.createRadialGradient(...at!, 0, ...at!, radius)];
      const colours = view === WORLD ? [`${colourOf(seat)}40`, `${colourOf(seat)}0d`] : ['#bfe6ff80', '#7cc4f040'];
      for (const [offset, colour] of colours.entries()) glow.addColorStop(offset, colour);
      pen.fillStyle = glow;
      pen.fill(sight);
    }
  }
}

type Camera = Record<'width' | 'height' | 'scale' | 'x' | 'y' | 'size' | 'density', number>;

/** Setting a canvas's size also clears it. */
function prepare(canvas: HTMLCanvasElement, camera: Camera, backdrop?: HTMLCanvasElement): Brush {
  const { width, height, scale, x, y, size, density } = camera;
  [canvas.width, canvas.height] = [Math.round(width * density), Math.round(height * density)];
  const pen = canvas.getContext('2d')!;
  if (backdrop) pen.drawImage(backdrop, 0, 0);
  pen.translate(canvas.width / 2, canvas.height / 2);
  pen.scale(scale * density, scale * density);
  pen.translate(-x, -y);
  return new Brush(pen, 1 / scale, size);
}
