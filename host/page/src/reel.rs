//! Turns states and events into entries, keeping only what has changed.

use std::collections::HashMap;
use std::mem::{Discriminant, discriminant};

use ccl_arena::Overview;
use ccl_game::map::Plan;
use ccl_game::{Emergency, Event, EventType, Meeting, Name, Ranges, Seat, Sighting, State};

use crate::entry::{EmergencyView, Entry, MeetingView, ReelSetup, RoundedPoint, Topic, WORLD, rounded};

/// The events that go to every player, and so are kept once.
const BROADCAST_EVENTS: [EventType; 10] = [
    EventType::EmergencyStarted,
    EventType::EmergencyResolved,
    EventType::MeetingStart,
    EventType::MeetingSpeech,
    EventType::VoteCast,
    EventType::MeetingEnded,
    EventType::WinBlockedByOctopus,
    EventType::OctopusTimeStart,
    EventType::OctopusTimeWin,
    EventType::GameOver,
];
/// The other events that the page tells of.
const SHOWN_EVENTS: [EventType; 10] = [
    EventType::CrabTeammates,
    EventType::TaskCompleted,
    EventType::TaskSabotaged,
    EventType::Kill,
    EventType::Noise,
    EventType::YouDied,
    EventType::WanderingSpeech,
    EventType::Vote,
    EventType::Backfired,
    EventType::Forfeit,
];

pub struct Reel {
    seats: Seat,
    everything: bool,
    tick: u32,
    last: HashMap<(Seat, Discriminant<Topic>), Topic>,
    entries: Vec<Entry>,
}

impl Reel {
    /// Starts a reel. With `everything`, call [`Self::world`], and [`Self::seat`] for any seats. Without
    /// it, call [`Self::seat`] for one seat only.
    pub fn new(map: &Plan, ranges: Ranges, names: &[String], everything: bool) -> Self {
        let setup = ReelSetup { map: map.clone(), ranges, names: names.to_vec(), everything };
        let entries = vec![Entry(0, WORLD, Topic::Setup(Box::new(setup)))];
        Self { seats: names.len() as Seat, everything, tick: 0, last: HashMap::new(), entries }
    }

    pub fn world(&mut self, overview: &Overview, story: &[Event]) {
        self.tick = overview.tick;
        self.shared_state(overview.emergency.as_ref(), overview.meeting.as_ref());
        self.set_topic(WORLD, Topic::Progress(overview.task_progress));
        for player in &overview.players {
            self.set_topic(player.seat, Topic::Role(Name::new_static(player.role.id())));
            self.set_topic(player.seat, Topic::At(player.alive.then(|| rounded(player.at))));
            self.set_topic(player.seat, Topic::Working(player.doing_task));
            self.set_topic(player.seat, Topic::Body(find(&overview.bodies, player.seat)));
        }
        for event in story {
            if let (Some(seat), Some(text)) = thought(event) {
                self.aside(seat, text);
            }
            self.event(WORLD, event, true);
        }
    }

    pub fn seat(&mut self, state: &State, events: &[Event]) {
        self.tick = state.tick;
        let you = &state.you;
        if !self.everything {
            self.shared_state(state.emergency.as_ref(), state.meeting.as_ref());
            self.set_topic(you.seat, Topic::Own(true));
            self.set_topic(you.seat, Topic::Role(you.role.clone()));
            self.set_topic(you.seat, Topic::Working(you.doing_task));
            for seat in 1..=self.seats {
                let own = (seat == you.seat && you.alive).then(|| rounded(you.at));
                self.set_topic(seat, Topic::At(own.or_else(|| find(&state.players, seat))));
                self.set_topic(seat, Topic::Body(find(&state.bodies, seat)));
            }
        }
        let [players, bodies] =
            [&state.players, &state.bodies].map(|seen| seen.iter().map(|it| it.seat).collect());
        self.set_topic(you.seat, Topic::Sees { players, bodies });
        let open = state.tasks.iter().filter(|task| !task.completed);
        self.set_topic(
            you.seat,
            Topic::Tasks(open.map(|task| (task.name.clone(), rounded(task.at))).collect()),
        );
        self.set_topic(you.seat, Topic::Progress(state.task_progress));
        events.iter().for_each(|event| self.event(you.seat, event, !self.everything));
    }

    /// Takes from the story only what this seat thought.
    pub fn own_asides(&mut self, seat: Seat, story: &[Event]) {
        let own = story.iter().map(thought).filter(|(thinker, _)| *thinker == Some(seat));
        own.filter_map(|(_, text)| text).for_each(|text| self.aside(seat, text));
    }

    /// The entries added since the last [`Self::clear`].
    pub fn entries(&self) -> &[Entry] {
        &self.entries
    }

    pub fn clear(&mut self) {
        self.entries.clear();
    }

    pub(crate) fn into_entries(self) -> Vec<Entry> {
        self.entries
    }

    pub(crate) fn aside(&mut self, seat: Seat, text: &str) {
        self.entries.push(Entry(self.tick, seat, Topic::Aside(text.to_owned())));
    }

    /// Adds a seat's own ballot. The server tells a player only that a vote was cast.
    pub(crate) fn own_vote(&mut self, seat: Seat, target: Option<Seat>) {
        let vote =
            Event::new(EventType::Vote, self.tick).with("voter_seat", seat).with("target_seat", target);
        self.event(seat, &vote, false);
    }

    /// Records the part of the state that every player knows.
    fn shared_state(&mut self, emergency: Option<&Emergency>, meeting: Option<&Meeting>) {
        let whole_secs = |secs: f64| secs.ceil() as u32;
        let emergency = emergency.map(|it| EmergencyView {
            at: rounded(it.at),
            room: it.room.clone(),
            secs: whole_secs(it.remaining_secs),
        });
        let meeting = meeting.map(|it| MeetingView {
            sub_phase: it.sub_phase,
            speaker: it.speaker,
            secs: it.remaining_secs.map(whole_secs),
        });
        self.set_topic(WORLD, Topic::Clock(self.tick));
        self.set_topic(WORLD, Topic::Emergency(emergency));
        self.set_topic(WORLD, Topic::Meeting(meeting));
    }

    fn event(&mut self, seat: Seat, event: &Event, includes_broadcasts: bool) {
        let kind = &event.kind;
        if SHOWN_EVENTS.contains(kind) {
            self.entries.push(Entry(self.tick, seat, Topic::Event(event.clone())));
        } else if includes_broadcasts && BROADCAST_EVENTS.contains(kind) {
            self.entries.push(Entry(self.tick, WORLD, Topic::News(event.clone())));
        }
    }

    /// Adds an entry, unless the seat's last entry on this topic says the same.
    fn set_topic(&mut self, seat: Seat, topic: Topic) {
        let key = (seat, discriminant(&topic));
        if self.last.get(&key) != Some(&topic) {
            self.entries.push(Entry(self.tick, seat, topic.clone()));
            self.last.insert(key, topic);
        }
    }
}

fn find(seen: &[Sighting], seat: Seat) -> Option<RoundedPoint> {
    seen.iter().find(|it| it.seat == seat).map(|it| rounded(it.at))
}

fn thought(event: &Event) -> (Option<Seat>, Option<&str>) {
    if event.kind == EventType::Think { (event.seat("seat"), event.text("text")) } else { (None, None) }
}
