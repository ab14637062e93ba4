// Small shapes and text. The pen works in map units, and `pixel` is how many make a pixel.

import type { Spot } from '../entries.ts';
import { FONT, INK } from '../looks.ts';
import type { Pen } from './creatures.ts';

const MAX_LABEL_CHARS = 44;

export class Brush {
  constructor(
    readonly pen: Pen,
    readonly pixel: number,
    /** Of a player, in pixels. */
    readonly size: number,
  ) {}

  /** Draws around a spot, in pixels. */
  at([x, y]: Spot, draw: (pen: Pen) => void): void {
    this.pen.save();
    this.pen.translate(x, y);
    this.pen.scale(this.pixel, this.pixel);
    draw(this.pen);
    this.pen.restore();
  }

  stroke(path: Path2D, style: string, pixels: number, dashes: number[] = []): void {
    const { pen, pixel } = this;
    [pen.strokeStyle, pen.lineWidth, pen.lineCap, pen.lineJoin] = [style, pixels * pixel, 'round', 'round'];
    pen.setLineDash(dashes.map((dash) => dash * pixel));
    pen.stroke(path);
    pen.setLineDash([]);
  }

  ring([x, y]: Spot, radiusPixels: number, style: string, pixels: number, from = 0, turns = 1): void {
    const path = new Path2D();
    path.arc(x, y, radiusPixels * this.pixel, from, from + turns * 2 * Math.PI);
    this.stroke(path, style, pixels);
  }

  text(spot: Spot, text: string, style: string, pixels: number, down = 0): void {
    this.at(spot, (pen) => {
      [pen.font, pen.textAlign, pen.textBaseline] = [`700 ${pixels}px ${FONT}`, 'center', 'middle'];
      pen.fillStyle = style;
      pen.fillText(text, 0, down);
    });
  }

  /** Text on a plate of its own, which stays inside the canvas. */
  label(spot: Spot, text: string, plate: string, down: number, style = INK): void {
    const chars = [...text];
    const shown = chars.length > MAX_LABEL_CHARS ? `${chars.slice(0, MAX_LABEL_CHARS - 1).join('')}…` : text;
    const pixels = Math.max(10, Math.min(13, this.size * 0.27));
    this.at(spot, (pen) => {
      [pen.font, pen.textAlign, pen.textBaseline] = [`600 ${pixels}px ${FONT}`, 'left', 'middle'];
      const [width, height] = [pen.measureText(shown).width + pixels * 1.2, pixels * 1.7];
      const { a: scale, e: x } = pen.getTransform();
      const left = Math.max(4 - x / scale, Math.min(-width / 2, (pen.canvas.width - x) / scale - width - 4));
      pen.beginPath();
      pen.roundRect(left, down - height / 2, width, height, height / 2);
      pen.fillStyle = plate;
      pen.fill();
      pen.fillStyle = style;
      pen.fillText(shown, left + pixels * 0.6, down + 0.5);
    });
  }
}
