//! The one thread that owns the store. It commits whatever has queued up as one batch.

use std::io;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use anyhow::Result;

use super::backup::Backup;
use super::checkpoint::REFUSED_BYTES;
use super::entries::{LARGEST_GAME, LARGEST_ROUND};
use super::{Store, contain};
use crate::game::{Read, Round, Save};
use crate::lobby::{Admission, TableId};

/// A batch of this many shows that the host is crowded.
const CROWDED_BATCH: usize = 4;
const GATHERING_PER_SAVE: Duration = Duration::from_micros(80);
const LONGEST_GATHERING: Duration = Duration::from_millis(3);
const ADMISSION_RETRY: Duration = Duration::from_secs(1);

pub enum Report {
    /// Whether the saves of these tables are on the disk. If not, none of them is.
    Saved { tables: Vec<TableId>, durable: bool },
    /// `None` if the store could not be read.
    Read { table: TableId, rounds: Option<Vec<Round>> },
}

enum WriterJob {
    Save(TableId, Save),
    Read(TableId, Read),
    Keep(Admission),
}

/// Does its jobs in the order given. Dropping it finishes them and closes the store.
pub struct Writer {
    queue: Option<mpsc::Sender<WriterJob>>,
    thread: Option<JoinHandle<()>>,
}

impl Writer {
    pub fn spawn(store: Store, report: impl Fn(Report) + Send + 'static) -> io::Result<Self> {
        let (queue, jobs) = mpsc::channel();
        let work = move || Worker::new(store, jobs, report).run();
        Ok(Self { queue: Some(queue), thread: Some(thread::Builder::new().name("store".into()).spawn(work)?) })
    }

    /// Says whether the thread is still there to report on it.
    pub fn save(&self, table: TableId, save: Save) -> bool {
        self.send(WriterJob::Save(table, save))
    }

    /// Says whether the thread is still there to report on it.
    pub fn read(&self, table: TableId, read: Read) -> bool {
        self.send(WriterJob::Read(table, read))
    }

    /// A failure is logged, and tried again.
    pub fn keep_admission(&self, admission: Admission) {
        self.send(WriterJob::Keep(admission));
    }

    fn send(&self, job: WriterJob) -> bool {
        self.queue.as_ref().is_some_and(|queue| queue.send(job).is_ok())
    }
}

impl Drop for Writer {
    fn drop(&mut self) {
        self.queue = None;
        if let Some(thread) = self.thread.take() {
            _ = thread.join();
        }
    }
}

struct Worker<R> {
    store: Store,
    jobs: Receiver<WriterJob>,
    report: R,
    /// The job that ended the last batch.
    next: Option<WriterJob>,
    backup: Backup,
    /// Why the last commit failed.
    trouble: Option<String>,
    /// One that could not be written, and when that was last tried.
    unkept: Option<(Admission, Instant)>,
}

impl<R: Fn(Report)> Worker<R> {
    fn new(store: Store, jobs: Receiver<WriterJob>, report: R) -> Self {
        Self { backup: Backup::new(&store), store, jobs, report, next: None, trouble: None, unkept: None }
    }

    fn run(mut self) {
        loop {
            let job = match self.next.take().map_or_else(|| self.jobs.recv_timeout(self.idle_time()), Ok) {
                Ok(job) => Some(job),
                Err(RecvTimeoutError::Timeout) => None,
                Err(RecvTimeoutError::Disconnected) => break,
            };
            // Tables wait for this thread, so it must outlive a panic. Even logging panics, once standard error is
            // closed.
            _ = contain(|| {
                match job {
                    Some(WriterJob::Save(table, save)) => self.save_batch(table, save),
                    Some(WriterJob::Read(table, read)) => self.read(table, &read),
                    Some(WriterJob::Keep(admission)) => self.keep(admission),
                    None => {}
                }
                self.keep_again_after(ADMISSION_RETRY);
                self.backup.step(&self.store);
                Ok(())
            });
        }
        self.keep_again_after(Duration::ZERO);
        self.backup.finish(&self.store);
    }

    fn idle_time(&self) -> Duration {
        let longest = if self.unkept.is_some() { ADMISSION_RETRY } else { Duration::MAX };
        self.backup.due_in(&self.store).map_or(longest, |due_in| due_in.min(longest))
    }

    /// Takes in the saves that wait behind `first`, as far as a refusal of them all fits into its reserved space.
    fn save_batch(&mut self, table: TableId, first: Save) {
        let mut bytes = most_bytes(&first);
        let (mut tables, mut saves) = (vec![table], vec![first]);
        for job in self.jobs.try_iter() {
            match job {
                WriterJob::Save(table, save) if bytes + most_bytes(&save) <= REFUSED_BYTES => {
                    bytes += most_bytes(&save);
                    tables.push(table);
                    saves.push(save);
                }
                other => {
                    self.next = Some(other);
                    break;
                }
            }
        }
        let outcome = self.store.commit(&saves);
        (self.report)(Report::Saved { tables, durable: outcome.is_ok() });
        self.log_change(outcome);
        // A commit costs sled a dozen thread switches however small it is, so a crowded host lets the next batch grow.
        if saves.len() >= CROWDED_BATCH && self.next.is_none() {
            thread::sleep(LONGEST_GATHERING.min(GATHERING_PER_SAVE * saves.len() as u32));
        }
    }

    /// Logs each cause of trouble once, and its end.
    fn log_change(&mut self, outcome: Result<()>) {
        let now = outcome.err().map(|cause| format!("{cause:#}"));
        if now == self.trouble {
            return;
        }
        self.trouble = now;
        match &self.trouble {
            Some(cause) => tracing::error!("cannot save, so moves are refused: {cause}"),
            None => tracing::info!("saving works again"),
        }
    }

    fn read(&mut self, table: TableId, read: &Read) {
        match self.store.read(read) {
            Ok(rounds) => (self.report)(Report::Read { table, rounds: Some(rounds) }),
            Err(cause) => {
                (self.report)(Report::Read { table, rounds: None });
                if self.trouble.is_none() {
                    tracing::warn!("cannot read past rounds: {cause:#}");
                }
            }
        }
    }

    fn keep(&mut self, admission: Admission) {
        let failed_before = self.unkept.take().is_some();
        if let Err(cause) = self.store.folder().keep_admission(&admission) {
            self.unkept = Some((admission, Instant::now()));
            if !failed_before {
                tracing::error!("cannot save whom the host lets in, so a restart would forget the change: {cause}");
            }
        }
    }

    fn keep_again_after(&mut self, pause: Duration) {
        if let Some((admission, tried)) = &self.unkept
            && tried.elapsed() >= pause
        {
            self.keep(admission.clone());
        }
    }
}

fn most_bytes(save: &Save) -> usize {
    save.games.len() * LARGEST_GAME + save.rounds.len() * LARGEST_ROUND
}
