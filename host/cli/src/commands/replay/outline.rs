//! What a recording holds, for people.

use ccl_app::replay::outline::Outline;
use ccl_app::text::{self, counted, grouped, plain, table};

const MAX_FAULTS_SHOWN: usize = 10;

pub fn describe(recording: &Outline) -> String {
    let game = match (&recording.game_id, recording.seed) {
        (_, Some(seed)) => format!("A headless game with seed {seed}"),
        (id, None) => format!("The live game {}", plain(id.as_deref().unwrap_or_default())),
    };
    let outcome = match (&recording.winner, &recording.reason) {
        (Some(winner), Some(reason)) => format!("Winner: {} ({}).", plain(winner), plain(reason)),
        _ => "It does not reach the game's end.".into(),
    };
    let mut text = format!(
        "{game}, recorded by ccl {}, up to {}.\n{outcome}\n",
        plain(&recording.ccl_version),
        recording.end()
    );
    for (seat, outline) in recording.seats.iter().filter(|(_, outline)| outline.restarts > 0) {
        text += &format!(
            "Seat {seat} was taken over by a new Owner {}.\n",
            counted(outline.restarts as usize, "time")
        );
    }
    let rows = recording.seats.iter().flat_map(|(seat, outline)| {
        let ran = outline.modules.iter().filter(|(_, module)| module.calls + module.faults > 0);
        ran.enumerate().map(move |(index, (id, it))| {
            let [seat, role] = [seat.to_string(), plain(&outline.role)]
                .map(|cell| if index == 0 { cell } else { String::new() });
            let [calls, fuel, actions, refused, faults] =
                [it.calls, it.fuel, it.actions, it.refused, it.faults].map(grouped);
            [seat, role, id.to_string(), calls, fuel, actions, refused, faults]
        })
    });
    text += &format!(
        "\n{}\n",
        table([">seat", "role", "module", ">calls", ">fuel", ">actions", ">refused", ">faults"], rows)
    );
    text.extend(recording.faults.iter().take(MAX_FAULTS_SHOWN).map(|fault| {
        format!(
            "  {}, seat {}, {}: {}\n",
            recording.time(fault.tick),
            fault.seat,
            plain(&fault.module),
            text::fault(fault)
        )
    }));
    text
}
