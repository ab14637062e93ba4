//! Beans and ratings. Only matches have stakes.

use ccl_arena::GameResult;
use ccl_game::{Faction, Role};
use ccl_wire::Settlement;
use serde_json::{Value, json};

use super::table::Table;
use crate::store::{Db, GameKind};

pub(super) const STAKE_BEANS: i64 = 100;
const WINNERS_PERCENT: i64 = 90;
const LOSS_ELO: i64 = -15;

pub(super) fn settle(db: &Db, table: &Table, outcome: &GameResult) -> rusqlite::Result<()> {
    let roles: Vec<Role> = table.setup.seats().map(|seat| table.game.role(seat)).collect();
    let winners: Vec<Role> = roles.iter().copied().filter(|role| outcome.is_won_by(*role)).collect();
    let all_roles: Value = (table.setup.seats().zip(&table.setup.names).zip(&roles))
        .map(|((seat, name), role)| json!({ "name": name, "seat": seat, "role": role, "faction": role.faction() }))
        .collect();
    for seat in &table.accounts {
        let role = table.game.role(seat.seat);
        let mut settlement = Settlement {
            game_id: Some(table.row.public_id.clone()),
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
        if table.row.kind == GameKind::Match {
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
        db.save_settlement(table.row.key, seat.account, &settlement)?;
    }
    db.close_game(table.row.key)
}

const fn win_elo(role: Role) -> i64 {
    match role.faction() {
        Faction::Lobster => 10,
        Faction::Crab => 15,
        Faction::Neutral => 20,
    }
}
