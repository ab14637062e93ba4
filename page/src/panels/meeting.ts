import { type Child, Slot, make } from '../dom.ts';
import type { Topics } from '../entries.ts';
import { badge, portrait } from '../looks.ts';
import type { Playback } from '../playback.ts';
import type { Happening } from '../reel.ts';
import type { Scene } from '../scene.ts';
import { phrase, say } from '../words.ts';
import type { Panel } from './panel.ts';
import { sentence, speech, tally } from './telling.ts';

export function meeting(playback: Playback): Panel {
  const [heading, status] = [new Slot(make('div', 'heading')), new Slot(make('div', 'status'))];
  const [table, speeches] = [new Slot(make('div', 'table')), new Slot(make('div', 'speeches scrolls'))];
  const node = make('section', 'meeting card', heading.node, table.node, speeches.node, status.node);
  return {
    node,
    show(scene) {
      const events = scene.meeting ?? [];
      const [start, end] = [events[0], events.find((it) => it.type === 'meeting_ended')];
      node.hidden = !start || (scene.ending !== undefined && !playback.isResultClosed);
      if (!start || node.hidden) return;
      const floor = end ? undefined : floorOf(scene);
      const shown = [scene.view, start.tick, events.length];
      heading.show([start.tick], () => [make('h2', {}, say('meeting')), make('span', {}, ...sentence(start))]);
      table.show([shown, floor?.speaker], () => chairs(scene, events, floor?.speaker));
      status.show([shown, floor], () => {
        if (end) return [make('h2', {}, ...sentence(end)), tally(end, scene.told)];
        const doing = floor?.speaker ? phrase('speaking', badge(floor.speaker)) : phrase('voting');
        return [make('span', {}, ...doing, floor?.secs != null && ` · ${say('seconds', floor.secs)}`)];
      });
      const spoken = events.filter((it) => it.type === 'meeting_speech' || it.type === 'aside');
      speeches.showLatest(shown, () => spoken.map((it) => speech(it, scene)));
    },
  };
}

function floorOf({ reel, tick, told, isHalfTold }: Scene): Topics['meeting'] | undefined {
  const latest = told.findLast((it) => it.type !== 'aside');
  const speaker = latest?.speaker_seat ?? latest?.reporter_seat;
  return isHalfTold && speaker ? { sub_phase: 'speech', speaker, secs: null } : reel.track('meeting').at(tick);
}

function chairs({ actors }: Scene, events: Happening[], speaker?: number | null): Child[] {
  return actors.map((actor) => {
    const hasVoted = events.some((it) => it.type === 'vote_cast' && it.voter_seat === actor.seat);
    const states = [actor.isDead && 'dead', actor.seat === speaker && 'speaking', hasVoted && 'voted'];
    const className = ['chair', ...states.filter(Boolean)].join(' ');
    return make('span', { className, title: hasVoted ? say('voted') : actor.name }, portrait(actor));
  });
}
