//! The only way from a module to the server.

use std::collections::VecDeque;

use ccl_game::{Action, Faction, Phase, Point, Request};
use ccl_manifest::{Grant, ModuleId};
use serde::Deserialize;

use crate::knowledge::Knowledge;
use crate::module::clip;
use crate::runtime::{EpochContext, EpochStage, RefusedOutput};
use crate::stats::count;
use crate::{Layer, Outgoing, RawAction, Refused};

/// A live server shows an Action a frame or two later. Until then, the same again is a repeat.
const IN_FLIGHT_MS: u32 = 300;
/// How long to remember who sent an Action, in case the server refuses it.
const REMEMBERED_MS: u32 = 5_000;
const MAX_THINKING_CHARS: usize = 500;
const SAME_GOAL_UNITS: f64 = 1.0;

/// What the control stack asks for in one epoch.
pub(crate) enum ActionRequest {
    Actions {
        slot: usize,
        layer: Layer,
        grant: Grant,
        actions: Vec<RawAction>,
    },
    /// No layer has control any more.
    Stop,
}

#[derive(Default)]
pub(crate) struct Checks {
    sent: VecDeque<Sent>,
    next_id: u64,
    /// The move or task that was sent last, while it may be under way.
    activity: Option<Sent>,
    /// Whether a frame has shown the player at it.
    activity_was_seen: bool,
    vote: Option<u64>,
}

#[derive(Clone)]
struct Sent {
    id: u64,
    at_ms: u32,
    slot: Option<usize>,
    action: Action,
    was_refused: bool,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct ActionOptions {
    stop_on_player: bool,
}

impl Checks {
    /// Learns from a new frame what became of the Actions sent. It runs before the modules, so that
    /// they hear of a refusal in the frame that brought it.
    pub fn follow_frame(&mut self, context: &mut EpochContext) {
        let Some(new_frame) = &mut context.new_frame else { return };
        for refused in std::mem::take(&mut new_frame.refusals) {
            self.pass_on_refusal(&refused, context);
        }
        let (state, now_ms) = (context.state(), context.now_ms());
        let age_ms = |sent: &Sent| now_ms.saturating_sub(sent.at_ms);
        while self.sent.front().is_some_and(|sent| age_ms(sent) >= REMEMBERED_MS) {
            self.sent.pop_front();
        }
        let is_in_flight = self.activity.as_ref().is_some_and(|sent| age_ms(sent) < IN_FLIGHT_MS);
        if state.you.moving || state.you.doing_task {
            self.activity_was_seen = true;
        } else if self.activity_was_seen || !is_in_flight {
            self.activity = None;
        }
        if !state.is_voting() {
            self.vote = None;
        }
    }

    fn pass_on_refusal(&mut self, refused: &Refused, context: &mut EpochContext) {
        self.activity.take_if(|sent| sent.id == refused.id);
        self.vote.take_if(|id| *id == refused.id);
        let Some(sent) = self.sent.iter_mut().find(|sent| sent.id == refused.id) else { return };
        sent.was_refused = true;
        if let Some(slot) = sent.slot {
            context.refuse(slot, RefusedOutput::Action, sent.action.kind(), &refused.reason);
        }
    }
}

impl EpochStage for Checks {
    fn run(&mut self, context: &mut EpochContext) {
        match context.action_request.take() {
            Some(ActionRequest::Actions { slot, layer, grant, actions }) => {
                for raw in actions {
                    match self.check(&raw, &grant, &context.knowledge) {
                        Ok(request) => {
                            count(&mut context.modules[slot].stats.actions, request.action.kind(), 1);
                            let from = (layer, context.modules[slot].id.clone());
                            self.send(context, request, Some((slot, from)));
                        }
                        Err(reason) => context.refuse(slot, RefusedOutput::Action, &raw.kind, reason),
                    }
                }
            }
            Some(ActionRequest::Stop)
                if check_state(&Action::Stop, &context.knowledge).is_ok()
                    && !self.is_repeat(&Action::Stop, &context.knowledge) =>
            {
                self.send(context, Action::Stop.into(), None);
            }
            Some(ActionRequest::Stop) | None => {}
        }
    }
}

impl Checks {
    fn check(&self, raw: &RawAction, grant: &Grant, knowledge: &Knowledge) -> Result<Request, &'static str> {
        let request = parse_granted(raw, grant)?;
        check_state(&request.action, knowledge)?;
        require(!self.is_repeat(&request.action, knowledge), "repeat")?;
        require(self.sent_within(1000, knowledge).count() < Action::MAX_PER_SEC, "rate_limited")?;
        Ok(request)
    }

    fn sent_within(&self, span_ms: u32, knowledge: &Knowledge) -> impl Iterator<Item = &Sent> {
        let now_ms = knowledge.memory.now_ms;
        self.sent.iter().rev().take_while(move |sent| now_ms.saturating_sub(sent.at_ms) < span_ms)
    }

    fn is_repeat(&self, action: &Action, knowledge: &Knowledge) -> bool {
        let you = &knowledge.memory.state.you;
        let mut in_flight = self.sent_within(IN_FLIGHT_MS, knowledge).filter(|sent| !sent.was_refused);
        match (action, self.activity.as_ref().map(|sent| &sent.action)) {
            (Action::Move { to, stop_on_player }, Some(Action::Move { to: goal, stop_on_player: stops })) => {
                to.is_within(SAME_GOAL_UNITS, *goal) && stop_on_player == stops
            }
            (Action::Move { .. } | Action::Task { .. }, activity) => activity == Some(action),
            (Action::Stop, Some(_)) | (Action::Think, _) => false,
            (Action::Stop, None) if !you.moving && !you.doing_task => true,
            (Action::Vote { .. }, _) => self.vote.is_some(),
            _ => in_flight.any(|sent| sent.action == *action),
        }
    }

    fn send(
        &mut self,
        context: &mut EpochContext,
        request: Request,
        from: Option<(usize, (Layer, ModuleId))>,
    ) {
        self.next_id += 1;
        let (id, (slot, from)) = (self.next_id, from.unzip());
        let sent =
            Sent { id, at_ms: context.now_ms(), slot, action: request.action.clone(), was_refused: false };
        match sent.action {
            Action::Move { .. } | Action::Task { .. } => {
                (self.activity, self.activity_was_seen) = (Some(sent.clone()), false);
            }
            Action::Stop | Action::Kill { .. } | Action::Report => self.activity = None,
            Action::Vote { .. } => self.vote = Some(id),
            _ => {}
        }
        self.sent.push_back(sent);
        context.epoch.actions.push(Outgoing { id, request, from });
    }
}

/// The checks that do not depend on the state of the game.
pub(crate) fn parse_granted(raw: &RawAction, grant: &Grant) -> Result<Request, &'static str> {
    let request = parse(raw)?;
    require(grant.contains(&request.action.permission()), "not_granted")?;
    Ok(request)
}

fn parse(raw: &RawAction) -> Result<Request, &'static str> {
    let text = || raw.text.as_deref().filter(|text| !text.trim().is_empty()).ok_or("text_missing");
    let mut thinking = raw.thinking.as_deref();
    let action = match raw.kind.as_str() {
        "move" => {
            let options = raw.options.as_deref().map(serde_json::from_str::<ActionOptions>).transpose();
            let stop_on_player = options.map_err(|_| "invalid_options")?.unwrap_or_default().stop_on_player;
            Action::Move { to: Point::from(raw.at.ok_or("not_finite")?), stop_on_player }
        }
        "stop" => Action::Stop,
        "task" => Action::Task { name: crate::module::tag(text()?) },
        "kill" => Action::Kill { seat: raw.seat },
        "report" => Action::Report,
        "trigger_alarm" => Action::TriggerAlarm,
        "speech" => Action::speech(text()?),
        "skip" => Action::Skip,
        "vote" => Action::Vote { seat: Some(raw.seat).filter(|&seat| seat != 0) },
        "think" => {
            thinking = Some(thinking.map_or_else(text, Ok)?);
            Action::Think
        }
        _ => return Err("unknown_action"),
    };
    Ok(Request { action, thinking: thinking.map(|text| clip(text, MAX_THINKING_CHARS - 1)) })
}

fn check_state(action: &Action, Knowledge { memory, setup, .. }: &Knowledge) -> Result<(), &'static str> {
    let (state, you) = (&memory.state, &memory.state.you);
    require(you.alive, "not_alive")?;
    match (action, state.phase) {
        (Action::Vote { .. }, Phase::Meeting) => require(state.is_voting(), "wrong_phase")?,
        (Action::Speech { .. } | Action::Skip, Phase::Meeting) => {
            require(state.is_your_turn(), "not_your_turn")?
        }
        (Action::Vote { .. } | Action::Skip, _) | (_, Phase::Meeting | Phase::GameOver) => {
            return Err("wrong_phase");
        }
        (_, Phase::Wandering) => {}
    }
    match action {
        Action::Move { to, .. } => require(setup.map.covers(*to), "off_map"),
        Action::Kill { seat } => {
            let cooldown_secs = you.kill_cooldown_secs.ok_or("role_cannot_kill")?;
            require(you.kills_left != Some(0), "no_kills_left")?;
            require(cooldown_secs <= 0.0, "on_cooldown")?;
            require(state.players.iter().any(|player| player.seat == *seat), "target_not_in_view")?;
            require(!memory.teammates.contains(seat), "target_is_teammate")
        }
        Action::TriggerAlarm => require(you.faction == Faction::Crab.id(), "role_cannot_sabotage"),
        Action::Vote { seat: Some(seat) } => {
            require(setup.seats().contains(seat) && !memory.dead.contains(seat), "invalid_vote_target")
        }
        Action::Speech { text, .. } => {
            let is_meeting = state.phase == Phase::Meeting;
            let most = if is_meeting { Action::MEETING_SPEECH_CHARS } else { Action::WANDERING_SPEECH_CHARS };
            require(text.chars().nth(most).is_none(), "speech_too_long")
        }
        _ => Ok(()),
    }
}

fn require(holds: bool, reason: &'static str) -> Result<(), &'static str> {
    if holds { Ok(()) } else { Err(reason) }
}
