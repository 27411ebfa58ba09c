//! The rules of eight-ball, with no calling of pockets.

use super::billiards::{CUE_BALL, number};
use crate::model::{Call, Game, GameKind, Solids};

const BLACK: u64 = 8;

impl Game {
    /// Whether a ball is of the group of the player whose turn it is. On an open table, all but the
    /// black are.
    pub fn owns(&self, ball: u64) -> bool {
        let has_solids = (self.solids == Solids::First) == (self.turn == 1);
        ball != BLACK && (self.solids == Solids::Open || has_solids == (ball < BLACK))
    }

    /// Whether that player may strike a ball first, while these are on the table.
    pub fn may_strike(&self, ball: u64, on_table: &[u64]) -> bool {
        self.owns(ball) || (ball == BLACK && !on_table.iter().any(|&other| self.owns(other)))
    }
}

/// Ends the shot under way, with these balls left on the table.
pub fn judge(game: &mut Game, left: &[u64]) {
    let potted: Vec<u64> = game.shot.potted.iter().filter_map(|name| number(name)).collect();
    let is_scratch = game.shot.potted.iter().any(|name| name == CUE_BALL);
    if game.kind == GameKind::Practice {
        (game.call, game.in_hand) =
            (if is_scratch { Call::Scratch } else { Call::Fair }, is_scratch);
        return;
    }
    let (shot, before) = (&game.shot, [left, &potted].concat());
    let call = match shot.first {
        _ if is_scratch => Call::Scratch,
        None => Call::NoHit,
        Some(first) if !shot.is_break && !game.may_strike(first, &before) => Call::WrongBall,
        _ if potted.is_empty() && !shot.cushion => Call::NoCushion,
        _ => Call::Fair,
    };
    if potted.contains(&BLACK) {
        let was_due = shot.is_break || game.may_strike(BLACK, &before);
        game.call = if call == Call::Fair && was_due { Call::Won } else { Call::Lost };
        return;
    }
    // The first ball that is fairly potted after the break gives its group.
    if let (Call::Fair, Solids::Open, false, Some(&first)) =
        (call, game.solids, shot.is_break, potted.first())
    {
        game.solids =
            if (first < BLACK) == (game.turn == 1) { Solids::First } else { Solids::Second };
    }
    if call != Call::Fair || !potted.iter().any(|&ball| game.owns(ball)) {
        game.turn = 3 - game.turn;
    }
    (game.call, game.in_hand) = (call, call != Call::Fair);
}
