use super::*;

impl State {
    /// The players' names by seat, as far as this state tells them.
    pub fn names(&self) -> Vec<String> {
        let in_meeting = self.meeting.iter().flat_map(|meeting| &meeting.alive_players);
        let listed = in_meeting.chain(&self.all_players).map(|player| (player.seat, &player.name));
        let mut names = Vec::new();
        for (seat, name) in [(self.you.seat, &self.you.name)].into_iter().chain(listed) {
            if (1..=MAX_SEATS).contains(&seat) {
                names.resize(names.len().max(seat as usize), String::new());
                names[seat as usize - 1].clone_from(name);
            }
        }
        names
    }

    pub fn to_game(&self, setup: &Setup) -> game::State {
        let you = self.read_you(setup);
        let sightings = |lists: [&[Sighting]; 2]| -> Vec<_> {
            let list = if lists[0].is_empty() { lists[1] } else { lists[0] };
            list.iter().filter_map(|seen| seen.to_game(setup)).collect()
        };
        let mut players = sightings([&self.visible_players, &self.players]);
        players.retain(|seen| seen.seat != you.seat);
        let phase = [Phase::Meeting, Phase::GameOver].into_iter().find(|phase| self.phase == phase.id());
        game::State {
            tick: self.tick,
            phase: phase.unwrap_or_default(),
            you,
            players,
            bodies: sightings([&self.nearby_corpses, &self.corpses]),
            tasks: self.your_tasks.iter().map(|task| task.to_game(setup)).collect(),
            emergency: self.emergency.as_ref().and_then(|emergency| self.read_emergency(emergency, setup)),
            task_progress: game::TaskProgress {
                completed: self.task_progress.completed,
                goal: self.task_progress.goal,
            },
            meeting: self
                .meeting
                .as_ref()
                .filter(|_| phase == Some(Phase::Meeting))
                .map(|it| it.to_game(setup)),
        }
    }

    fn read_you(&self, setup: &Setup) -> game::You {
        let you = &self.you;
        let at = Point::new(you.x, you.y);
        let has_sabotaged = || {
            you.faction == Faction::Crab.id() && self.your_tasks.iter().any(|task| task.status == COMPLETED)
        };
        game::You {
            seat: setup.seat_of(&you.name).unwrap_or(you.seat),
            role: you.role.clone(),
            faction: you.faction.clone(),
            alive: you.is_alive.unwrap_or(true),
            at,
            room: room(&you.room, at, setup),
            moving: you.currently_moving,
            doing_task: you.doing_task,
            remaining_secs: you.remaining_secs,
            kill_cooldown_secs: you.kill_cooldown_secs,
            kills_left: you.kills_left.or_else(|| Role::from_id(&you.role)?.kill_limit()),
            alarm_ready: you.alarm_ready.unwrap_or_else(|| self.emergency.is_none() && has_sabotaged()),
        }
    }

    fn read_emergency(&self, emergency: &Emergency, setup: &Setup) -> Option<game::Emergency> {
        let given = emergency.x.zip(emergency.y).map(|(x, y)| Point::new(x, y));
        let assigned = self.your_tasks.iter().find(|task| task.name == emergency.task_name);
        let at = given
            .or(assigned.map(|task| Point::new(task.x, task.y)))
            .or_else(|| Some(setup.map.task(&emergency.task_name)?.at))?;
        Some(game::Emergency {
            task_name: emergency.task_name.clone(),
            remaining_secs: emergency.remaining_secs,
            at,
            room: room(&emergency.room, at, setup),
        })
    }
}

impl Sighting {
    fn to_game(&self, setup: &Setup) -> Option<game::Sighting> {
        let at = Point::new(self.x, self.y);
        let seat =
            self.seat.filter(|seat| setup.seats().contains(seat)).or_else(|| setup.seat_of(&self.name))?;
        Some(game::Sighting { seat, at, room: room(&self.room, at, setup) })
    }
}

impl Task {
    fn to_game(&self, setup: &Setup) -> game::Task {
        let at = Point::new(self.x, self.y);
        let completed = self.status == COMPLETED;
        game::Task { name: self.name.clone(), at, room: room(&self.room, at, setup), completed }
    }
}

impl Meeting {
    fn to_game(&self, setup: &Setup) -> game::Meeting {
        let is_voting = self.sub_phase == SubPhase::Vote.id();
        game::Meeting {
            sub_phase: if is_voting { SubPhase::Vote } else { SubPhase::Speech },
            speaker: self
                .current_speaker
                .as_ref()
                .filter(|_| !is_voting)
                .and_then(|name| setup.seat_of(name)),
            alive: self.alive_players.iter().filter_map(|player| setup.seat_of(&player.name)).collect(),
            remaining_secs: self.remaining_secs,
        }
    }
}

fn room(given: &Name, at: Point, setup: &Setup) -> Name {
    if given.is_empty() { setup.map.room_at(at).cloned().unwrap_or_default() } else { given.clone() }
}
