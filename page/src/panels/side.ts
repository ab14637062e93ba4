import { make, press } from '../dom.ts';
import type { Playback } from '../playback.ts';
import { say } from '../words.ts';
import { inspector } from './inspector.ts';
import type { Panel } from './panel.ts';
import { story } from './story.ts';

export function side(playback: Playback): Panel {
  const tabs = ([['story', story], ['modules', inspector]] as const).map(([name, panel]) => ({
    name,
    panel: panel(playback),
    button: make('button', { onclick: () => (playback.tab = name) }, say(name)),
  }));
  const buttons = make('div', 'tabs', ...tabs.map((tab) => tab.button));
  return {
    node: make('aside', {}, buttons, ...tabs.map((tab) => tab.panel.node)),
    show(scene) {
      for (const { name, panel, button } of tabs) {
        press(button, name === playback.tab);
        panel.node.hidden = name !== playback.tab;
        if (name === playback.tab) panel.show(scene);
      }
    },
  };
}
