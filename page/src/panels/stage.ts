// The map, with what is laid over it.

import { type Child, Slot, make, press } from '../dom.ts';
import { WORLD } from '../entries.ts';
import { badge, factionOf } from '../looks.ts';
import { Painter } from '../map/painter.ts';
import type { Playback } from '../playback.ts';
import type { Happening } from '../reel.ts';
import { type Scene, lately } from '../scene.ts';
import { phrase, say, term } from '../words.ts';
import { meeting } from './meeting.ts';
import type { Panel } from './panel.ts';
import { card } from './roster.ts';
import { sentence } from './telling.ts';

const BANNER_SECS = 4;

export function stage(playback: Playback): Panel {
  const [painter, talk] = [new Painter(playback.reel.setup.map.rooms), meeting(playback)];
  const [banners, ending] = [new Slot(make('div', 'banners')), new Slot(make('section', 'ending card'))];
  const viewpoint = new Slot(make('div', 'viewpoint'));
  const onclick = () => (playback.isZoomed = !playback.isZoomed);
  const zoom = make('button', { className: 'pill zoom', onclick }, say('zoom'));
  const close = make('button', { className: 'pill', onclick: () => (playback.isResultClosed = true) }, say('close'));
  const node = make('div', 'stage', painter.canvas, viewpoint.node, zoom, banners.node, talk.node, ending.node);
  return {
    node,
    show(scene) {
      const { reel, tick, view } = scene;
      painter.paint(scene, playback);
      talk.show(scene);
      press(zoom, playback.isZoomed);
      const isDead = scene.actors[view - 1]?.isDead;
      viewpoint.show([view, isDead], () => (view === WORLD ? [] : phrase(isDead ? 'dead' : 'viewOf', badge(view))));
      if (!scene.ending) playback.isResultClosed = false;
      ending.node.hidden = !scene.ending || playback.isResultClosed;
      ending.show([scene.ending?.tick], () => (scene.ending ? [...winners(scene, scene.ending), close] : []));

      const isClear = !scene.meeting && !scene.ending;
      const alarm = isClear && reel.track('emergency').at(tick);
      const octopusSecs = isClear && octopusSecsLeft(scene);
      const latest = isClear && lately(scene, BANNER_SECS).findLast((it) => ['kill', 'meeting_ended'].includes(it.type));
      const isCut = tick >= reel.last && reel.track('cut').at(tick);
      node.classList.toggle('alarmed', Boolean(alarm));
      banners.show([alarm, octopusSecs, latest, isCut], () => [
        alarm && make('div', 'alarm', `${say('alarm', term(alarm.room))} · ${say('seconds', alarm.secs)}`),
        octopusSecs ? make('div', 'octopus', `${say('octopusTime')} · ${say('seconds', octopusSecs)}`) : null,
        latest && make('div', {}, ...sentence(latest)),
        isCut && make('div', {}, say('cut')),
      ]);
    },
  };
}

function octopusSecsLeft({ told, tick, reel }: Scene): number {
  const start = told.findLast((it) => it.type === 'octopus_time_start');
  return start ? Math.max(0, Math.ceil((start.remaining_secs ?? 0) - (tick - start.tick) / reel.ticksPerSec)) : 0;
}

function winners({ actors }: Scene, { winner, reason }: Happening): Child[] {
  const won = actors.filter(({ role }) => role && (role === winner || factionOf(role) === winner));
  return [
    make('h2', {}, term(`won_${winner}`)),
    make('p', {}, term(reason)),
    make('div', 'winners', ...won.map((actor) => make('div', 'player', ...card(actor)))),
  ];
}
