//! The ways to die, but for exile.

use ccl_game::{EventType, Faction, Role, Seat};

use crate::player::{Activity, Life, Seats};
use crate::{Game, Refusal};

impl Game {
    /// A living player leaves the game, counts as dead, and leaves no body.
    pub fn forfeit(&mut self, seat: Seat) {
        if self.is_alive(seat) && self.world.outcome.is_none() {
            self.add_to_story(self.event(EventType::Forfeit).with("seat", seat));
            self.end_life(seat, Life::Gone);
            self.advance_meeting();
            self.check_for_end();
        }
    }

    pub(crate) fn kill(&mut self, seat: Seat, victim: Seat) -> Result<(), Refusal> {
        let (killer, rules) = (self.player(seat), self.rules.settings());
        Refusal::RoleCannotKill.unless(killer.kills_left() != Some(0))?;
        Refusal::OnCooldown.unless(self.world.tick >= killer.kill_ready_tick)?;
        // One refusal for the far, the hidden and the dead, or trying to kill would reveal who has died.
        Refusal::TargetUnreachableOrTooFar.unless(
            killer.in_sight.has(victim)
                && self.is_alive(victim)
                && killer.at.is_within(rules.kill_range, self.player(victim).at),
        )?;
        let ready_tick = self.tick_in(rules.kill_cooldown_secs);
        let killer = self.player_mut(seat);
        killer.activity = Activity::Idle;
        killer.kill_ready_tick = ready_tick;
        killer.kills += 1;
        self.announce_kill(seat, victim);
        self.die(victim, Life::Body, "killed", Some(seat));
        if self.role(seat) == Role::ShrimpWarrior && self.role(victim).faction() == Faction::Lobster {
            self.add_to_story(self.with_player(
                self.event(EventType::Backfired).with("seat", seat),
                "victim",
                victim,
            ));
            self.die(seat, Life::Body, "backfired", None);
        }
        Ok(())
    }

    fn announce_kill(&mut self, killer: Seat, victim: Seat) {
        let witnesses: Seats =
            self.living().filter(|player| player.in_sight.has(victim)).map(|player| player.seat).collect();
        let hearers =
            self.in_earshot(victim).filter(|&seat| seat != victim && !witnesses.has(seat)).collect();
        let kill = self.with_player(
            self.with_player(self.event(EventType::Kill), "killer", killer),
            "victim",
            victim,
        );
        self.tell(witnesses, self.with_place(kill, victim));
        self.deliver(hearers, &self.event(EventType::Noise));
    }

    pub(crate) fn die(&mut self, seat: Seat, remains: Life, cause: &str, killer: Option<Seat>) {
        self.end_life(seat, remains);
        self.tell_one(
            seat,
            self.with_player(self.event(EventType::YouDied).with("cause", cause), "killer", killer),
        );
    }

    fn end_life(&mut self, seat: Seat, remains: Life) {
        let player = self.player_mut(seat);
        player.life = remains;
        player.activity = Activity::Idle;
        player.alarm_ready = false;
    }
}
