import type { Scene } from '../scene.ts';

/** A part of the page. It is made once for each game and language, and then shown scene after scene. */
export interface Panel {
  node: HTMLElement;
  show(scene: Scene): void;
}
