//! The task behind a [`Link`](super::Link): it passes messages on, and joins again when the connection is lost.

use std::pin::pin;
use std::time::Duration;

use four_protocol::{ErrorCode, HostId, Join, Reply, State};
use tokio::sync::mpsc;
use tokio::time::sleep;

use super::connection::{Loss, Unwelcome};
use super::{Connection, Requests, Route, Signal, find_by_id};
use crate::app::LinkEvent;
use crate::app::words::sentence;

/// With the pause, this puts a player back within 1.5 s of the host's return, even where packets vanished meanwhile.
const PATIENCE: Duration = Duration::from_secs(1);
const PAUSE: Duration = Duration::from_millis(200);
const PAUSE_AFTER_REFUSAL: Duration = Duration::from_secs(1);
const STILL_HOSTING: &str =
    "Your seat was resumed elsewhere, but this is still the host. The list of tables leads back.";

/// Makes `join` lead back to the place that `state` shows.
pub fn rejoin_after(join: &mut Join, state: &State) {
    join.table = Some(state.table.to_string());
    join.fresh = false;
    join.watch = state.you.is_none();
    join.rejoin = true;
}

pub async fn keep(
    mut connection: Connection,
    mut route: Route,
    mut join: Join,
    mut requests: Requests,
    signals: mpsc::Sender<Signal>,
) -> Option<()> {
    let host = connection.hello.host.clone();
    let report = async |event| signals.send(Signal::Event(event)).await.ok();
    let mut replies = Vec::new();
    loop {
        let loss = loop {
            for reply in replies.drain(..) {
                if let Reply::State(state) = &reply {
                    rejoin_after(&mut join, state);
                }
                report(LinkEvent::Reply(Box::new(reply))).await?;
            }
            let outcome = tokio::select! {
                received = connection.receive() => received.map(|reply| replies.push(reply)),
                Some(request) = requests.recv() => connection.send(&request).await,
            };
            if let Err(loss) = outcome {
                break loss;
            }
        };
        drop(connection);
        // Ending the link would end this process, and with it the host under everyone else.
        let keeps_hosting = loss == Loss::Replaced && matches!(route, Route::InProcess(_));
        join.watch |= keeps_hosting;
        let cause = match loss {
            Loss::Replaced if keeps_hosting => "Your seat was resumed elsewhere.",
            Loss::Replaced => return report(LinkEvent::Ended(loss.to_string())).await,
            Loss::HostStopped => "The host has stopped.",
            Loss::Dropped => "The link is down.",
        };
        report(LinkEvent::Lost(cause.into())).await?;
        let state;
        (connection, state) = loop {
            let mut connection = reach(&mut route, &host, &signals).await;
            match connection.join(&join).await {
                Ok(Ok(state)) => break (connection, state),
                Ok(Err(refusal)) => match refusal.code {
                    ErrorCode::NoSuchTable => join.table = None,
                    ErrorCode::ResumedElsewhere => return report(LinkEvent::Ended(Loss::Replaced.to_string())).await,
                    ErrorCode::StorageFailed | ErrorCode::RateLimited => {
                        report(LinkEvent::Lost(refusal.to_string())).await?;
                        sleep(PAUSE_AFTER_REFUSAL).await;
                    }
                    _ => return report(LinkEvent::Ended(refusal.to_string())).await,
                },
                Err(_) => {}
            }
        };
        let sender;
        (sender, requests) = mpsc::unbounded_channel();
        signals.send(Signal::Reconnected(sender)).await.ok()?;
        replies.push(Reply::State(state));
        replies.extend(keeps_hosting.then(|| Reply::Notice { message: STILL_HOSTING.into() }));
    }
}

/// Tries the known address, and meanwhile looks for the host on the LAN in case it has a new one.
async fn reach(route: &mut Route, host: &HostId, signals: &mpsc::Sender<Signal>) -> Connection {
    let may_move = matches!(route, Route::Network(address) if !address.is_loopback());
    let search = || async {
        sleep(PATIENCE).await;
        find_by_id(host).await
    };
    let mut moved = pin!(search());

    loop {
        let attempt = async {
            sleep(PAUSE).await;
            Connection::open(route, PATIENCE).await
        };
        tokio::select! {
            opened = attempt => {
                let obstacle = match opened {
                    Ok(connection) if connection.hello.host == *host => return connection,
                    // The secret is for one host only.
                    Ok(_) => "Another host has that address now.".into(),
                    Err(error) if error.is::<Unwelcome>() => sentence(&error),
                    Err(_) => continue,
                };
                _ = signals.send(Signal::Event(LinkEvent::Lost(obstacle))).await;
            }
            address = &mut moved, if may_move => {
                *route = Route::Network(address);
                moved.set(search());
            }
        }
    }
}
