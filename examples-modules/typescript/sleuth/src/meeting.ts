// What the player says in a meeting, and how it votes.

import type { Seat } from 'ccl-sdk/behavior-plugin';

import type { Meeting } from './memory.ts';
import { PHRASES } from './phrases.ts';
import type { Player } from './player.ts';
import { oddsBySight, seenKiller } from './sightings.ts';
import { eyewitnessesAgainst, pressureOn } from './suspicion.ts';

/** From these odds a sighting is worth a charge, and up to those an alibi. */
const MIN_CHARGE_ODDS = 2.5;
const MAX_ALIBI_ODDS = 0.3;
/** A split vote exiles nobody, so a lobster leans this far towards the table for each vote that a seat may get. */
const PULL = 0.03;
/** A killer joins a vote from this much pressure. Otherwise it skips, which helps to outvote a charge. */
const MIN_PRESSURE = 1;
/** A seat that was in view this shortly before the report can be blamed for the kill. */
const PRESENT_SECS = 4;

export async function attendMeeting(me: Player): Promise<void> {
  const { bot, memory } = me;
  const { round } = memory;
  const isOn = () => bot.state.meeting !== null && memory.round === round;
  const news = () => bot.event('speech_your_turn', 'vote_phase_start', 'meeting_ended');
  const isMyTurn = () => bot.state.meeting?.current_speaker_seat === bot.state.you.seat;
  const isVote = () => bot.state.meeting?.sub_phase === 'vote';

  while (isOn() && !isMyTurn() && !isVote()) await news();
  if (isOn() && isMyTurn()) {
    await bot.act(memory.meeting ? { type: 'speech', text: speech(me, memory.meeting) } : { type: 'skip' });
  }
  while (isOn() && !isVote()) await news();
  if (isOn()) await bot.act({ type: 'vote', seat: (memory.meeting && ballot(me, memory.meeting)) ?? 'skip' });
  while (isOn()) await news();
}

function speech(me: Player, meeting: Meeting): string {
  const { you } = me.bot.state;
  const account = you.faction === 'lobster' ? truth : you.role === 'neutral_paradise_fish' ? bait : lies;
  return account(me, meeting).join(' ') || PHRASES[me.inputs.language].nothing;
}

function truth(me: Player, meeting: Meeting): string[] {
  const say = PHRASES[me.inputs.language];
  const { seat: own } = me.bot.state.you;
  const [killer, accusers] = [seenKiller(meeting), eyewitnessesAgainst(own, meeting)];
  if (killer === own) return accusers.length > 0 ? [say.ownUp(meeting.victim)] : [];

  const lines = meeting.round.kills.filter((it) => it.killer !== own).map((it) => say.sawKill(it.killer, it.victim));
  lines.push(...accusers.slice(0, 1).map(say.lying));
  const choice = ballot(me, meeting);
  if (killer === undefined) {
    const odds = oddsOfStrangers(me, meeting);
    const near = best(odds, MIN_CHARGE_ODDS);
    if (near !== undefined) lines.push(say.nearBody(near));
    for (const [seat, it] of odds) if (it <= MAX_ALIBI_ODDS && seat !== choice) lines.push(say.clear(seat));
  }
  return choice === undefined ? lines : [...lines, say.vote(choice)];
}

/** A killer blames only those whom it saw near the scene, since nobody can refute that. */
function lies(me: Player, meeting: Meeting): string[] {
  const say = PHRASES[me.inputs.language];
  const { seat: own } = me.bot.state.you;
  const scapegoat = blamedForKill(me, meeting);
  if (scapegoat !== undefined) return [say.sawKill(scapegoat, meeting.victim), say.vote(scapegoat)];

  const teammates = me.memory.team.filter((seat) => seat !== own && meeting.living.includes(seat));
  const lines = teammates.filter((seat) => pressureOn(seat, meeting) < MIN_PRESSURE).map(say.clear);
  const [near, choice] = [best(oddsOfStrangers(me, meeting), MIN_CHARGE_ODDS), ballot(me, meeting)];
  if (near !== undefined) lines.push(say.nearBody(near));
  return choice === undefined ? lines : [...lines, say.suspect(choice)];
}

/** A rival whom the killer saw kill, its accuser, or whoever found it with the body. */
function blamedForKill(me: Player, meeting: Meeting): Seat | undefined {
  const { seat: own } = me.bot.state.you;
  const [killer, others] = [seenKiller(meeting), strangers(me, meeting)];
  if (killer === undefined || !me.memory.team.includes(killer)) return others.find((seat) => seat === killer);
  const wasPresent = (seat: Seat) => (meeting.round.tracks.get(seat)?.at(-1)?.secs ?? 0) >= meeting.secs - PRESENT_SECS;
  const accuser = eyewitnessesAgainst(own, meeting).find((seat) => others.includes(seat));
  return accuser ?? (meeting.reporter === own ? others.find(wasPresent) : undefined);
}

/** The fish wins by being exiled, so it puts itself at the scene and clears the other suspects. */
function bait(me: Player, meeting: Meeting): string[] {
  const say = PHRASES[me.inputs.language];
  const rivals = strangers(me, meeting).filter((seat) => pressureOn(seat, meeting) >= MIN_PRESSURE);
  return [say.wasThere, ...rivals.map(say.clear)];
}

/** Undefined is a skip. */
function ballot(me: Player, meeting: Meeting): Seat | undefined {
  const { you } = me.bot.state;
  if (you.role === 'neutral_paradise_fish') return you.seat;
  const pressures = new Map(strangers(me, meeting).map((seat) => [seat, pressureOn(seat, meeting)]));
  if (you.faction !== 'lobster') return blamedForKill(me, meeting) ?? best(pressures, MIN_PRESSURE);
  const chances = me.suspicion.weigh(meeting);
  for (const [seat, chance] of chances) chances.set(seat, chance + PULL * Math.min(4, pressures.get(seat) ?? 0));
  return best(chances, me.inputs.vote_chance);
}

function strangers(me: Player, meeting: Meeting): Seat[] {
  return meeting.living.filter((seat) => !me.memory.team.includes(seat));
}

function oddsOfStrangers(me: Player, meeting: Meeting): Map<Seat, number> {
  return new Map(strangers(me, meeting).map((seat) => [seat, oddsBySight(seat, meeting, me.bot.api)]));
}

/** The seat with the highest score, if that is at least `least`. */
function best(scores: Map<Seat, number>, least: number): Seat | undefined {
  const [top] = [...scores].toSorted(([, a], [, b]) => b - a);
  return top && top[1] >= least ? top[0] : undefined;
}
