//! The computer's move, from the engine's queue.

use std::net::IpAddr;
use std::time::Duration;

use four_protocol::{Column, Strength};
use four_rules::Board;
use tokio::sync::oneshot;

use crate::engine_queue::EngineQueue;
use crate::timers;

/// On a clock it thinks for this part of its time at most, and then moves at a strength that answers at once.
const SHARE_OF_TIME: u32 = 5;
const HURRIED: Strength = Strength::of_level(3);

/// The work counts against `peer`, the computer's opponent.
pub async fn choose(
    engine_queue: EngineQueue,
    peer: Option<IpAddr>,
    board: Board,
    strength: Strength,
    time_left: Option<Duration>,
) -> Column {
    let time_to_think = time_left.map_or(Duration::MAX, |left| left / SHARE_OF_TIME);
    let ask = |strength| ask_engine(&engine_queue, peer, board.clone(), strength);
    loop {
        let choice = match tokio::time::timeout(time_to_think, ask(strength)).await {
            Ok(choice) => choice,
            Err(_) => ask(strength.min(HURRIED)).await,
        };
        if let Some(column) = choice {
            return column;
        }
        tokio::time::sleep(timers::RETRY).await;
    }
}

async fn ask_engine(
    engine_queue: &EngineQueue,
    peer: Option<IpAddr>,
    board: Board,
    strength: Strength,
) -> Option<Column> {
    let (chosen, choice) = oneshot::channel();
    let mut chosen = Some(chosen);
    let seed = fastrand::u64(..);
    let _thought = engine_queue.submit(
        peer,
        move |engine, cancel| {
            let column = engine.choose(&board, strength, seed, cancel)?;
            if let Some(chosen) = chosen.take() {
                _ = chosen.send(column);
            }
            Ok(())
        },
        || (),
    );
    choice.await.ok()?
}
