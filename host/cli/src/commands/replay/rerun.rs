//! How a second run of a recording went, for people.

use ccl_app::VERSION;
use ccl_app::replay::outline::Outline;
use ccl_app::replay::rerun::Rerun;
use ccl_app::replay::timeline;
use ccl_app::text::{counted, grouped, plain};
use ccl_game::Sighting;
use ccl_recording::{Difference, RecordedEpoch};
use serde_json::json;

pub fn describe(rerun: &Rerun, outline: &Outline) -> String {
    let mut text = match (&rerun.stand_in, &rerun.replaced) {
        (Some(own), Some(replaced)) if own != replaced => format!("With {own} in place of {replaced}:\n"),
        (_, Some(replaced)) => format!("With this build of {replaced}:\n"),
        (_, None) => String::new(),
    };
    let Some(difference) = &rerun.difference else {
        return text
            + &format!("Identical: every decision in {} is as recorded.", counted(rerun.epochs, "epoch"));
    };
    text += &describe_difference(difference, outline);
    if outline.ccl_version != VERSION {
        let version = plain(&outline.ccl_version);
        text += &format!("\nccl {version} made this recording, and only that version is sure to repeat it.");
    }
    text
}

fn describe_difference(
    Difference { seat, state, recorded, replayed }: &Difference,
    outline: &Outline,
) -> String {
    let tick = state.as_ref().map_or(0, |state| state.tick);
    let mut text = format!("The first different decision is seat {seat}'s, at {}.\n", outline.time(tick));
    if let Some(state) = state {
        let seats = |seen: &[Sighting]| Vec::from_iter(seen.iter().map(|it| it.seat));
        let (you, players, bodies) = (&state.you, seats(&state.players), seats(&state.bodies));
        let (role, room) = (plain(&you.role), plain(&you.room));
        text += &format!(
            "It is a {role} in {room} at ({}, {}), and sees players {players:?} and bodies {bodies:?}.\n",
            you.at.x, you.at.y
        );
    }
    let effects = |epoch: &RecordedEpoch| {
        let mut lines = timeline::effects(epoch);
        // Both runs decided the same, so the difference is in the calls' outputs or costs.
        if recorded.decided == replayed.decided {
            let calls = epoch.calls.iter();
            lines.extend(calls.map(|it| {
                ("call", format!("{}, {} fuel: {}", it.module, grouped(it.cost.fuel), json!(it.result)))
            }));
        }
        if lines.is_empty() { vec![("nothing", String::new())] } else { lines }
    };
    for (title, lines) in [
        ("It was told", timeline::cause(recorded)),
        ("Recorded", effects(recorded)),
        ("Now", effects(replayed)),
    ] {
        text += &if lines.is_empty() { String::new() } else { format!("\n{title}:\n") };
        text.extend(lines.iter().map(|(what, detail)| {
            format!("  {what:<8} {}", super::shortened(detail)).trim_end().to_owned() + "\n"
        }));
    }
    text
}
