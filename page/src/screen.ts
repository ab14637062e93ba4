// Puts the panels on the page, and keeps them showing the present moment.

import { make } from './dom.ts';
import { onKey } from './keys.ts';
import { portraitUrl } from './looks.ts';
import { header } from './panels/header.ts';
import type { Panel } from './panels/panel.ts';
import { roster } from './panels/roster.ts';
import { side } from './panels/side.ts';
import { stage } from './panels/stage.ts';
import { timeline } from './panels/timeline.ts';
import type { Playback } from './playback.ts';
import { sceneAt } from './scene.ts';
import { language, say } from './words.ts';

/** A hidden tab gets no frames, and a replay should not run on meanwhile. */
const MAX_FRAME_SECS = 0.25;

export class Screen {
  playback?: Playback;
  private readonly notice = make('p', { className: 'notice', role: 'status', hidden: true });
  private panels: Panel[] = [];
  private isStale = true;
  private lastFrameMs = 0;

  constructor(private readonly root: HTMLElement) {
    for (const type of ['click', 'input', 'change', 'keydown', 'resize']) addEventListener(type, () => this.refresh());
    addEventListener('keydown', (event) => this.playback && onKey(event, this.playback));
    // After a click, Space must still play and pause.
    addEventListener('click', (event) => event.detail > 0 && (event.target as Element).closest('button')?.blur());
    document.querySelector<HTMLLinkElement>('link[rel=icon]')!.href = portraitUrl(1);
    this.mount(undefined);
    this.frame(0);
  }

  mount(playback: Playback | undefined): void {
    const switchLanguage = () => {
      language.isChinese = !language.isChinese;
      this.mount(playback);
    };
    this.playback = playback;
    this.panels = playback
      ? [header(playback, switchLanguage), stage(playback), timeline(playback), roster(playback), side(playback)]
      : [];
    document.documentElement.lang = language.isChinese ? 'zh-CN' : 'en';
    document.title = say('title');
    this.root.replaceChildren(...this.panels.map((panel) => panel.node), this.notice);
    this.refresh();
  }

  tell(text: string): void {
    if (this.notice.textContent !== text) this.notice.textContent = text;
    this.notice.hidden = !text;
  }

  refresh(): void {
    this.isStale = true;
  }

  private frame(nowMs: number): void {
    requestAnimationFrame((next) => this.frame(next));
    const [{ playback }, secs] = [this, Math.min(MAX_FRAME_SECS, (nowMs - this.lastFrameMs) / 1000)];
    this.lastFrameMs = nowMs;
    if (!playback) return;
    const { tick, isPlaying, withheld } = playback;
    playback.advance(secs);
    const isSame = tick === playback.tick && isPlaying === playback.isPlaying && withheld === playback.withheld;
    if (isSame && !this.isStale) return;
    this.isStale = false;
    const scene = sceneAt(playback);
    for (const panel of this.panels) panel.show(scene);
  }
}
