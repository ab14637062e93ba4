//! What happened in a finished game: its kills, its ballots, which claims were true, and what one seat
//! can learn from that.
//!
//! Internal to ccl. It knows no socket, file, clock or thread.

mod lessons;
mod lies;
mod meetings;
mod review;
mod story;
mod verdicts;

pub use lies::Lie;
pub use meetings::{Ballot, JudgedClaim, Meeting, Vote, meetings};
pub use review::{Review, SeatRole, Truth};
pub use story::{Kill, Story};
pub use verdicts::Verdict;
