//! What the starters cost on the busy frames, with no sleep between them.

use crate::frames::Busy;
use crate::rig;

pub fn run() {
    let busy = Busy::record();
    println!("| starter | µs a call | fuel a call |\n|---|--:|--:|");
    for name in ["do-tasks", "patrol", "sightings", "tailing", "body-seen", "autoplay"] {
        let timing = busy.time(rig::load(&rig::starter_file(name)));
        println!("| {name} | {:.2} | {} |", timing.call_micros, timing.fuel);
    }
}
