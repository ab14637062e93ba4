import type { BehaviorDecision } from '../decision.ts';
import { distance, type Point } from '../geometry.ts';
import type { ReadApi } from '../read-api.ts';
import type { Task } from '../state.ts';
import { sequence } from './combine.ts';
import { attempt, busy, choose, notNow, orWake, type Input, type Step } from './step.ts';
import { wait, walk, walkTo } from './walk.ts';

/** About as long as a real task takes. */
const PRETEND_SECS = 5;
/** How many of the nearest sites a pretender chooses among. */
const PRETEND_CHOICES = 5;
const TASK_NEWS = ['tasks_changed', 'emergency_started', 'emergency_resolved'];
const FINISHES = ['task_completed', 'task_sabotaged', 'emergency_resolved'] as const;

const isOpen = (task: Task) => task.status !== 'completed';

/**
 * Walks to one of the player's tasks, or to the emergency, and does it. Fails with
 * `task_not_assigned_to_you`, or with the reason for a refusal.
 */
export function doTask(name: string): Step {
  return (input, api) => {
    if (FINISHES.some((type) => input.eventsOfType(type).some((event) => event.payload.task_name === name)))
      return { status: 'completed' };
    const { emergency, your_tasks } = input.state;
    const listed = your_tasks.filter((task) => task.name === name);
    const site = emergency?.task_name === name ? emergency : listed.find(isOpen);
    if (site) return work(input, api, name, site);
    return listed.length > 0 ? { status: 'completed' } : notNow('task_not_assigned_to_you', ...TASK_NEWS);
  };
}

/**
 * Does the emergency if there is one, and otherwise the nearest task, without end. Fails with
 * `no_tasks` while there is neither, as for a crab, whose own tasks are for `sabotage`.
 */
export function doTasks(): Step {
  const ownTasks = workOnNearest();
  return (input, api) => {
    if (input.state.you.faction === 'crab') return notNow('no_tasks');
    const { emergency } = input.state;
    return emergency ? work(input, api, emergency.task_name, emergency) : ownTasks(input, api);
  };
}

/** As a crab, does the nearest sabotage task. Completes once the alarm is ready. Fails with `not_a_crab` or `no_tasks`. */
export function sabotage(): Step {
  const ownTasks = workOnNearest();
  return (input, api) => {
    if (input.state.you.faction !== 'crab') return notNow('not_a_crab');
    return api.alarmReady() ? { status: 'completed' } : ownTasks(input, api);
  };
}

/** Triggers the alarm, and completes when the emergency starts. Fails with `emergency_already_active` or `no_sabotage_completed`. */
export function triggerAlarm(): Step {
  let sent = false;
  return (input, api) => {
    if (input.state.emergency) {
      if (!sent) return notNow('emergency_already_active', ...TASK_NEWS);
      sent = false;
      return { status: 'completed' };
    }
    if (!api.alarmReady()) return notNow('no_sabotage_completed', 'task_sabotaged');
    sent = true;
    return orWake(attempt(input, { type: 'trigger_alarm' }), { events: TASK_NEWS });
  };
}

/** Walks to a lobsters' task nearby and stands there as if doing it. Fails with `no_tasks` on a map that has none. */
export function fakeTask(): Step {
  let plan: Step | undefined;
  return (input, api) => {
    if (!plan || input.resumed) {
      const site = siteToFake(api, input.state.you);
      plan = site && pretendAt(site);
    }
    return plan ? plan(input, api) : notNow('no_tasks');
  };
}

/** Walks to a task's site and stands there for about as long as a task takes. */
export function pretendAt(site: Point): Step {
  return sequence(walkTo(site), wait(PRETEND_SECS));
}

function siteToFake(api: ReadApi, here: Point): Point | undefined {
  const sites = api.taskSites().filter((site) => site.kind === 'task' && distance(site, here) > api.rule('task_range'));
  const away = sites.map((site) => Math.floor(distance(here, site)));
  while (sites.length > PRETEND_CHOICES) {
    const farthest = away.lastIndexOf(Math.max(...away));
    for (const list of [sites, away]) list.copyWithin(farthest, -1).pop();
  }
  return choose(api, sites);
}

/** Keeps to its choice while that is open, since routes are costly and the nearest may change on the way. */
function workOnNearest(): Step {
  let chosen: Task | undefined;
  const isChosen = (task: Task) => task.name === chosen?.name && task.x === chosen.x && task.y === chosen.y;
  return (input, api) => {
    const open = input.state.your_tasks.filter(isOpen);
    if (!input.underway || !open.some(isChosen)) {
      const walks = open.map((task) => Math.floor(api.walkingDistance(input.state.you, task) ?? Infinity));
      chosen = open[walks.indexOf(Math.min(...walks))];
    }
    return chosen ? work(input, api, chosen.name, chosen) : notNow('no_tasks', ...TASK_NEWS);
  };
}

/** Runs until the caller sees that the task is done. */
function work(input: Input, api: ReadApi, name: string, site: Point): BehaviorDecision {
  const { underway, state } = input;
  const atIt = underway
    ? underway.type === 'task' && underway.name === name
    : state.you.doing_task && distance(state.you, site) <= api.rule('task_range');
  return orWake(atIt ? busy(input) : begin(input, name, site), { events: TASK_NEWS });
}

function begin(input: Input, name: string, site: Point): BehaviorDecision {
  const walking = walk(input, site);
  if (walking.status !== 'completed') return walking;
  if (input.state.you.doing_task) return { actions: [{ type: 'stop' }] };
  return walking.actions ? { actions: walking.actions } : attempt(input, { type: 'task', name });
}
