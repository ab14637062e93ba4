// A whole player. `memory` notes what it sees, `lobster`, `killer` and `fish` play the rounds,
// `suspicion` weighs the evidence, and `meeting` speaks and votes.

import { ClawclawBehavior, type Bot } from 'ccl-sdk/behavior-plugin';

import { actAsFish } from './fish.ts';
import { actAsKiller } from './killer.ts';
import { actAsLobster } from './lobster.ts';
import { attendMeeting } from './meeting.ts';
import { Player, type Inputs } from './player.ts';

export default class Sleuth extends ClawclawBehavior<Inputs> {
  async run(bot: Bot<Inputs>) {
    const me = new Player(bot, this.inputs);
    me.memory.startWatching();
    while (bot.state.phase !== 'game_over') {
      if (bot.state.meeting) await attendMeeting(me);
      else if (bot.state.you.faction === 'lobster') await actAsLobster(me);
      else if (bot.state.you.role === 'neutral_paradise_fish') await actAsFish(me);
      else await actAsKiller(me);
    }
  }
}
