// The players, drawn in a box from -50 to 50 and facing right. No font or image is needed.

import type { Spot } from '../entries.ts';

export type Pen = CanvasRenderingContext2D;

const OUTLINE = '#07131f';

/** A path, and its colour where that is not the seat's. With a width, it is a limb: a thick line. */
type Part = [path: string, options?: { width?: number; colour?: string }];

interface Creature {
  parts: Part[];
  creases: string;
  eyes: Spot[];
}

const SHRIMP: Creature = {
  parts: [
    ['M24-28Q30-46 8-45M30-22Q48-34 42-44', { width: 2.5 }],
    ['M10 2l4 11M0 2l1 10M20 0l7 9', { width: 3.5 }],
    ['M2 32Q12 17 26 19Q24 28 19 32Q25 37 25 45Q10 46 2 32Z'],
    ['M41-10C30-36-10-42-29-20C-48 4-34 41 7 38L8 26C-12 25-18 8-4 3C10 6 30 5 41-10Z'],
  ],
  creases: 'M-7-30Q-1-14-4 1M-28-18Q-16-10-10 6M-35 8Q-22 6-12 14M-21 31Q-15 24-7 22',
  eyes: [[16, -16]],
};

const CRAB: Creature = {
  parts: [
    ['M-24 14l-17 4l-3 10M-20 22l-12 8v9M24 14l17 4l3 10M20 22l12 8v9', { width: 4.5 }],
    ['M-24 2l-11-12M24 2l11-12M-10-6v-10M10-6v-10', { width: 5 }],
    ['M-35-9C-52-14-50-34-41-40L-36-26L-27-38C-19-28-22-13-35-9ZM35-9C52-14 50-34 41-40L36-26L27-38C19-28 22-13 35-9Z'],
    ['M-31 10C-31-16 31-16 31 10C31 36-31 36-31 10Z'],
  ],
  creases: 'M-10 12Q2 21 12 9',
  eyes: [[-10, -17], [10, -17]],
};

const FISH: Creature = {
  parts: [
    ['M-16 0Q-30-28-48-28Q-38-10-38 0Q-38 10-48 28Q-30 28-16 0Z'],
    ['M20-20Q8-42-18-39Q-8-28-10-14ZM14 20Q6 38-12 37Q-5 27-8 14Z'],
    ['M45 2C34-32-10-30-23 0C-10 30 34 32 45 2Z'],
  ],
  creases: 'M6-20Q-1 0 6 20M-7-14Q-12 0-7 14M33 11Q38 11 41 8',
  eyes: [[24, -5]],
};

const OCTOPUS: Creature = {
  parts: [
    ['M-20 6Q-28 26-42 16M-9 10Q-10 40-27 37M9 10Q10 40 27 37M20 6Q28 26 42 16M0 12V38', { width: 9 }],
    ['M-30-10C-30-52 30-52 30-10C30 10 16 17 0 17C-16 17-30 10-30-10Z'],
  ],
  creases: 'M-5 6Q0 10 5 6',
  eyes: [[-12, -9], [12, -9]],
};

const BLADE: Part = ['M33 14L46-24', { width: 5, colour: '#f1f6fa' }];
const HILT: Part = ['M26 9l15 6M33 13l-3 10', { width: 4, colour: '#d89b3c' }];

const armed = (...arms: Part[]): Creature => ({ ...SHRIMP, parts: [...SHRIMP.parts, ...arms] });

const CREATURES = new Map<string | undefined, Creature>([
  ['crab_generic', CRAB],
  ['neutral_paradise_fish', FISH],
  ['neutral_octopus', OCTOPUS],
  ['shrimp_warrior', armed(BLADE, HILT)],
  ['shrimp_pistol', armed(['M16 1H48V11H31L28 23H18L20 11H16Z', { colour: '#aebfcc' }])],
]);

/** One whose role is not known passes for a shrimp, as every crab hopes to. */
export function drawCreature(pen: Pen, role: string | undefined, colour: string, isDead: boolean): void {
  const { parts, creases, eyes } = CREATURES.get(role) ?? SHRIMP;
  const stroke = (path: string, style: string, width: number) => {
    [pen.strokeStyle, pen.lineWidth] = [style, width];
    pen.stroke(new Path2D(path));
  };
  pen.lineCap = pen.lineJoin = 'round';
  for (const [path, { width = 0, colour: own = colour } = {}] of parts) {
    stroke(path, OUTLINE, width + 6);
    pen.fillStyle = own;
    if (width) stroke(path, own, width);
    else pen.fill(new Path2D(path));
  }
  stroke(creases, '#07131f66', 3);
  for (const [x, y] of eyes) {
    if (isDead) {
      stroke(`M${x - 6} ${y - 6}l12 12m0-12l-12 12`, OUTLINE, 4);
      continue;
    }
    disc(pen, [x, y], 9.5, OUTLINE);
    disc(pen, [x, y], 8, '#fff');
    disc(pen, [x + 2, y + 0.5], 4.2, OUTLINE);
  }
}

export function disc(pen: Pen, [x, y]: Spot, radius: number, style: string | CanvasGradient): void {
  pen.beginPath();
  pen.arc(x, y, radius, 0, 2 * Math.PI);
  pen.fillStyle = style;
  pen.fill();
}
