//! This machine's own engine, at work on another thread, so that study needs no host and holds up no key.

use std::panic::{self, AssertUnwindSafe};
use std::sync::{Arc, Mutex, PoisonError};
use std::thread;

use four_engine::{Cancel, Engine, Question, Settings};
use four_protocol::{ErrorCode, Refusal, Reply};
use tokio::sync::mpsc;

pub struct Coach {
    engine: Arc<Mutex<Option<Engine>>>,
    asked: Option<Question>,
    cancel: Cancel,
    sender: mpsc::UnboundedSender<Reply>,
    replies: mpsc::UnboundedReceiver<Reply>,
}

impl Coach {
    pub fn new() -> Self {
        let (sender, replies) = mpsc::unbounded_channel();
        Self { engine: Arc::default(), asked: None, cancel: Cancel::default(), sender, replies }
    }

    /// Drops what the engine is doing for `question`, unless that is what it was last asked.
    pub fn ask(&mut self, question: Option<Question>) {
        if question == self.asked {
            return;
        }
        std::mem::take(&mut self.cancel).cancel();
        self.asked.clone_from(&question);
        let Some(question) = question else { return };
        let (engine, cancel, sender) = (self.engine.clone(), self.cancel.clone(), self.sender.clone());
        let work = move || {
            // On Linux this lowers only this thread and the search threads that it starts.
            #[cfg(target_os = "linux")]
            let _ = rustix::process::nice(10);
            let mut slot = engine.lock().unwrap_or_else(PoisonError::into_inner);
            let engine = slot.get_or_insert_with(|| Engine::new(Settings::default()));
            let answer = || engine.answer(&question, &cancel, |reply| _ = sender.send(reply));
            if panic::catch_unwind(AssertUnwindSafe(answer)).is_err() {
                // The panic may have left its table half written.
                *slot = None;
                _ = sender.send(failure("The engine failed on this position, and has started afresh."));
            }
        };
        if let Err(cause) = thread::Builder::new().name("coach".into()).spawn(work) {
            _ = self.sender.send(failure(&format!("The engine cannot start: {cause}.")));
        }
    }

    /// Safe to cancel. It may still answer an earlier question.
    pub async fn next(&mut self) -> Reply {
        match self.replies.recv().await {
            Some(reply) => reply,
            None => std::future::pending().await,
        }
    }

    /// Waits for the reply to `question` that `pick` takes.
    pub async fn answer<T>(&mut self, question: Question, pick: impl Fn(Reply) -> Option<T>) -> Result<T, Refusal> {
        self.ask(None);
        self.ask(Some(question));
        loop {
            match self.next().await {
                Reply::Error(refusal) => return Err(refusal),
                reply => {
                    if let Some(answer) = pick(reply) {
                        return Ok(answer);
                    }
                }
            }
        }
    }
}

impl Drop for Coach {
    fn drop(&mut self) {
        self.cancel.cancel();
    }
}

fn failure(message: &str) -> Reply {
    Reply::Error(Refusal::new(ErrorCode::EngineBusy, message))
}
