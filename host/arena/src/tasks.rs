//! Tasks, sabotage and emergencies.

use ccl_game::map::{TaskKind, TaskSite};
use ccl_game::{Event, EventType, Faction, Seat};
use serde::{Deserialize, Serialize};

use crate::player::{Activity, Seats};
use crate::{Accepted, Game, Refusal};

/// `task_goal` in the rules is for a game of this size.
const TASK_GOAL_SEATS: u32 = 10;

/// An index into the map's tasks.
pub(crate) type Site = usize;

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Assignment {
    pub site: Site,
    pub completed: bool,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Emergency {
    pub site: Site,
    pub end_tick: u32,
}

impl Game {
    pub(crate) fn site(&self, site: Site) -> &TaskSite {
        &self.rules.map().tasks()[site]
    }

    pub(crate) fn task_goal(&self) -> u32 {
        (self.rules.settings().task_goal * self.world.players.len() as u32).div_ceil(TASK_GOAL_SEATS)
    }

    pub(crate) fn start_task(&mut self, seat: Seat, name: &str) -> Result<Accepted, Refusal> {
        let (player, rules) = (self.player(seat), self.rules.settings());
        let site = self.rules.map().tasks().iter().position(|site| site.name == name);
        if let Some(busy) = player.working_on() {
            return Err(if site == Some(busy) { Refusal::TaskAlreadyInProgress } else { Refusal::DoingTask });
        }
        let site = site.ok_or(Refusal::TaskNotAssignedToYou)?;
        let TaskSite { kind, at, .. } = *self.site(site);
        let (allowed, secs) = match kind {
            TaskKind::Task => (player.role.faction() == Faction::Lobster, rules.task_secs),
            TaskKind::Emergency => (player.role.faction() != Faction::Crab, rules.repair_secs),
            TaskKind::Sabotage => (true, rules.sabotage_secs),
        };
        Refusal::RoleCannotDoShrimpTasks.unless(allowed)?;
        if self.world.emergency.is_none_or(|emergency| emergency.site != site) {
            let task =
                player.tasks.iter().find(|task| task.site == site).ok_or(Refusal::TaskNotAssignedToYou)?;
            Refusal::TaskAlreadyCompleted.unless(!task.completed)?;
        }
        Refusal::NotAtTaskLocation.unless(player.at.is_within(rules.task_range, at))?;
        let end_tick = self.tick_in(secs);
        self.player_mut(seat).activity = Activity::Working { site, end_tick };
        Ok(Accepted { duration_secs: Some(self.secs_until(end_tick)), distance: None })
    }

    pub(crate) fn finish_tasks(&mut self) {
        for seat in self.seats() {
            if let Activity::Working { site, end_tick } = self.player(seat).activity
                && self.world.tick >= end_tick
            {
                self.finish_task(seat, site);
            }
        }
    }

    fn finish_task(&mut self, seat: Seat, site: Site) {
        let player = self.player_mut(seat);
        player.activity = Activity::Idle;
        player.tasks.iter_mut().filter(|task| task.site == site).for_each(|task| task.completed = true);
        match self.site(site).kind {
            TaskKind::Task => {
                self.world.tasks_done += 1;
                self.tell_one(seat, self.task_event(EventType::TaskCompleted, site));
                self.assign_tasks(seat, Some(site));
            }
            TaskKind::Sabotage => {
                self.player_mut(seat).alarm_ready = true;
                self.tell_one(seat, self.task_event(EventType::TaskSabotaged, site));
            }
            TaskKind::Emergency => {
                self.world.emergency = None;
                for helper in self.world.players.iter_mut().filter(|other| other.working_on() == Some(site)) {
                    helper.activity = Activity::Idle;
                }
                let resolved = self.task_event(EventType::EmergencyResolved, site);
                self.announce_anonymously(seat, resolved);
            }
        }
    }

    pub(crate) fn trigger_alarm(&mut self, seat: Seat) -> Result<(), Refusal> {
        Refusal::NoSabotageCompleted.unless(self.player(seat).alarm_ready)?;
        Refusal::EmergencyAlreadyActive.unless(self.world.emergency.is_none())?;
        let mut sites = self.sites_of(TaskKind::Emergency).collect();
        let site = self.world.rng.draw(&mut sites).expect("a map with sabotage has an emergency");
        let end_tick = self.tick_in(self.rules.settings().emergency_secs);
        self.world.emergency = Some(Emergency { site, end_tick });
        self.player_mut(seat).alarm_ready = false;
        let started = self.located_task_event(EventType::EmergencyStarted, site);
        self.announce_anonymously(seat, started.with("remaining_secs", self.secs_until(end_tick)));
        self.assign_tasks(seat, None);
        Ok(())
    }

    /// Everyone learns that it happened, and only spectators learn who did it.
    fn announce_anonymously(&mut self, seat: Seat, event: Event) {
        self.deliver(Seats::ALL, &event);
        self.add_to_story(event.with("seat", seat));
    }

    fn assign_tasks(&mut self, seat: Seat, just_done: Option<Site>) {
        for site in self.top_up_tasks(seat, just_done) {
            self.tell_one(seat, self.located_task_event(EventType::TaskAssigned, site));
        }
    }

    /// Gives the player its full number of open tasks, and returns the new ones.
    pub(crate) fn top_up_tasks(&mut self, seat: Seat, just_done: Option<Site>) -> Vec<Site> {
        let (kind, wanted) = match self.role(seat).faction() {
            Faction::Lobster => (TaskKind::Task, self.rules.settings().open_tasks),
            Faction::Crab => (TaskKind::Sabotage, self.rules.settings().open_sabotages),
            Faction::Neutral => return Vec::new(),
        };
        let open = self.player(seat).tasks.iter().filter(|task| !task.completed).count();
        (open..wanted as usize).map_while(|_| self.open_task(seat, kind, just_done)).collect()
    }

    /// A task that the player has never had, or else one that it has completed.
    fn open_task(&mut self, seat: Seat, kind: TaskKind, just_done: Option<Site>) -> Option<Site> {
        let tasks = &self.player(seat).tasks;
        let mut choices: Vec<_> =
            self.sites_of(kind).filter(|&site| tasks.iter().all(|task| task.site != site)).collect();
        if choices.is_empty() {
            let completed = tasks.iter().filter(|task| task.completed).map(|task| task.site);
            choices.extend(completed.filter(|&site| Some(site) != just_done));
        }
        let site = self.world.rng.draw(&mut choices).or(just_done)?;
        let tasks = &mut self.player_mut(seat).tasks;
        tasks.retain(|task| task.site != site);
        tasks.push(Assignment { site, completed: false });
        Some(site)
    }

    fn sites_of(&self, kind: TaskKind) -> impl Iterator<Item = Site> {
        (0..self.rules.map().tasks().len()).filter(move |&site| self.site(site).kind == kind)
    }

    fn task_event(&self, kind: EventType, site: Site) -> Event {
        self.event(kind).with("task_name", self.site(site).name.as_str())
    }

    fn located_task_event(&self, kind: EventType, site: Site) -> Event {
        let TaskSite { at, room, .. } = self.site(site);
        self.task_event(kind, site).with("x", at.x).with("y", at.y).with("room", room.as_str())
    }
}
