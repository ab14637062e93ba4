//! Tests a module natively, with `cargo test`.
//!
//! A [`Scene`] stands in for ccl on the current thread. It shows the module whatever the test puts in
//! it, and checks no rule of the game: for that, play the built module in the arena.
//!
//! ```
//! use ccl_sdk::steps::{Step, report_body};
//! use ccl_sdk::testing::Scene;
//! use ccl_sdk::Action;
//!
//! let mut scene = Scene::new();
//! scene.body(4, 150.0, 200.0);
//! assert_eq!(scene.step(&mut report_body()).actions, [Action::report()]);
//! ```

mod encode;
pub(crate) mod host;
mod world;

use std::marker::PhantomData;

use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use self::world::{World, with_world};
use crate::steps::Step;
use crate::underway::Underway;
use crate::{Action, Behavior, Claim, Decision, Frame, Layer, Point, Role, Seat, SubPhase, TaskKind};

/// Reads a module's inputs from JSON: `Follow::start(inputs(json!({"seat": 3})))`. The manifest's
/// defaults are not filled in.
#[track_caller]
pub fn inputs<T: DeserializeOwned>(json: Value) -> T {
    serde_json::from_value(json).expect("the JSON should fit the module's `Inputs`")
}

/// A game as one player sees it. Make it before starting the module.
///
/// It begins with a shrimp in seat 1 of 10, alone at 200, 200, with no tasks. The map is three rooms
/// in a row, `west`, `middle` and `east`, each 400 units square and with nothing between them. Speed
/// is 120, vision 270, hearing 400, both ranges 110 and the kill cooldown 20 s.
#[derive(Debug)]
pub struct Scene {
    underway: Underway,
    last_sent: Option<Action>,
    resumed: bool,
    /// The world is the thread's.
    not_send: PhantomData<*const ()>,
}

impl Default for Scene {
    fn default() -> Self {
        Self::new()
    }
}

impl Scene {
    /// Replaces the thread's scene.
    pub fn new() -> Self {
        with_world(|world| *world = World::default());
        Self { underway: Underway::default(), last_sent: None, resumed: false, not_send: PhantomData }
    }

    fn edit(&mut self, change: impl FnOnce(&mut World)) -> &mut Self {
        with_world(change);
        self
    }

    /// Gives the player a role. One that kills is ready to.
    pub fn role(&mut self, role: Role) -> &mut Self {
        self.edit(|world| world.role = role)
    }

    /// Makes these seats the player's known teammates.
    pub fn teammates(&mut self, seats: &[Seat]) -> &mut Self {
        self.edit(|world| world.teammates = seats.to_vec())
    }

    /// Sets the kill cooldown, which then runs down with the clock.
    pub fn kill_cooldown(&mut self, secs: f64) -> &mut Self {
        self.edit(|world| world.kill_ready_ms = world.now_ms + (secs * 1000.0) as u32)
    }

    /// Sets whether a sabotage is done.
    pub fn alarm_ready(&mut self, ready: bool) -> &mut Self {
        self.edit(|world| world.alarm_ready = ready)
    }

    /// Seeds `read::random`.
    pub fn seed(&mut self, seed: u64) -> &mut Self {
        self.edit(|world| world.draws = seed << 32)
    }

    /// Puts the player here.
    pub fn at(&mut self, x: f64, y: f64) -> &mut Self {
        self.edit(|world| world.at = Point::new(x, y))
    }

    /// Brings another player into view, or moves them.
    pub fn player(&mut self, seat: Seat, x: f64, y: f64) -> &mut Self {
        self.hide(seat).edit(|world| world.players.push((seat, Point::new(x, y))))
    }

    /// Brings a body into view.
    pub fn body(&mut self, seat: Seat, x: f64, y: f64) -> &mut Self {
        self.hide(seat).dead(seat).edit(|world| world.bodies.push((seat, Point::new(x, y))))
    }

    /// Takes a player or a body out of view.
    pub fn hide(&mut self, seat: Seat) -> &mut Self {
        self.edit(|world| {
            world.players.retain(|&(other, _)| other != seat);
            world.bodies.retain(|&(other, _)| other != seat);
        })
    }

    /// Lets the player know that a seat is dead.
    pub fn dead(&mut self, seat: Seat) -> &mut Self {
        self.edit(|world| world.dead.push(seat))
    }

    /// Puts a task's site on the map.
    pub fn task_site(&mut self, name: &str, kind: TaskKind, x: f64, y: f64) -> &mut Self {
        self.edit(|world| world.sites.push((name.into(), kind, Point::new(x, y))))
    }

    /// Gives the player a task, and puts its site on the map. A crab's is a sabotage.
    pub fn task(&mut self, name: &str, x: f64, y: f64) -> &mut Self {
        let kind =
            if with_world(|world| world.role) == Role::Crab { TaskKind::Sabotage } else { TaskKind::Task };
        self.task_site(name, kind, x, y)
            .edit(|world| world.tasks.push((name.into(), Point::new(x, y), false)))
    }

    /// Starts an emergency.
    pub fn emergency(&mut self, name: &str, x: f64, y: f64) -> &mut Self {
        self.edit(|world| world.emergency = Some((name.into(), Point::new(x, y))))
    }

    /// Starts a meeting, or moves it on. Add its events with [`Self::event`].
    pub fn meeting(&mut self, sub_phase: SubPhase, speaker: Option<Seat>) -> &mut Self {
        self.edit(|world| {
            (world.moving, world.doing_task, world.meeting) = (false, false, Some((sub_phase, speaker)));
            world.players.clear();
            world.bodies.clear();
        })
    }

    /// Ends the meeting.
    pub fn end_meeting(&mut self) -> &mut Self {
        self.resume().edit(|world| world.meeting = None)
    }

    /// Sets `resumed` on the next frame.
    pub fn resume(&mut self) -> &mut Self {
        self.resumed = true;
        self
    }

    /// Adds an event to the next frame. Its actor and target come from the payload's seats.
    pub fn event(&mut self, kind: &str, payload: Value) -> &mut Self {
        self.edit(|world| world.record(kind, payload))
    }

    /// Makes [`read_claims`](crate::read::read_claims) give these claims for this text. A scene has no
    /// reader of speech, so any other text gives none.
    ///
    /// ```
    /// use ccl_sdk::read::read_claims;
    /// use ccl_sdk::testing::Scene;
    /// use ccl_sdk::{Claim, ClaimKind};
    ///
    /// let mut accusation = Claim::new(ClaimKind::Killed, 2);
    /// accusation.witnessed = true;
    /// let mut scene = Scene::new();
    /// scene.claims("I saw 2 do it.", [accusation.clone()]);
    /// assert_eq!(read_claims("I saw 2 do it.", 4), [accusation]);
    /// assert_eq!(read_claims("2 killed.", 4), []);
    /// ```
    pub fn claims(&mut self, text: &str, claims: impl IntoIterator<Item = Claim>) -> &mut Self {
        let claims = claims.into_iter().collect();
        self.edit(|world| _ = world.claims.insert(text.into(), claims))
    }

    /// Refuses the last Action that was sent.
    #[track_caller]
    pub fn refuse(&mut self, reason: &str) -> &mut Self {
        let action = self.last_sent.take().expect("an Action should have been sent");
        self.edit(|world| (world.moving, world.doing_task) = (false, false))
            .event("action_refused", json!({"action": action.kind(), "reason": reason}))
    }

    /// Finishes the last move or task that was sent: the player arrives, or the task is done.
    #[track_caller]
    pub fn finish(&mut self) -> &mut Self {
        let action = self.last_sent.take().expect("a move or task should have been sent");
        self.edit(|world| world.finish(&action))
    }

    /// Lets game time pass, with everything staying where it is.
    pub fn pass_secs(&mut self, secs: f64) -> &mut Self {
        self.edit(|world| world.now_ms += (secs * 1000.0) as u32)
    }

    /// The frame of the next tick, for a Perception or a Trigger.
    pub fn frame(&mut self) -> Frame {
        Frame::new(with_world(encode::next_frame))
    }

    /// Calls a Behavior on the next tick. A move or a task that it sends goes on until [`Self::finish`].
    pub fn decide(&mut self, behavior: &mut impl Behavior) -> Decision {
        self.step(&mut |frame: &Frame| behavior.decide(frame))
    }

    /// Like [`Self::decide`], for a step.
    pub fn step(&mut self, step: &mut impl Step) -> Decision {
        let mut frame = self.frame();
        (frame.layer, frame.resumed) = (Some(Layer::Long), std::mem::take(&mut self.resumed));
        let decision = self.underway.around(frame, |frame| step.step(frame));
        for action in &decision.actions {
            if let kind @ ("move" | "task" | "stop" | "kill" | "report") = action.kind() {
                self.edit(|world| (world.moving, world.doing_task) = (kind == "move", kind == "task"));
            }
            self.last_sent = Some(action.clone());
        }
        decision
    }

    /// The lines logged so far, each as `level: message`.
    pub fn log(&self) -> Vec<String> {
        with_world(|world| world.log.clone())
    }

    /// The marks drawn so far, each as `shape: label`.
    pub fn marks(&self) -> Vec<String> {
        with_world(|world| world.marks.clone())
    }
}
