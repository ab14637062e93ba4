// What one seat's modules are doing, and have done.

import { type Child, Slot, make, press } from '../dom.ts';
import { type Job, NOTE_KINDS, type Note, type Topics } from '../entries.ts';
import type { Playback } from '../playback.ts';
import { say, term } from '../words.ts';
import { fuel } from './fuel.ts';
import type { Panel } from './panel.ts';
import { timeButton } from './story.ts';

/** A reflex often begins and ends within one tick, and is shown for this long all the same. */
const BRIEF_JOB_SECS = 1;
const MAX_NOTES = 60;
const MAX_DETAIL_CHARS = 2000;
const MAX_UNFOLDED_CHARS = 400;

export function inspector(playback: Playback): Panel {
  const { reel } = playback;
  const { names, everything } = reel.setup;
  const options = reel.seats.map((it) => make('option', { value: String(it) }, `${say('seat', it)} · ${names[it - 1]}`));
  const chooser = make('select', { className: 'pill', ariaLabel: say('modules'), disabled: !everything }, ...options);
  chooser.addEventListener('change', () => {
    playback.inspected = Number(chooser.value);
    if (playback.view) playback.show(playback.inspected);
  });
  const [stack, marks] = [new Slot(make('div', 'stack')), new Slot(make('div', 'marks'))];
  const [chart, history] = [fuel(playback), notes(playback)];
  const body = make('div', 'findings', stack.node, marks.node, chart.node, history.node);
  const hint = make('p', 'hint', say('noModules'));
  return {
    node: make('div', 'inspector scrolls', chooser, hint, body),
    show(scene) {
      const seat = playback.inspected;
      if (chooser.value !== String(seat)) chooser.value = String(seat);
      hint.hidden = reel.track('stack', seat).values.length > 0;
      body.hidden = !hint.hidden;
      const status = reel.track('stack', seat).at(scene.tick);
      const recent = reel.track('note', seat).between(scene.tick - BRIEF_JOB_SECS * reel.ticksPerSec, scene.tick);
      const begun = recent.filter((note) => note.title === 'behavior_started' && note.kind === 'control').map(jobOf);
      stack.show([status, begun], () => (status ? layers(status, begun) : []));
      const labels = (reel.track('marks', seat).at(scene.tick) ?? []).map((mark) => mark.label || mark.shape);
      marks.node.hidden = labels.length === 0;
      marks.show(labels, () => [make('h3', {}, say('marks')), ...labels.map((it) => make('bdi', {}, it))]);
      chart.show(scene);
      history.show(scene);
    },
  };
}

function jobOf({ module, detail }: Note): Job {
  const { layer, trigger } = detail as Job;
  return { layer, trigger, behavior: module ?? '', inputs: {}, remaining_secs: null };
}

function layers({ in_control, why_none, layers }: Topics['stack'], begun: Job[]): Child[] {
  const row = (layer: string) => {
    const running = layers.find((job) => job.layer === layer);
    const job = running ?? begun.findLast((job) => job.layer === layer);
    const state = layer === in_control ? 'inControl' : running ? 'suspended' : 'justEnded';
    const facts = job && [
      job.trigger && say('firedBy', job.trigger),
      job.remaining_secs !== null && say('timeLeft', job.remaining_secs),
      describe(job.inputs),
    ];
    return make(
      'div',
      `layer ${job ? state : 'empty'}`,
      make('b', {}, term(`layer_${layer}`)),
      make('code', {}, job?.behavior ?? '–'),
      job && make('em', {}, say(state)),
      facts?.some(Boolean) && make('small', {}, facts.filter(Boolean).join(' · ')),
    );
  };
  const shown = new Set(['reflex', 'short', 'long', ...layers.map((job) => job.layer)]);
  const why = in_control === 'meeting' ? 'meeting_layer' : (in_control ?? why_none);
  return [...[...shown].map(row), make('p', 'why', term(`why_${why}`))];
}

function notes(playback: Playback): Panel {
  let only: Note['kind'] | undefined;
  const list = new Slot(make('ol', 'notes'));
  const filters = NOTE_KINDS.map((kind) => {
    const onclick = () => (only = only === kind ? undefined : kind);
    return { kind, slot: new Slot(make('button', { className: `filter ${kind}`, onclick })) };
  });
  return {
    node: make('div', {}, make('div', 'filters', ...filters.map(({ slot }) => slot.node)), list.node),
    show({ reel, tick }) {
      const track = reel.track('note', playback.inspected);
      const count = track.countAt(tick);
      list.show([playback.inspected, count, only], () => {
        const past = track.values.slice(0, count);
        for (const { kind, slot } of filters) {
          const many = past.reduce((sum, note) => sum + Number(note.kind === kind), 0);
          press(slot.node, kind === only);
          slot.node.classList.toggle('none', many === 0);
          slot.show([many], () => [term(`note_${kind}`), make('b', {}, String(many))]);
        }
        const wanted = [...past.keys()].filter((index) => !only || past[index]!.kind === only);
        return wanted.slice(-MAX_NOTES).toReversed().map((index) => {
          const { kind, module, title, detail } = past[index]!;
          const head = make('div', {}, make('b', {}, title), make('small', {}, module));
          const text = make('div', {}, head, kind === 'model' ? message(String(detail)) : make('code', {}, describe(detail)));
          return make('li', kind, timeButton(playback, track.ticks[index]!), text);
        });
      });
    },
  };
}

/** A prompt or a reply, whole. A long one is folded under its last line, which is what a prompt asks for. */
function message(text: string): Child {
  const whole = make('code', {}, text);
  if (text.length <= MAX_UNFOLDED_CHARS) return whole;
  return make('details', {}, make('summary', {}, text.slice(text.lastIndexOf('\n') + 1).slice(0, MAX_UNFOLDED_CHARS)), whole);
}

/** An object's fields as `key=value`, less those that say nothing. */
function describe(detail: unknown): string {
  const pairs = (object: object) =>
    Object.entries(object)
      .filter(([, value]) => value !== null && value !== false)
      .map(([key, value]) => `${key}=${typeof value === 'string' ? value : JSON.stringify(value)}`);
  const text = typeof detail === 'object' ? pairs(detail ?? {}).join('  ') : String(detail);
  return text.length > MAX_DETAIL_CHARS ? `${text.slice(0, MAX_DETAIL_CHARS)}…` : text;
}
