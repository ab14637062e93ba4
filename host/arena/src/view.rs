//! What one seat may know of the present.

use ccl_game::{Emergency, Meeting, Name, Phase, Seat, State, SubPhase, Task, TaskProgress, You};

use crate::Game;
use crate::player::{Activity, Life, Player};

impl Game {
    /// Players and bodies are in view only for the living, and only while wandering.
    pub fn view(&self, seat: Seat) -> State {
        let (player, phase) = (self.player(seat), self.phase());
        let can_see = player.is_alive() && phase == Phase::Wandering;
        let seen = |life| match can_see {
            true => self.seen_by(player, life).map(Player::sighting).collect(),
            false => Vec::new(),
        };
        let tasks = player.tasks.iter().map(|task| {
            let site = self.site(task.site);
            Task { name: site.name.clone(), at: site.at, room: site.room.clone(), completed: task.completed }
        });
        State {
            tick: self.world.tick,
            phase,
            you: self.you(player),
            players: seen(Life::Alive),
            bodies: seen(Life::Body),
            tasks: tasks.collect(),
            emergency: self.emergency_view(),
            task_progress: TaskProgress { completed: self.world.tasks_shown, goal: self.task_goal() },
            meeting: self.meeting_view(),
        }
    }

    pub(crate) fn seen_by(&self, viewer: &Player, life: Life) -> impl Iterator<Item = &Player> {
        let in_sight = viewer.in_sight;
        self.world.players.iter().filter(move |other| other.life == life && in_sight.has(other.seat))
    }

    fn you(&self, player: &Player) -> You {
        let end_tick = match &player.activity {
            Activity::Idle => None,
            Activity::Walking(walk) => Some(walk.end_tick),
            Activity::Working { end_tick, .. } => Some(*end_tick),
        };
        You {
            seat: player.seat,
            role: Name::new_static(player.role.id()),
            faction: Name::new_static(player.role.faction().id()),
            alive: player.is_alive(),
            at: player.at,
            room: player.room.clone(),
            moving: player.is_walking(),
            doing_task: player.working_on().is_some(),
            remaining_secs: end_tick.map(|tick| self.secs_until(tick)),
            kill_cooldown_secs: player.role.can_kill().then(|| self.secs_until(player.kill_ready_tick)),
            kills_left: player.kills_left(),
            alarm_ready: player.alarm_ready,
        }
    }

    pub(crate) fn emergency_view(&self) -> Option<Emergency> {
        let emergency = self.world.emergency?;
        let site = self.site(emergency.site);
        let remaining_secs = self.secs_until(emergency.end_tick);
        Some(Emergency { task_name: site.name.clone(), remaining_secs, at: site.at, room: site.room.clone() })
    }

    pub(crate) fn meeting_view(&self) -> Option<Meeting> {
        let meeting = self.world.meeting.as_ref()?;
        let speaker = meeting.speakers.front().copied();
        Some(Meeting {
            sub_phase: if speaker.is_some() { SubPhase::Speech } else { SubPhase::Vote },
            speaker,
            alive: self.living().map(|player| player.seat).collect(),
            remaining_secs: Some(self.secs_until(meeting.end_tick)),
        })
    }
}
