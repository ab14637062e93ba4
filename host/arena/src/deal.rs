//! The start of a game: who is what, and where.

use std::collections::BTreeMap;
use std::sync::Arc;

use ccl_error::Code;
use ccl_game::{EventType, Faction, Point, Role, Seat};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::game::World;
use crate::player::{Activity, Life, Player, Seats};
use crate::rng::SeededRng;
use crate::{Game, Rules, SEATS};

/// What is fixed at the start rather than left to the seed.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Deal {
    /// A role that the rules do not deal takes the place of a generic shrimp.
    pub roles: BTreeMap<Seat, Role>,
    pub positions: BTreeMap<Seat, Point>,
    /// Seats that are dead from the start. Unless locked, they are generic shrimp while any are left.
    pub bodies: BTreeMap<Seat, Point>,
    /// Until the first kill.
    pub cooldown_secs: Option<f64>,
}

#[derive(Debug, PartialEq, thiserror::Error)]
pub enum DealError {
    #[error("these rules seat {} to {most} players, not {players}", SEATS.start())]
    Players { players: usize, most: usize },
    #[error("two players are named {0:?}; rename one")]
    SameName(String),
    #[error("there is no seat {seat}; seats are numbered from 1 to {seats}")]
    NoSuchSeat { seat: Seat, seats: usize },
    #[error("seat {seat} is placed at ({}, {}), where nobody can walk; choose a point in a room", at.x, at.y)]
    OffTheFloor { seat: Seat, at: Point },
    #[error("`cooldown_secs` is {0}, and must be 0 or more")]
    Cooldown(f64),
}

impl Game {
    /// `names` are by seat, from seat 1.
    pub fn new(rules: Arc<Rules>, seed: u64, names: Vec<String>, deal: &Deal) -> Result<Self, DealError> {
        deal.check(&rules, &names)?;
        let mut rng = SeededRng::new(seed);
        let roles = deal.all_roles(&rules.settings().roles[..names.len()], &mut rng);
        let cooldown_ticks = rules.ticks(deal.cooldown_secs.unwrap_or(rules.settings().kill_cooldown_secs));
        let players = roles.into_iter().zip(names).map(|((seat, role), name)| {
            let placed = deal.bodies.get(&seat).or(deal.positions.get(&seat));
            let at = placed.copied().unwrap_or_else(|| rules.start_of(seat as usize - 1));
            Player {
                seat,
                name,
                role,
                life: if deal.bodies.contains_key(&seat) { Life::Body } else { Life::Alive },
                at,
                room: rules.map().room_at(at).cloned().unwrap_or_default(),
                activity: Activity::Idle,
                in_sight: Seats::NONE,
                tasks: Vec::new(),
                kill_ready_tick: cooldown_ticks,
                kills: 0,
                alarm_ready: false,
                sent: (0, 0),
                inbox: Default::default(),
            }
        });
        let world = World { rng, players: players.collect(), ..World::default() };
        let mut game = Self { rules, world };
        game.update_sight(Seats::ALL);
        game.seats().for_each(|seat| game.announce_role(seat));
        Ok(game)
    }

    fn announce_role(&mut self, seat: Seat) {
        let role = self.role(seat);
        let sites = self.top_up_tasks(seat, None);
        let tasks: Vec<Value> = (sites.into_iter().map(|site| self.site(site)))
            .map(|site| json!({"name": site.name, "x": site.at.x, "y": site.at.y, "room": site.room}))
            .collect();
        let assigned = (self.event(EventType::RoleAssigned).with("role", role.id()))
            .with("role_display_name", role.display_name())
            .with("faction", role.faction().id())
            .with("role_target", role.goal())
            .with("assigned_tasks", tasks);
        self.tell_one(seat, assigned);
        let is_crab = |seat| self.role(seat).faction() == Faction::Crab;
        if is_crab(seat) {
            let others: Vec<_> = self.seats().filter(|&other| other != seat && is_crab(other)).collect();
            self.tell_one(
                seat,
                self.with_players(self.event(EventType::CrabTeammates), "teammates", &others),
            );
        }
    }
}

impl Deal {
    fn check(&self, rules: &Rules, names: &[String]) -> Result<(), DealError> {
        let (seats, most) = (names.len(), rules.settings().roles.len().min(*SEATS.end()));
        if !(*SEATS.start()..=most).contains(&seats) {
            return Err(DealError::Players { players: seats, most });
        }
        if let Some(index) = (0..seats).find(|&index| names[..index].contains(&names[index])) {
            return Err(DealError::SameName(names[index].clone()));
        }
        let mut named = self.roles.keys().chain(self.positions.keys()).chain(self.bodies.keys());
        if let Some(&seat) = named.find(|&&seat| !(1..=seats).contains(&(seat as usize))) {
            return Err(DealError::NoSuchSeat { seat, seats });
        }
        let mut placed = self.positions.iter().chain(&self.bodies);
        if let Some((&seat, &at)) = placed.find(|(_, at)| !rules.is_reachable(**at)) {
            return Err(DealError::OffTheFloor { seat, at });
        }
        match self.cooldown_secs {
            Some(secs) if !(0.0..).contains(&secs) => Err(DealError::Cooldown(secs)),
            _ => Ok(()),
        }
    }

    fn all_roles(&self, deck: &[Role], rng: &mut SeededRng) -> BTreeMap<Seat, Role> {
        let seats = 1..=deck.len() as Seat;
        let mut deck = deck.to_vec();
        let mut take = |role| deck.iter().position(|&card| card == role).map(|index| deck.remove(index));
        let mut roles = self.roles.clone();
        let extras = roles.values().filter(|&&role| take(role).is_none()).count();
        for _ in 0..extras {
            take(Role::ShrimpGeneric);
        }
        for &seat in self.bodies.keys().filter(|seat| !self.roles.contains_key(seat)) {
            roles.extend(take(Role::ShrimpGeneric).map(|role| (seat, role)));
        }
        let open: Vec<_> = seats.filter(|seat| !roles.contains_key(seat)).collect();
        // When the generic shrimp run out, the roles listed last make way.
        deck.truncate(open.len());
        roles.extend(open.into_iter().zip(std::iter::from_fn(|| rng.draw(&mut deck))));
        roles
    }
}

impl From<DealError> for ccl_error::Error {
    fn from(error: DealError) -> Self {
        Self::new(Code::DealInvalid, error, "Change the seats or the rules, and run the command again.")
    }
}
