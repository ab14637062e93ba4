//! Beans and ratings. Only matches have stakes.

use ccl_arena::GameResult;
use ccl_game::{Faction, Role};
use ccl_wire::Settlement;
use serde_json::{Value, json};

use super::hosted::HostedGame;
use crate::store::{Db, GameKind};

pub(super) const STAKE_BEANS: i64 = 100;
const WINNERS_PERCENT: i64 = 90;
const LOSS_ELO: i64 = -15;

pub(super) fn settle(db: &Db, hosted: &HostedGame, outcome: &GameResult) -> rusqlite::Result<()> {
    let roles: Vec<Role> = hosted.setup.seats().map(|seat| hosted.game.role(seat)).collect();
    let winners: Vec<Role> = roles.iter().copied().filter(|role| outcome.is_won_by(*role)).collect();
    let all_roles: Value = (hosted.setup.seats().zip(&hosted.setup.names).zip(&roles))
        .map(|((seat, name), role)| json!({ "name": name, "seat": seat, "role": role, "faction": role.faction() }))
        .collect();
    for seat in &hosted.accounts {
        let role = hosted.game.role(seat.seat);
        let mut settlement = Settlement {
            game_id: Some(hosted.row.public_id.clone()),
            you_won: outcome.is_won_by(role),
            winning_faction: winners
                .first()
                .map_or(outcome.winner.id(), |role| role.faction().id())
                .to_owned(),
            all_roles: all_roles.clone(),
            winner: Some(outcome.winner.id().to_owned()),
            reason: Some(outcome.reason.to_string()),
            ..Settlement::default()
        };
        if hosted.row.kind == GameKind::Match {
            let (prize, elo_change) = match (settlement.you_won, winners.len()) {
                (_, 0) => (STAKE_BEANS, 0),
                (false, _) => (0, LOSS_ELO),
                // Bots put in a stake, and take a share, like anyone.
                (true, shares) => {
                    (STAKE_BEANS * roles.len() as i64 * WINNERS_PERCENT / 100 / shares as i64, win_elo(role))
                }
            };
            db.add_beans(seat.account, prize)?;
            db.count_match(seat.account, elo_change, settlement.you_won)?;
            (settlement.beans_change, settlement.elo_change) = (prize - STAKE_BEANS, elo_change);
        }
        db.save_settlement(hosted.row.key, seat.account, &settlement)?;
    }
    db.close_game(hosted.row.key)
}

const fn win_elo(role: Role) -> i64 {
    match role.faction() {
        Faction::Lobster => 10,
        Faction::Crab => 15,
        Faction::Neutral => 20,
    }
}
