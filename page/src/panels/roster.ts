// The players, which are also the switch between views.

import { Slot, make, press } from '../dom.ts';
import { WORLD } from '../entries.ts';
import { factionOf, portrait } from '../looks.ts';
import type { Playback } from '../playback.ts';
import type { Actor } from '../scene.ts';
import { say, term } from '../words.ts';
import type { Panel } from './panel.ts';

export function roster(playback: Playback): Panel {
  const buttons = [WORLD, ...playback.reel.seats].map((view) => {
    const onclick = () => playback.show(view);
    return new Slot(make('button', { className: 'player', onclick, disabled: !playback.canShow(view) }));
  });
  const all = [make('span', 'portrait eye'), make('span', 'name', say('everything'))];
  buttons[WORLD]!.show([], () => [...all, make('small', {}, say(playback.canShow(WORLD) ? 'allRoles' : 'locked'))]);
  return {
    node: make('nav', 'roster', ...buttons.map((button) => button.node)),
    show({ actors, view, reel }) {
      for (const [index, button] of buttons.entries()) press(button.node, index === view);
      for (const actor of actors) {
        const button = buttons[actor.seat]!;
        button.node.classList.toggle('dead', actor.isDead);
        button.node.classList.toggle('own', actor.seat === reel.own);
        button.show([actor.role], () => card(actor));
      }
    },
  };
}

export function card(actor: Actor): HTMLElement[] {
  return [
    portrait(actor),
    make('bdi', { className: 'name', title: actor.name }, actor.name),
    make('small', factionOf(actor.role), actor.role ? term(actor.role) : say('unknownRole')),
  ];
}
