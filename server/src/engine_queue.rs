//! The engine's thread and its bounded queue, for hints, the coach and the computer's moves. Jobs take turns, so that
//! a long one holds up nobody for long.

use std::collections::VecDeque;
use std::net::IpAddr;
use std::panic::{self, AssertUnwindSafe};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

use four_engine::{Cancel, Cancelled, Engine, Settings};
use four_protocol::{Column, ErrorCode, Refusal, Reply, Strength};
use four_rules::Board;

use crate::table::{ComputerTask, EngineTask};
use crate::timers;

const QUEUE_LIMIT: usize = 32;
const JOBS_PER_ADDRESS: usize = 4;
/// A job that runs out of its turn goes to the back with the next length. The engine's table keeps its progress.
const TURN_SECONDS: [u64; 8] = [2, 2, 8, 8, 8, 8, 8, 8];
/// How long an idle engine keeps what it has proven, and the memory for that.
const MEMORY_KEPT_FOR: Duration = Duration::from_secs(50);
/// On a clock the computer thinks for this part of its time at most, and then moves at a strength that answers at once.
const SHARE_OF_TIME: u32 = 5;
const HURRIED: Strength = Strength::of_level(3);
const OUT_OF_TIME: &str = "The engine ran out of time. Ask again to let it go on.";
const FAILED: &str = "The engine failed on this position, and has started afresh. Ask again.";

type Search = Box<dyn FnMut(&mut Engine, &Cancel) -> Result<(), Cancelled> + Send>;
/// Gets the reason.
type GiveUp = Box<dyn FnOnce(&str) + Send>;

struct EngineJob {
    peer: Option<IpAddr>,
    work: Search,
    give_up: GiveUp,
    cancel: Cancel,
    turns_taken: usize,
}

#[derive(Default)]
struct Queue {
    jobs: VecDeque<EngineJob>,
    /// The thread, which owns the engine, ends once it has been idle for a while.
    running: bool,
}

#[derive(Clone)]
pub struct EngineQueue {
    queue: Arc<Mutex<Queue>>,
    filled: Arc<Condvar>,
    memory_kept_for: Duration,
}

impl Default for EngineQueue {
    fn default() -> Self {
        Self { queue: Arc::default(), filled: Arc::default(), memory_kept_for: MEMORY_KEPT_FOR }
    }
}

/// Dropping it stops the job.
pub struct JobHandle(Cancel);

impl Drop for JobHandle {
    fn drop(&mut self) {
        self.0.cancel();
    }
}

fn busy(message: &str) -> Refusal {
    Refusal::new(ErrorCode::EngineBusy, message)
}

impl EngineQueue {
    /// `deliver` gets the answer or an error.
    pub fn answer(
        &self,
        peer: Option<IpAddr>,
        question: EngineTask,
        deliver: impl Fn(Reply) + Clone + Send + 'static,
    ) -> Result<JobHandle, Refusal> {
        let report = deliver.clone();
        let give_up = move |reason: &str| report(Reply::Error(busy(reason)));
        // A job that needs another turn starts again, and must not give its hint twice.
        let mut has_hinted = false;
        let work = move |engine: &mut Engine, cancel: &Cancel| {
            let (rev, board) = match &question {
                EngineTask::Study(question) => return engine.answer(question, cancel, &deliver),
                &EngineTask::Hint { rev, ref board } => (rev, board),
            };
            if !has_hinted {
                let Some(hint) = engine.hint(board, cancel)? else { return Ok(()) };
                let is_exact = hint.is_exact();
                deliver(Reply::Hint { rev, hint });
                has_hinted = true;
                if is_exact {
                    return Ok(());
                }
            }
            if let Some(hint) = engine.analysis(board, cancel)?.hint {
                deliver(Reply::ExactHint { rev, hint });
            }
            Ok(())
        };
        self.submit(peer, work, give_up)
    }

    /// The computer's move. The work counts against `peer`, its opponent.
    pub async fn choose(&self, peer: Option<IpAddr>, task: &ComputerTask) -> Column {
        let time_to_think = task.time_left.map_or(Duration::MAX, |left| left / SHARE_OF_TIME);
        let ask = |strength| self.try_to_choose(peer, task.board.clone(), strength);
        loop {
            let choice = match tokio::time::timeout(time_to_think, ask(task.strength)).await {
                Ok(choice) => choice,
                Err(_) => ask(task.strength.min(HURRIED)).await,
            };
            if let Some(column) = choice {
                return column;
            }
            tokio::time::sleep(timers::RETRY).await;
        }
    }

    async fn try_to_choose(&self, peer: Option<IpAddr>, board: Board, strength: Strength) -> Option<Column> {
        let (chosen, mut choice) = tokio::sync::mpsc::channel(1);
        let seed = fastrand::u64(..);
        let work = move |engine: &mut Engine, cancel: &Cancel| {
            _ = chosen.try_send(engine.choose(&board, strength, seed, cancel)?);
            Ok(())
        };
        let _job = self.submit(peer, work, |_| ()).ok()?;
        choice.recv().await?
    }

    fn submit(
        &self,
        peer: Option<IpAddr>,
        work: impl FnMut(&mut Engine, &Cancel) -> Result<(), Cancelled> + Send + 'static,
        give_up: impl FnOnce(&str) + Send + 'static,
    ) -> Result<JobHandle, Refusal> {
        let mut queue = self.queue();
        queue.jobs.retain(|job| !job.cancel.is_cancelled());
        let from_peer = queue.jobs.iter().filter(|job| job.peer == peer).count();
        if queue.jobs.len() >= QUEUE_LIMIT || from_peer >= JOBS_PER_ADDRESS {
            return Err(busy("The engine is busy. Try again in a moment."));
        }
        if !queue.running {
            let engine_queue = self.clone();
            let spawned = thread::Builder::new().name("engine".into()).spawn(move || engine_queue.work_off_queue());
            spawned.map_err(|cause| busy(&format!("The engine cannot start: {cause}.")))?;
            queue.running = true;
        }
        let cancel = Cancel::default();
        let (work, give_up) = (Box::new(work), Box::new(give_up));
        queue.jobs.push_back(EngineJob { peer, work, give_up, cancel: cancel.clone(), turns_taken: 0 });
        self.filled.notify_one();
        Ok(JobHandle(cancel))
    }

    fn work_off_queue(&self) {
        // On Linux this lowers only this thread and the search threads that it starts, so moves always go first.
        #[cfg(target_os = "linux")]
        let _ = rustix::process::nice(10);
        let mut engine = None;
        while let Some(job) = self.next_job() {
            let unfinished = take_turn(job, &mut engine);
            self.queue().jobs.extend(unfinished);
        }
    }

    /// `None` tells the thread to end, which gives the engine's memory back.
    fn next_job(&self) -> Option<EngineJob> {
        let waited = self.filled.wait_timeout_while(self.queue(), self.memory_kept_for, |queue| queue.jobs.is_empty());
        let (mut queue, _) = waited.unwrap_or_else(PoisonError::into_inner);
        let job = queue.jobs.pop_front();
        queue.running = job.is_some();
        job
    }

    fn queue(&self) -> MutexGuard<'_, Queue> {
        self.queue.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// Returns the job if it needs another turn.
fn take_turn(mut job: EngineJob, engine: &mut Option<Engine>) -> Option<EngineJob> {
    let turn = job.cancel.with_deadline(Instant::now() + Duration::from_secs(TURN_SECONDS[job.turns_taken]));
    job.turns_taken += 1;
    let work = || (job.work)(engine.get_or_insert_with(|| Engine::new(Settings::default())), &turn);
    match panic::catch_unwind(AssertUnwindSafe(work)) {
        Ok(Ok(())) => {}
        Ok(Err(Cancelled)) if job.cancel.is_cancelled() => {}
        Ok(Err(Cancelled)) if job.turns_taken < TURN_SECONDS.len() => return Some(job),
        Ok(Err(Cancelled)) => (job.give_up)(OUT_OF_TIME),
        Err(_) => {
            tracing::error!("the engine failed, and starts afresh");
            // The panic may have left its table half written.
            *engine = None;
            (job.give_up)(FAILED);
        }
    }
    None
}

#[cfg(test)]
mod tests {
    use std::sync::mpsc;

    use super::*;

    const PATIENCE: Duration = Duration::from_secs(5 * TURN_SECONDS[0]);

    #[test]
    fn one_address_cannot_fill_the_queue_or_keep_the_engine() {
        let engine_queue = EngineQueue::default();
        let endless = |_: &mut Engine, cancel: &Cancel| {
            while !cancel.is_cancelled() {
                thread::park_timeout(Duration::from_millis(1));
            }
            Err(Cancelled)
        };
        let greedy = Some([127, 0, 0, 2].into());
        let mut accepted: Vec<JobHandle> =
            (0..20).filter_map(|_| engine_queue.submit(greedy, endless, |_| ()).ok()).collect();
        assert!(accepted.len() <= JOBS_PER_ADDRESS + 1);
        accepted.truncate(1);

        let (done, finished) = mpsc::channel();
        let quick = move |_: &mut Engine, _: &Cancel| done.send(()).map_err(|_| Cancelled);
        let _job = engine_queue.submit(Some([127, 0, 0, 3].into()), quick, |_| ()).unwrap();
        finished.recv_timeout(PATIENCE).expect("the endless job must give up its turn");
    }

    #[test]
    fn an_idle_engine_gives_its_memory_back() {
        let board = Board::replay(&"5471256622612712".parse::<four_protocol::Moves>().unwrap()).unwrap();
        for (memory_kept_for, is_kept) in [(MEMORY_KEPT_FOR, true), (Duration::from_millis(1), false)] {
            let engine_queue = EngineQueue { memory_kept_for, ..EngineQueue::default() };
            let held_before_a_search = || {
                let (report, held) = mpsc::channel();
                let board = board.clone();
                let search = move |engine: &mut Engine, cancel: &Cancel| {
                    let before = engine.holds_memory();
                    engine.score(&board, cancel)?;
                    report.send((before, engine.holds_memory())).map_err(|_| Cancelled)
                };
                let _job = engine_queue.submit(None, search, |_| ()).unwrap();
                held.recv_timeout(PATIENCE).unwrap()
            };
            assert_eq!(held_before_a_search(), (false, true));
            let start = Instant::now();
            while !is_kept && engine_queue.queue().running && start.elapsed() < PATIENCE {
                thread::yield_now();
            }
            assert_eq!(held_before_a_search(), (is_kept, true));
        }
    }

    #[test]
    fn a_job_that_panics_is_refused_and_the_next_one_runs() {
        let engine_queue = EngineQueue::default();
        let (refuse, refusals) = mpsc::channel();
        let give_up = move |reason: &str| refuse.send(reason.to_string()).unwrap();
        let _faulty = engine_queue.submit(None, |_, _| panic!("on purpose"), give_up).unwrap();
        assert_eq!(refusals.recv_timeout(PATIENCE).unwrap(), FAILED);

        let (done, finished) = mpsc::channel();
        let _sound = engine_queue.submit(None, move |_, _| done.send(()).map_err(|_| Cancelled), |_| ()).unwrap();
        finished.recv_timeout(PATIENCE).expect("the engine stayed busy");
    }
}
