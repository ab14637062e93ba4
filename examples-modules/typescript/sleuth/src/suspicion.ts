// How likely each seat is to be a killer, from the player's sightings and the others' claims.

import type { Bot, Claim, Seat } from 'ccl-sdk/behavior-plugin';

import type { Meeting } from './memory.ts';
import { oddsBySight, seenKiller } from './sightings.ts';

/** Of the nine others at a table of ten, three kill. */
const FIRST_CHANCE = 1 / 3;
/** How much likelier an honest claim makes it that a seat made the reported kill. */
const ODDS = { eyewitness: 8, atScene: 4, suspected: 1.3, alibi: 0.25 };
/** A killer who is caught with a body accuses whoever caught it, so one of two such speakers is the killer. */
const ACCUSER_ODDS = 3;
/** The killer may be among the dead, or someone else than the evidence suggests. */
const UNEXPLAINED_WEIGHT = 0.1;
/** Whoever accuses more seats than this is not believed at all. */
const MAX_ACCUSED = 3;
/** Even a seat that was seen to kill may be the warrior or the pistol, and surely is if its victim was this suspect. */
const EXPOSED_CHANCE = 0.95;
const FAIR_GAME_CHANCE = 0.6;
/** A seat that did not make this kill may be one of the other killers, so it keeps this share of its chance. */
const KEPT_SHARE = 0.7;

export class Suspicion {
  /** As of the last meeting. */
  private chances = new Map<Seat, number>();
  private readonly bot: Bot<unknown>;

  constructor(bot: Bot<unknown>) {
    this.bot = bot;
  }

  of(seat: Seat): number {
    return this.chances.get(seat) ?? FIRST_CHANCE;
  }

  conclude(meeting: Meeting): void {
    this.chances = this.weigh(meeting);
  }

  /** Each other living seat's chance of being a killer, given the meeting so far. */
  weigh(meeting: Meeting): Map<Seat, number> {
    const others = meeting.living.filter((seat) => seat !== this.bot.state.you.seat);
    const weights = others.map((seat) => this.of(seat) * this.oddsOfGuilt(seat, meeting));
    const total = weights.reduce((sum, weight) => sum + weight, UNEXPLAINED_WEIGHT);
    return new Map(
      others.map((seat, index) => {
        if (this.isExposed(seat, meeting)) return [seat, EXPOSED_CHANCE];
        const guilt = weights[index] / total;
        return [seat, guilt + (1 - guilt) * this.of(seat) * KEPT_SHARE];
      }),
    );
  }

  /** Whether the player saw this seat kill, or was accused by it of a kill that it did not make. */
  private isExposed(seat: Seat, meeting: Meeting): boolean {
    const me = this.bot.state.you.seat;
    const isSlander = seenKiller(meeting) !== me && eyewitnessesAgainst(me, meeting).includes(seat);
    const murders = meeting.round.kills.filter(({ victim }) => this.of(victim) < FAIR_GAME_CHANCE);
    return isSlander || murders.some(({ killer }) => killer === seat);
  }

  private oddsOfGuilt(seat: Seat, meeting: Meeting): number {
    const seen = seenKiller(meeting);
    if (seen !== undefined) return seen === seat ? 100 : 0;
    let odds = oddsBySight(seat, meeting, this.bot.api);
    for (const { speaker, claims } of meeting.speeches) {
      if (speaker === seat) {
        if (claims.some((claim) => isEyewitness(claim, meeting))) odds *= ACCUSER_ODDS;
      } else {
        // A claim counts only as far as its speaker is trusted.
        odds *= oddsByClaims(seat, speaker, claims, meeting) ** (1 - this.of(speaker));
      }
    }
    return odds;
  }
}

/** The speakers who say that they saw this seat kill the victim. */
export function eyewitnessesAgainst(seat: Seat, meeting: Meeting): Seat[] {
  const accuses = (claim: Claim) => claim.about === seat && isEyewitness(claim, meeting);
  return meeting.speeches.filter(({ claims }) => claims.some(accuses)).map(({ speaker }) => speaker);
}

/** How hard the table presses a seat, whoever is right. It is about the number of votes that the seat will get. */
export function pressureOn(seat: Seat, meeting: Meeting): number {
  return meeting.speeches.reduce((sum, { speaker, claims }) => {
    const isVote = claims.some(({ kind, about }) => kind === 'votes_for' && about === seat);
    return speaker === seat ? sum : sum + Math.log(oddsByClaims(seat, speaker, claims, meeting)) + Number(isVote);
  }, 0);
}

function isEyewitness({ kind, witnessed, other }: Claim, { victim }: Meeting): boolean {
  return kind === 'killed' && witnessed && (other ?? victim) === victim;
}

/** Only a speech's strongest claim about a seat counts, so that saying a thing five times gains nothing. */
function oddsByClaims(seat: Seat, speaker: Seat, claims: Claim[], meeting: Meeting): number {
  const accused = new Set(claims.filter((it) => oddsByClaim(it.about, speaker, it, meeting) > 1).map((it) => it.about));
  if (accused.size > MAX_ACCUSED) return 1;
  const all = claims.map((claim) => oddsByClaim(seat, speaker, claim, meeting));
  const worst = Math.max(1, ...all);
  return worst > 1 ? worst : Math.min(1, ...all);
}

function oddsByClaim(seat: Seat, speaker: Seat, claim: Claim, meeting: Meeting): number {
  if (claim.kind === 'with') {
    const pair = [claim.about, claim.other];
    if (!pair.includes(seat)) return 1;
    if (pair.includes(meeting.victim)) return ODDS.atScene;
    return pair.includes(speaker) ? ODDS.alibi : 1;
  }
  if (claim.about !== seat) return 1;
  switch (claim.kind) {
    case 'killed':
      return isEyewitness(claim, meeting) ? ODDS.eyewitness : ODDS.suspected;
    case 'near_body':
      return ODDS.atScene;
    case 'in_room':
      return claim.room === meeting.scene.room ? ODDS.atScene : ODDS.alibi;
    case 'innocent':
      return ODDS.alibi;
    case 'suspect':
    case 'lying':
    case 'votes_for':
      return ODDS.suspected;
    default:
      return 1;
  }
}
