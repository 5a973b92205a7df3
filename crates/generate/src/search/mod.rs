//! Search on compiled code. It keeps a snapshot of every state with something new, and plays on from one of them.

mod accounts;
mod atlas;
mod drift;
mod expedition;
mod gauge;
mod lap;
mod moves;
mod novelty;
mod values;

pub(crate) use values::rounded;

use crate::Aim;
use crate::ledger::{Ledger, Quarry, Spare};
use crate::player::{Halt, Player, Script, Snapshot};
use accounts::Accounts;
use atlas::Atlas;

use fastrand::Rng;
use ironbird_ir::Word;
use ironbird_ir::model::Signal;
use lap::Lap;
use novelty::{Features, Novelty};
use std::ops::Range;
use values::Values;

/// The most words that all snapshots hold together.
const MOST_WORDS: usize = 24 << 20;

struct Node {
    snapshot: Snapshot,
    /// How often search has gone on from it, with a handicap for one that is only a new pair.
    visits: u32,
    /// The focus that led to it.
    focus: Range<usize>,
}

pub(crate) struct Search {
    pub quarry: Quarry,
    /// For each mark, whether this search has set it.
    seen: Vec<bool>,
    /// The work of all its rounds.
    spent: u64,
    rng: Rng,
    values: Values,
    features: Features,
    nodes: Vec<Node>,
    words: usize,
    /// The nodes that set a mark or show a new value, oldest first.
    landmarks: Vec<usize>,
    /// The player's work when the latest of them was found.
    progressed: u64,
    /// The inputs that the present rollout changes.
    focus: Range<usize>,
    /// Whether the ledger has changed since the wanted marks were worked out.
    has_news: bool,
    /// How many ticks one wait may take where it cannot leap. It grows with the work so far.
    stamina: u64,
    /// The state before the present move.
    before: Snapshot,
    /// It is empty until the first expedition, and kept up only during one.
    atlas: Atlas,
    is_exploring: bool,
    /// How many of the nodes the atlas has seen.
    charted: usize,
    accounts: Accounts,
    laps: Vec<Lap>,
}

/// A search with what it works on.
struct Round<'a, 'b> {
    search: &'a mut Search,
    player: &'a mut Player<'b>,
    ledger: &'a mut Ledger<'b>,
}

impl Search {
    pub fn new(player: &Player, seed: u64, quarry: Quarry) -> Self {
        let root = Node { snapshot: player.now.clone(), visits: 0, focus: 0..0 };
        Search {
            quarry,
            seen: vec![false; player.stage.coverage.marks.len()],
            spent: 0,
            rng: Rng::with_seed(seed),
            values: Values::mine(player),
            features: Features::new(player.stage),
            nodes: vec![root],
            words: 0,
            landmarks: Vec::new(),
            progressed: 0,
            focus: 0..0,
            has_news: false,
            stamina: 2048,
            before: Snapshot::default(),
            atlas: Atlas::default(),
            is_exploring: false,
            charted: 0,
            accounts: Accounts::default(),
            laps: Vec::new(),
        }
    }

    pub fn landmarks(&self) -> impl DoubleEndedIterator<Item = &Snapshot> + ExactSizeIterator {
        self.landmarks.iter().map(|&node| &self.nodes[node].snapshot)
    }

    /// Whether it has met long waits that nothing leaps over.
    pub fn toils(&self) -> bool {
        self.accounts.are_long()
    }

    /// How many marks it has set, and how many places it has been to.
    pub fn finds(&self) -> [usize; 2] {
        [self.seen.iter().filter(|&&seen| seen).count(), self.atlas.outposts.len()]
    }

    /// Searches until no mark is open, or nothing new has come of `patience` work. It does a tenth of that in any case.
    pub fn round<'b>(&mut self, player: &mut Player<'b>, ledger: &mut Ledger<'b>, patience: u64) {
        let patience = patience * (player.stage.inputs.len() / moves::FOCUS).clamp(1, 4) as u64;
        let began = player.work;
        self.progressed = began;
        let mut round = Round { search: self, player, ledger };
        let mut is_open = round.want_open();
        while !round.player.clock.is_spent() {
            round.rollout();
            if std::mem::take(&mut round.search.has_news) {
                is_open = round.want_open();
            }
            let (idle, spent) = (round.player.work - round.search.progressed, round.player.work - began);
            // New values may never run out, and the prover has to get its turn.
            if idle > patience || spent > 6 * patience || (!is_open && spent > patience / 10) {
                break;
            }
        }
        self.spent += player.work - began;
        self.stamina = (self.spent / 8).clamp(self.stamina, 1 << 22);
    }

    /// The value that goes on as a numeric input went from `before`, within its range.
    pub fn onward(&self, signal: &Signal, before: Word, now: Word) -> Option<Word> {
        self.values.onward(signal, before, now)
    }

    /// Gives a few inputs new values.
    pub fn shake(&mut self, player: &mut Player) {
        let inputs = &player.stage.inputs;
        let (surely, busy) = (self.rng.usize(..inputs.len().max(1)), [0.0, 0.1, 0.5, 1.0][self.rng.usize(..4)]);
        for (position, &input) in inputs.iter().enumerate() {
            if position == surely || self.rng.f32() < busy {
                player.set(position, self.values.pick(player, input, &mut self.rng));
            }
        }
    }

    /// Plays a script that was found elsewhere, and keeps what it reaches. `trusted` is a hazard that it may end in
    /// before the tick's assumptions are worked out.
    pub fn adopt<'b>(&mut self, player: &mut Player<'b>, ledger: &mut Ledger<'b>, script: &Script, trusted: Aim) {
        let mut round = Round { search: self, player, ledger };
        round.want_open();
        let mut result = round.player.play(script);
        while result == Err(Halt::Alert) {
            result = round.notice(result).and_then(|()| round.player.resume(script));
        }
        match result {
            Err(Halt::Trap(trap))
                if round.player.stage.hazard_at.get(&trap.site).map(|&at| Aim::Hazard(at)) == Some(trusted) =>
            {
                round.ledger.reach(trusted, script);
            }
            Ok(()) => round.keep(Novelty::Value),
            Err(_) => {}
        }
    }
}

impl Round<'_, '_> {
    /// Tells whether any mark is open.
    fn want_open(&mut self) -> bool {
        let (open, guides) =
            (self.ledger.unmet_marks(self.search.quarry), self.player.stage.coverage.guides.iter().copied());
        let guides = guides.filter(|&guide| !self.search.seen[guide]);
        self.player.want_only(open.iter().copied().chain(guides));
        !open.is_empty()
    }

    fn choose_node(&mut self) -> usize {
        let Search { rng, nodes, landmarks, .. } = &mut *self.search;
        let mut candidate = || match rng.u8(..8) {
            0..3 if !landmarks.is_empty() => landmarks[rng.usize(landmarks.len().saturating_sub(8)..landmarks.len())],
            3..5 if !landmarks.is_empty() => landmarks[rng.usize(..landmarks.len())],
            _ => rng.usize(..nodes.len()),
        };
        let candidates = [candidate(), candidate(), candidate()];
        let cost = |&node: &usize| nodes[node].visits as usize + nodes[node].snapshot.script.changes.len() / 16;
        let chosen = if rng.u8(..16) == 0 { 0 } else { candidates.into_iter().min_by_key(cost).unwrap_or(0) };
        nodes[chosen].visits += 1;
        chosen
    }

    fn rollout(&mut self) {
        let node = self.choose_node();
        if self.player.restore(&self.search.nodes[node].snapshot).is_err() {
            self.player.work += 1;
            return;
        }
        self.search.focus = self.focus(self.search.nodes[node].focus.clone());
        let (style, moves) = (self.style(), self.search.rng.usize(2..24));
        (0..moves).try_for_each(|_| self.try_move(style)).ok();
    }

    /// A move that ends the run is taken back.
    fn try_move(&mut self, style: moves::Style) -> Result<(), Halt> {
        self.search.before.memory.clone_from(&self.player.now.memory);
        self.search.before.script.clone_from(&self.player.now.script);
        self.player.work += 4;
        match self.make_move(style) {
            Err(_) if !self.player.clock.is_spent() => self.player.restore(&self.search.before),
            result => result,
        }
    }

    /// Holds the inputs up to a tick, and takes in all that happens.
    fn hold_until(&mut self, end: u64) -> Result<(), Halt> {
        while self.player.tick() < end {
            let result = self.player.hold_until(end);
            self.notice(result)?;
        }
        Ok(())
    }

    /// Takes in what the latest ticks brought. An alert is no reason to stop.
    fn notice(&mut self, result: Result<(), Halt>) -> Result<(), Halt> {
        let mut novelty = Novelty::None;
        match result {
            Ok(()) => {}
            Err(Halt::Alert) => {
                for mark in self.player.take_marks() {
                    self.search.seen[mark] = true;
                    self.ledger.reach(Aim::Mark(mark), &self.player.now.script);
                }
                (self.search.has_news, novelty) = (true, Novelty::Value);
            }
            Err(Halt::Trap(trap)) if self.player.is_allowed() => {
                if let Some(&hazard) = self.player.stage.hazard_at.get(&trap.site) {
                    self.note_fault(Aim::Hazard(hazard));
                }
                return result;
            }
            Err(_) => return result,
        }
        let novelty = novelty.max(self.search.features.look(&self.player.now.memory));
        self.keep(novelty);
        if self.search.is_exploring {
            self.search.atlas.look(&self.player.now, &self.search.focus);
        }
        Ok(())
    }

    /// Whether a search for something else runs into a fault depends on how long it goes on.
    fn note_fault(&mut self, aim: Aim) {
        let script = &self.player.now.script;
        if self.search.quarry.includes(Quarry::Faults) {
            self.ledger.reach(aim, script);
        } else if self.ledger.fate(aim).is_open() && !self.ledger.spares.contains_key(&aim) {
            let is_extreme = crate::suite::is_extreme(self.player, script);
            self.ledger.spares.insert(aim, Spare { script: script.clone(), is_ideal: false, is_extreme });
        }
    }

    fn keep(&mut self, novelty: Novelty) {
        let (search, now) = (&mut *self.search, &self.player.now);
        let room = if novelty == Novelty::Value { MOST_WORDS } else { MOST_WORDS / 2 };
        if novelty == Novelty::None || search.words > room {
            return;
        }
        if novelty == Novelty::Value {
            search.landmarks.push(search.nodes.len());
            search.progressed = self.player.work;
        }
        search.words += now.memory.len() + 3 * now.script.changes.len();
        let visits = u32::from(novelty != Novelty::Value);
        search.nodes.push(Node { snapshot: now.clone(), visits, focus: search.focus.clone() });
    }
}
