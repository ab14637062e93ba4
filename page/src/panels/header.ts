import { Slot, make } from '../dom.ts';
import { portraitUrl } from '../looks.ts';
import type { Playback } from '../playback.ts';
import { say } from '../words.ts';
import type { Panel } from './panel.ts';

export function header(playback: Playback, switchLanguage: () => void): Panel {
  const [mode, tasks] = [new Slot(make('span')), new Slot(make('div', 'tasks'))];
  const node = make(
    'header',
    {},
    make('h1', {}, make('img', { src: portraitUrl(1), alt: '' }), say('title')),
    mode.node,
    tasks.node,
    make('button', { className: 'pill', onclick: switchLanguage }, say('otherLanguage')),
  );
  return {
    node,
    show({ reel, view, tick }) {
      const kind = playback.interruption ?? (playback.isLive ? 'live' : 'replay');
      mode.show([kind], () => [make('span', `mode ${kind}`, say(kind))]);
      const { completed, goal } = reel.track('progress', view).at(tick) ?? { completed: 0, goal: 0 };
      tasks.show([completed, goal], () => [
        make('span', {}, say('tasks')),
        make('progress', { max: goal || 1, value: completed, ariaLabel: say('tasks') }),
        make('b', {}, `${Math.min(completed, goal)} / ${goal}`),
      ]);
    },
  };
}
