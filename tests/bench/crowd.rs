//! Many tables on one thread. It shares the cores with the host, so it reads no more of a state than it must.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::thread;
use std::time::{Duration, Instant};

use futures_util::{SinkExt, StreamExt};
use serde_json::json;
use tokio::net::TcpStream;
use tokio::sync::{Barrier, oneshot};
use tokio_tungstenite::tungstenite::Message;
use tokio_tungstenite::tungstenite::protocol::WebSocketConfig;
use tokio_tungstenite::{WebSocketStream, client_async_with_config};

use crate::builds;
use crate::support::*;

type Socket = WebSocketStream<TcpStream>;

/// Plays until it is dropped.
pub struct Crowd {
    drops: Arc<AtomicU64>,
    stop: Option<oneshot::Sender<()>>,
    thread: Option<thread::JoinHandle<()>>,
}

impl Drop for Crowd {
    /// Waits, so that the host outlives its players.
    fn drop(&mut self) {
        self.stop = None;
        _ = self.thread.take().map(thread::JoinHandle::join);
    }
}

async fn join(address: &str, table: u32, seat: usize) -> Socket {
    let stream = TcpStream::connect(address).await.unwrap();
    stream.set_nodelay(true).unwrap();
    let config = WebSocketConfig::default().read_buffer_size(1024);
    let (mut socket, _) = client_async_with_config(format!("ws://{address}/ws"), stream, Some(config)).await.unwrap();
    let join = json!({"type": "join", "protocol": 1, "secret": format!("the secret of {table} {seat}"), "name": "Bot", "table": format!("t{table}")});
    socket.send(Message::text(join.to_string())).await.unwrap();
    await_text(&mut socket, "\"type\":\"state\"").await;
    socket
}

async fn await_text(socket: &mut Socket, wanted: &str) {
    loop {
        match socket.next().await.unwrap().unwrap() {
            Message::Text(text) if text.contains(wanted) => return,
            Message::Text(text) => assert!(!text.starts_with("{\"type\":\"error\""), "{text}"),
            _ => {}
        }
    }
}

async fn keep_reading(socket: &mut Socket) {
    while let Some(Ok(_)) = socket.next().await {}
}

impl Crowd {
    /// Returns once every table is seated. Each then moves at that `interval`, or as fast as it can.
    pub fn start(host: &Host, tables: u32, interval: Option<Duration>, reconnects: bool) -> Self {
        let (drops, (stop, stopped), (seated, all_seated)) =
            (Arc::new(AtomicU64::new(0)), oneshot::channel(), oneshot::channel());
        let (address, counter, barrier) =
            (host.address.clone(), drops.clone(), Arc::new(Barrier::new(tables as usize + 1)));
        let play = move |table: u32, mut seats: [Socket; 2], address: String, barrier: Arc<Barrier>| {
            let counter = counter.clone();
            async move {
                // Seating a crowd can take longer than the host waits for an answer to its pings.
                let [first, second] = &mut seats;
                tokio::select! {
                    _ = barrier.wait() => {}
                    () = keep_reading(first) => panic!("the host hung up"),
                    () = keep_reading(second) => panic!("the host hung up"),
                }
                let mut pace = interval.map(|interval| {
                    tokio::time::interval_at((Instant::now() + interval * table / tables).into(), interval)
                });
                for rev in 0.. {
                    if let Some(pace) = &mut pace {
                        pace.tick().await;
                    }
                    let played = rev % (DRAW.len() + 1);
                    if let Some(column) = DRAW.get(played..=played) {
                        seats[played % 2]
                            .send(Message::text(format!(r#"{{"type":"drop","rev":{rev},"column":{column}}}"#)))
                            .await
                            .unwrap();
                    } else {
                        for seat in &mut seats {
                            seat.send(Message::text(format!(r#"{{"type":"new_round","rev":{rev}}}"#))).await.unwrap();
                        }
                    }
                    let next = format!("\"rev\":{},", rev + 1);
                    for seat in &mut seats {
                        await_text(seat, &next).await;
                    }
                    counter.fetch_add((played < DRAW.len()).into(), Ordering::Relaxed);
                    if reconnects && rev % 10 == 0 {
                        seats[rev / 10 % 2] = join(&address, table, rev / 10 % 2).await;
                    }
                }
            }
        };
        let thread = thread::spawn(move || {
            tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap().block_on(async {
                for table in 0..tables {
                    let seats = [join(&address, table, 0).await, join(&address, table, 1).await];
                    tokio::spawn(play(table, seats, address.clone(), barrier.clone()));
                }
                barrier.wait().await;
                seated.send(()).unwrap();
                _ = stopped.await;
            });
        });
        all_seated.blocking_recv().unwrap();
        Self { drops, stop: Some(stop), thread: Some(thread) }
    }

    pub fn drops(&self) -> u64 {
        self.drops.load(Ordering::Relaxed)
    }
}

/// The builds take turns, with a new host each time. A host takes 4,096 connections, so the larger size is 2,000 tables.
pub fn throughput(scale: u32) {
    let tables = (1000 * scale).min(2000);
    let mut totals = BTreeMap::<_, (u64, Duration, Duration)>::new();
    for _ in 0..3 {
        for (build, host) in builds::hosts() {
            let crowd = Crowd::start(&host, tables, None, false);
            let (start, drops_before, cpu_before) = (Instant::now(), crowd.drops(), cpu_time(host.pid()));
            thread::sleep(Duration::from_secs(6));
            let (drops, time, cpu) = totals.entry(build).or_default();
            *drops += crowd.drops() - drops_before;
            *time += start.elapsed();
            *cpu += cpu_time(host.pid()) - cpu_before;
        }
    }
    for (build, (drops, time, cpu)) in totals {
        let rate = drops as f64 / time.as_secs_f64();
        println!(
            "{tables} tables, {build}: {rate:.0} durable moves a second; host CPU {:.1?} a move",
            cpu / drops as u32
        );
    }
}
