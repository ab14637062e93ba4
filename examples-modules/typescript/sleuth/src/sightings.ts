// What the player's own eyes and ears say of a death.

import { distance, type BehaviorReadApi, type Seat } from 'ccl-sdk/behavior-plugin';

import type { Glimpse, Meeting } from './memory.ts';

/** Whoever was this near the scene, in seconds on foot, at about the time of death is a suspect. */
const NEAR_SECS = 3;
const NEAR_ODDS = 4;
/** A sighting can mislead, so an alibi never clears a seat wholly. */
const MIN_ODDS = 0.03;
const MAX_MOMENTS = 10;

export function seenKiller({ round, victim }: Meeting): Seat | undefined {
  return round.kills.find((kill) => kill.victim === victim)?.killer;
}

/** How much likelier the player's sightings make it that this seat killed the victim. 1 says nothing. */
export function oddsBySight(seat: Seat, meeting: Meeting, api: BehaviorReadApi): number {
  const track = meeting.round.tracks.get(seat) ?? [];
  const [speed, reach] = [api.rule('speed'), api.rule('kill_range')];
  const walkSecs = (from: Glimpse) => ((api.walkingDistance(from, meeting.scene) ?? 0) - reach) / speed;
  const oddsAt = (secs: number) => {
    const around = [track.findLast((it) => it.secs <= secs), track.find((it) => it.secs > secs)];
    const seen = around.flatMap((it) => (it ? [{ walk: walkSecs(it), gap: Math.abs(it.secs - secs) }] : []));
    if (seen.some(({ walk, gap }) => walk > gap)) return 0;
    return seen.some(({ walk, gap }) => walk <= NEAR_SECS && gap <= 2 * NEAR_SECS) ? NEAR_ODDS : 1;
  };
  const moments = momentsOfDeath(meeting, api);
  return Math.max(MIN_ODDS, moments.reduce((sum, secs) => sum + oddsAt(secs), 0) / moments.length);
}

/** When the victim can have died. A kill that was heard fixes the moment. */
function momentsOfDeath({ round, victim, scene, secs: reportSecs }: Meeting, api: BehaviorReadApi): number[] {
  const earliest = Math.min(reportSecs, Math.max(round.armedSecs, round.tracks.get(victim)?.at(-1)?.secs ?? 0));
  const heard = round.noises.filter((it) => it.secs >= earliest && distance(it, scene) <= api.rule('audio_radius'));
  if (heard.length > 0) return heard.map(({ secs }) => secs);
  const gapSecs = (reportSecs - earliest) / MAX_MOMENTS;
  return Array.from({ length: MAX_MOMENTS }, (_, index) => earliest + (index + 0.5) * gapSecs);
}
