//! The null-window search. It answers one question: does the player to move score at least `goal`?

mod cpu;
mod lanes;
mod order;
mod pairing;
mod table;
mod threads;
mod weights;

use std::hint::select_unpredictable;

use four_protocol::COLUMNS;

pub use self::cpu::Kernel;
use self::cpu::{Compiled, Expand};
use self::lanes::{LANE_CELLS, LANES, Lanes};
pub use self::order::{FEATURES, Weights};
use self::pairing::Pairing;
pub use self::pairing::waiter_wins_by_pairing;
pub use self::table::Table;
pub use self::threads::Threads;
use crate::book::Book;
use crate::bounds::Bounds;
use crate::cancel::Cancel;
use crate::position::{Position, win_with};

/// About a tenth of a millisecond.
const NODES_BETWEEN_POLLS: u64 = 512;
/// Past this many discs, subtrees are too small to be worth sharing out.
const SHARED_DISCS: i32 = 26;

/// The search was cancelled, ran out of nodes, or was overtaken by another thread.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Stopped;

/// What a search works with. Threads on one question have the same.
#[derive(Clone, Copy)]
pub struct Tools<'a> {
    pub table: table::Slots<'a>,
    pub book: Book<'a>,
    pub weights: &'a Weights,
    pub kernel: Kernel,
    pub cancel: &'a Cancel,
}

/// A position whose score is not evident, with what its parent has worked out about it.
#[derive(Clone, Copy)]
pub struct Node {
    pub position: Position,
    pub waiter_threats: u64,
    pub safe_landings: u64,
}

impl Node {
    #[inline(always)]
    pub fn new(position: Position) -> Self {
        let waiter_threats = position.waiter_threats();
        Self { position, waiter_threats, safe_landings: position.safe_landings(waiter_threats) }
    }
}

/// One thread's search. A node is a position with a choice of moves.
pub struct Search<'a> {
    tools: Tools<'a>,
    expand: Compiled<Self>,
    threads: Option<&'a Threads>,
    pub nodes: u64,
    node_limit: u64,
    next_poll: u64,
}

impl<'a> Search<'a> {
    pub fn new(tools: Tools<'a>, threads: Option<&'a Threads>, node_limit: u64) -> Self {
        Self { tools, expand: tools.kernel.compile(), threads, nodes: 0, node_limit, next_poll: 0 }
    }

    /// The score of `position` must not be evident.
    pub fn reaches(&mut self, position: Position, goal: i32) -> Result<bool, Stopped> {
        self.visit(Node::new(position), table::hash(position.key()), goal)
    }

    /// Answers from the table, which may have learnt something since the parent looked, or else adds the answer to it.
    #[inline(always)]
    fn visit(&mut self, node: Node, hash: u64, goal: i32) -> Result<bool, Stopped> {
        let probe = self.tools.table.part(node.position.discs()).probe(hash);
        if let Some(reached) = probe.bounds().settle(goal) {
            return Ok(reached);
        }
        let nodes_before = self.nodes;
        let reached = self.expand.run(self, node, goal)?;
        probe.record(Bounds::proven(goal, reached), self.nodes - nodes_before);
        Ok(reached)
    }

    /// With `WIDE` vectors, the loops over lanes have no branches, so that the compiler turns each into a few
    /// instructions. Without them each lane costs its full price, so whatever is not needed is skipped.
    #[inline(always)]
    fn branch<const WIDE: bool>(&mut self, node: Node, goal: i32) -> Result<bool, Stopped> {
        self.nodes += 1;
        if self.nodes >= self.next_poll {
            self.poll()?;
        }
        let Node { position, safe_landings, .. } = node;
        let discs = position.discs();
        let table = self.tools.table.part(discs + 1);
        let first_player = discs % 2 == 0;
        let lanes = |count| Lanes::<WIDE>::new(count, safe_landings);

        // Ask for the children's table entries first, and work while they are on their way.
        let mut hashes = [0; LANES];
        for lane in lanes(LANES) {
            hashes[lane] = table::hash(position.after(safe_landings & LANE_CELLS[lane]).key());
        }
        for lane in lanes(COLUMNS) {
            table.probe(hashes[lane]).prefetch();
        }

        let style = self.tools.weights.style(first_player, goal > 0);
        let (mut threats, mut replies, mut merits) = ([0; LANES], [0; LANES], [0; LANES]);
        let mut pairings = [Pairing::default(); LANES];
        let mut sufficient = 0;
        for lane in lanes(LANES) {
            let landing = safe_landings & LANE_CELLS[lane];
            let child = Node::new(position.after(landing));
            let pairing = pairing::pair_up(child.position, child.waiter_threats, first_player);
            let proven = (pairing.mover_lines == 0) & (-pairing.ceiling >= i64::from(goal));
            sufficient |= if proven | (child.safe_landings == 0) { landing } else { 0 };
            (threats[lane], replies[lane]) = (child.waiter_threats, child.safe_landings);
            if WIDE {
                merits[lane] = style.merit(node, child, &pairing);
            } else if sufficient == 0 {
                pairings[lane] = pairing;
            } else {
                break;
            }
        }
        if sufficient != 0 {
            return Ok(true);
        }
        if goal > win_with(discs + 5).max(0) {
            return Ok(false);
        }
        let child = |lane: usize| Node {
            position: position.after(safe_landings & LANE_CELLS[lane]),
            waiter_threats: threats[lane],
            safe_landings: replies[lane],
        };

        let mut queue = order::Queue::default();
        let mut undecided = 0;
        for lane in lanes(COLUMNS) {
            let landing = safe_landings & LANE_CELLS[lane];
            let mut known = table.probe(hashes[lane]).bounds();
            if discs < Book::MAX_DISCS && landing != 0 {
                known = known.and(self.booked(position.after(landing)));
            }
            sufficient |= select_unpredictable(known.upper <= -goal, landing, 0);
            let wanted = (landing != 0) & (known.lower <= -goal);
            undecided |= select_unpredictable(wanted, landing, 0);
            queue.set(lane, merits[lane] + style.cell_merit(landing), wanted);
        }
        if sufficient != 0 {
            return Ok(true);
        }
        if !WIDE && !undecided.is_power_of_two() {
            for lane in Lanes::<WIDE>::new(COLUMNS, undecided) {
                let merit = style.merit(node, child(lane), &pairings[lane]);
                queue.set(lane, merit + style.cell_merit(undecided & LANE_CELLS[lane]), true);
            }
        }

        let threads = if discs < SHARED_DISCS { self.threads } else { None };
        let mut first_move = true;
        while let Some((lane, postponed)) = queue.pop() {
            let hash = hashes[lane];
            if let Some(threads) = threads {
                // The first move usually settles the node, so all threads go into it together.
                if !first_move && !postponed && threads.is_in(hash) {
                    queue.postpone(lane);
                    continue;
                }
                threads.enter(hash);
            }
            let refuted = self.visit(child(lane), hash, 1 - goal)?;
            if let Some(threads) = threads {
                threads.leave(hash);
            }
            if !refuted {
                return Ok(true);
            }
            first_move = false;
        }
        Ok(false)
    }

    #[cold]
    fn booked(&self, position: Position) -> Bounds {
        self.tools.book.bounds(position)
    }

    #[cold]
    fn poll(&mut self) -> Result<(), Stopped> {
        // More often at first: without huge pages, the first nodes on a new table wait for their memory.
        self.next_poll = self.nodes + (self.nodes / 8).min(NODES_BETWEEN_POLLS);
        let overtaken = self.threads.is_some_and(Threads::are_stopped);
        if overtaken || self.nodes > self.node_limit || self.tools.cancel.is_cancelled() {
            Err(Stopped)
        } else {
            Ok(())
        }
    }
}

impl Expand for Search<'_> {
    type Answer = Result<bool, Stopped>;

    /// Plays out forced moves, which need neither the table nor an order, and then branches.
    #[inline(always)]
    fn expand<const WIDE: bool>(&mut self, mut node: Node, mut goal: i32) -> Result<bool, Stopped> {
        let mut same_mover = true;
        loop {
            let discs = node.position.discs();
            if node.safe_landings == 0 {
                return Ok((goal <= -win_with(discs + 2)) == same_mover);
            }
            if let Some(reached) = Bounds::unless_evident(discs).settle(goal) {
                return Ok(reached == same_mover);
            }
            if !node.safe_landings.is_power_of_two() {
                return Ok(self.branch::<WIDE>(node, goal)? == same_mover);
            }
            node = Node::new(node.position.after(node.safe_landings));
            goal = 1 - goal;
            same_mover = !same_mover;
            if discs < Book::MAX_DISCS
                && let Some(reached) = self.booked(node.position).settle(goal)
            {
                return Ok(reached == same_mover);
            }
        }
    }
}
