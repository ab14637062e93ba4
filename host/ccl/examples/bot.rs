//! A bot that does its tasks, reports bodies, and votes for a killer that it saw.
//!
//!     ccl arena serve --fill-after 0
//!     cargo run -p ccl --example bot -- http://127.0.0.1:7654 Pinchy

use ccl::{Action, Error, GameClient, Seat, Settlement, State, Update};

#[tokio::main(flavor = "current_thread")]
#[allow(clippy::print_stdout, reason = "the result is the program's output")]
async fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut arguments = std::env::args().skip(1);
    let (server, name) = arguments.next().zip(arguments.next()).ok_or("usage: bot SERVER NAME")?;
    println!("{:?}", play(&GameClient::register(&server, &name, None).await?).await?);
    Ok(())
}

pub async fn play(client: &GameClient) -> Result<Settlement, Error> {
    client.join_queue().await?;
    let mut game = client.play().await?;
    let (mut suspect, mut has_voted, mut awaits_outcome) = (None, false, false);
    while let Some(update) = game.next().await? {
        match update {
            Update::Frame { state, events, .. } => {
                for event in &events {
                    match event.kind() {
                        "kill" => suspect = event.seat("killer_seat"),
                        "vote_cast" => has_voted |= event.seat("voter_seat") == Some(state.you.seat),
                        "meeting_ended" => (suspect, has_voted) = (None, false),
                        _ => {}
                    }
                }
                // A state from before the last action's outcome may not show that action yet.
                if !awaits_outcome
                    && let Some(action) = decide(&state, suspect, has_voted, game.ranges().task_range)
                {
                    game.send(action)?;
                    awaits_outcome = true;
                }
            }
            Update::Outcome { .. } => awaits_outcome = false,
            _ => {}
        }
    }
    client.settlement().await
}

fn decide(state: &State, suspect: Option<Seat>, has_voted: bool, task_range: f64) -> Option<Action> {
    let you = &state.you;
    if !you.alive {
        return None;
    }
    if let Some(meeting) = &state.meeting {
        return match suspect.filter(|seat| meeting.alive.contains(seat)) {
            Some(seat) if state.is_your_turn() => Some(Action::speak(format!("I saw seat {seat} kill."))),
            None if state.is_your_turn() => Some(Action::speak("I was doing my tasks.")),
            _ if !meeting.voting || has_voted => None,
            suspect => Some(suspect.map_or_else(Action::vote_skip, Action::vote)),
        };
    }
    if !state.bodies.is_empty() {
        return Some(Action::report());
    }
    if you.moving || you.doing_task {
        return None;
    }
    let repair = state.emergency.as_ref().filter(|_| you.faction != "crab").map(|emergency| &emergency.task);
    let task = repair.or_else(|| state.tasks.iter().find(|task| !task.completed))?;
    Some(if you.at.distance(task.at) < task_range {
        Action::task(&task.name)
    } else {
        Action::move_to(task.at)
    })
}
