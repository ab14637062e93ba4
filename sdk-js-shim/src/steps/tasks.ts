import type { BehaviorDecision } from '../decision.ts';
import { distance, type Point } from '../geometry.ts';
import type { ReadApi } from '../read-api.ts';
import type { Task } from '../state.ts';
import { refusal } from '../underway.ts';
import { attempt, busy, choose, msAfter, notNow, orWake, type Input, type Step } from './step.ts';
import { wait, walk } from './walk.ts';

/** How long a task takes by the default rules, for a game that does not tell its `task_secs`. */
const DEFAULT_TASK_SECS = 6;
/** How many of the nearest sites a pretender chooses among. */
const PRETEND_CHOICES = 5;
const TASK_NEWS = ['tasks_changed', 'emergency_started', 'emergency_resolved'];
const FINISHES = ['task_completed', 'task_sabotaged', 'emergency_resolved'] as const;

const isOpen = (task: Task) => task.status !== 'completed';

/**
 * Walks into range of one of the player's tasks, or of the emergency, and does it. Fails with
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

/**
 * Pretends to do one task after another, without end. To an onlooker it is `doTasks`. Fails with
 * `no_tasks` on a map that has none.
 */
export function fakeTasks(): Step {
  let current = fakeTask();
  return (input, api) => {
    const decision = current(input, api);
    if (decision.status === undefined) return decision;
    current = fakeTask();
    // A lobster sets off in the frame that ends its task, and a tick's delay would show.
    return decision.status === 'completed' ? current(input, api) : decision;
  };
}

/** Stops where a lobster would start the task at this site, and stands for as long as a task takes. */
export function pretendAt(site: Point): Step {
  let pause: Step | undefined;
  return (input, api) => {
    if (!isInRange(input, api, site)) {
      pause = undefined;
      return approach(input, api, site);
    }
    pause ??= wait(api.rule('task_secs') ?? DEFAULT_TASK_SECS);
    return pause(input, api);
  };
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
    : state.you.doing_task && isInRange(input, api, site);
  return orWake(atIt ? busy(input) : begin(input, api, name, site), { events: TASK_NEWS });
}

function begin(input: Input, api: ReadApi, name: string, site: Point): BehaviorDecision {
  if (!isInRange(input, api, site)) return approach(input, api, site);
  if (input.state.you.doing_task) return { actions: [{ type: 'stop' }] };
  // A remote server may have the player a step behind the frame, and still out of range.
  if (refusal(input, 'task') === 'not_at_task_location') return { actions: [{ type: 'move', x: site.x, y: site.y }] };
  return attempt(input, { type: 'task', name });
}

function isInRange(input: Input, api: ReadApi, site: Point): boolean {
  return distance(input.state.you, site) <= api.rule('task_range');
}

/** Walks towards a site, and wakes no later than the tick that brings it into range. */
function approach(input: Input, api: ReadApi, site: Point): BehaviorDecision {
  const walking = walk(input, site);
  // The range is less than what a walk counts as being there.
  if (walking.status === 'completed') return attempt(input, { type: 'move', x: site.x, y: site.y });
  const soonestSecs = (distance(input.state.you, site) - api.rule('task_range')) / api.rule('speed');
  return orWake(walking, { until_ms: msAfter(input, soonestSecs) });
}
