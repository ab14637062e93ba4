use ccl_game::{Action, Event, EventType, Phase, Request, Seat};

use crate::player::Activity;
use crate::{Game, Refusal};

/// Spectators see this much of a thought. A longer one is cut, so that its Action still counts.
const MAX_THOUGHT_CHARS: usize = 2000;
const MAX_AUDIO_URL_BYTES: usize = 2048;

/// The game took an Action.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Accepted {
    /// Of a move or a task.
    pub duration_secs: Option<f64>,
    /// Of a move.
    pub distance: Option<f64>,
}

impl Game {
    /// Takes effect at once, between two ticks.
    pub fn act(&mut self, seat: Seat, request: &Request) -> Result<Accepted, Refusal> {
        Refusal::GameOver.unless(self.world.outcome.is_none())?;
        Refusal::NotAlive.unless(self.is_alive(seat))?;
        self.count_action(seat)?;
        let accepted = match self.phase() {
            Phase::Meeting => self.act_in_meeting(seat, &request.action).map(|()| Accepted::default()),
            _ => self.act_while_wandering(seat, &request.action),
        }?;
        if let Some(thinking) = request.thinking.as_deref().filter(|text| !text.is_empty()) {
            let text: String = thinking.chars().take(MAX_THOUGHT_CHARS).collect();
            self.add_to_story(self.event(EventType::Think).with("seat", seat).with("text", text));
        }
        self.advance_meeting();
        self.check_for_end();
        Ok(accepted)
    }

    fn act_while_wandering(&mut self, seat: Seat, action: &Action) -> Result<Accepted, Refusal> {
        match action {
            Action::Move { to, stop_on_player } => return self.start_walk(seat, *to, *stop_on_player),
            Action::Task { name } => return self.start_task(seat, name),
            Action::Stop => self.player_mut(seat).activity = Activity::Idle,
            Action::Kill { seat: victim } => self.kill(seat, *victim)?,
            Action::Report => self.report(seat)?,
            Action::TriggerAlarm => self.trigger_alarm(seat)?,
            Action::Speech { text, audio_url } => {
                let speech = self.speech(seat, text, audio_url.as_deref())?;
                self.tell(self.in_earshot(seat).collect(), speech);
            }
            Action::Think => {}
            Action::Skip | Action::Vote { .. } => return Err(Refusal::WrongPhase),
        }
        Ok(Accepted::default())
    }

    pub(crate) fn speech(&self, seat: Seat, text: &str, audio_url: Option<&str>) -> Result<Event, Refusal> {
        let (kind, max_chars) = match self.phase() {
            Phase::Meeting => (EventType::MeetingSpeech, Action::MEETING_SPEECH_CHARS),
            _ => (EventType::WanderingSpeech, Action::WANDERING_SPEECH_CHARS),
        };
        Refusal::SpeechTooLong.unless(text.chars().nth(max_chars).is_none())?;
        Refusal::SpeechTooLong.unless(audio_url.is_none_or(|url| url.len() <= MAX_AUDIO_URL_BYTES))?;
        Refusal::EmptySpeech.unless(!text.trim().is_empty())?;
        Ok(self
            .with_player(self.event(kind), "speaker", seat)
            .with("text", text)
            .with("audio_url", audio_url))
    }

    /// Refused Actions count too, or they could be sent without limit.
    fn count_action(&mut self, seat: Seat) -> Result<(), Refusal> {
        let second = self.rules.secs(self.world.tick) as u32;
        let sent = &mut self.player_mut(seat).sent;
        let earlier = if sent.0 == second { sent.1 } else { 0 };
        Refusal::RateLimited.unless(earlier < Action::MAX_PER_SEC)?;
        *sent = (second, earlier + 1);
        Ok(())
    }
}
