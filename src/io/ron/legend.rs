//! Chooses a character for each kind of cell, and says what a cell has beyond its character.

use crate::build::data;
use crate::graph::{Graph, Kind};
use crate::hash::{HashMap, HashSet};

/// Characters for kinds that have none. They are easy to type and need no escape.
const SPARE: &str = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789!$%&*+-:;<=>?@^_|~";
/// The brackets that a file has around the data of a legend's entry.
const AROUND: usize = 4;
/// How many of the legend's entries are tried as the base of a kind that is not in it.
const TRIED: usize = 100;

pub(super) struct Legend {
    pub entries: Vec<(char, Kind)>,
    /// For each kind of cell on the board, the entry that stands for it.
    entry_of: Vec<u32>,
}

impl Legend {
    /// Keeps the characters that the board was written with, and gives spare ones to its commonest other kinds.
    pub fn new(graph: &Graph) -> Self {
        let fits = |kind: &Kind| kind.details().data.as_ref().is_none_or(|text| data::fits(text, AROUND));
        // However long the legend, some character is left over for plain ground.
        let entries = graph.board.legend.iter().filter(|(_, kind)| fits(kind)).take(1 << 20).cloned().collect();
        let mut legend = Self { entries, entry_of: vec![0; graph.kinds.all.len()] };
        let known: HashMap<Kind, u32> =
            legend.entries.iter().map(|(_, kind)| kind.clone()).zip(0..legend.entries.len() as u32).rev().collect();

        // A named cell has a line of its own anyway, so it earns its kind no character.
        let mut uses: Vec<Option<u32>> = vec![None; graph.kinds.all.len()];
        graph.kind_of[..graph.cells as usize].iter().for_each(|&kind| *uses[kind as usize].get_or_insert(0) += 1);
        for &cell in graph.names.cells.keys() {
            *uses[graph.kind_of[cell as usize] as usize].get_or_insert(1) -= 1;
        }
        let mut kinds: Vec<(usize, u32)> =
            uses.into_iter().enumerate().filter_map(|(kind, uses)| Some((kind, uses?))).collect();
        kinds.sort_by_key(|&(_, uses)| std::cmp::Reverse(uses));

        let mut spare: Vec<char> = ".#".chars().chain(SPARE.chars()).filter(|&symbol| !legend.has(symbol)).collect();
        let mut plain = known.get(&Kind::default()).copied();
        for (index, uses) in kinds {
            let kind = &graph.kinds.all[index];
            let own = known.get(kind).copied().or(plain.filter(|_| *kind == Kind::default())).or_else(|| {
                let symbol = (uses > 0 && fits(kind)).then(|| take_spare(&mut spare, graph, kind))??;
                Some(legend.push(symbol, kind.clone()))
            });
            plain = plain.or(own.filter(|_| *kind == Kind::default()));
            legend.entry_of[index] = own.or_else(|| legend.closest_entry(kind)).unwrap_or_else(|| {
                *plain.get_or_insert_with(|| {
                    let symbol = take_spare(&mut spare, graph, &Kind::default());
                    let symbol = symbol.or_else(|| legend.unused()).unwrap_or('.');
                    legend.push(symbol, Kind::default())
                })
            });
        }
        legend
    }

    pub fn has(&self, symbol: char) -> bool {
        self.entries.iter().any(|entry| entry.0 == symbol)
    }

    fn unused(&self) -> Option<char> {
        let used: HashSet<char> = self.entries.iter().map(|entry| entry.0).collect();
        ('À'..=char::MAX).find(|symbol| !used.contains(symbol))
    }

    fn push(&mut self, symbol: char, kind: Kind) -> u32 {
        self.entries.push((symbol, kind));
        self.entries.len() as u32 - 1
    }

    /// The entry that the fewest fields can be laid over to give `kind`.
    fn closest_entry(&self, kind: &Kind) -> Option<u32> {
        let tried = self.entries.iter().take(TRIED).zip(0..);
        tried.filter_map(|((_, base), entry)| Some((differences(base, kind)?, entry))).min().map(|(_, entry)| entry)
    }

    /// The character of a cell, and the kind that it stands for.
    pub fn entry(&self, graph: &Graph, cell: u32) -> &(char, Kind) {
        &self.entries[self.entry_of[graph.kind_of[cell as usize] as usize] as usize]
    }

    /// Whether a file can leave it out.
    pub fn is_default(&self) -> bool {
        self.entries.iter().all(|entry| *entry == ('.', Kind::default()) || *entry == ('#', Kind::wall()))
    }
}

/// A spare character, if possible one that suggests the kind. `.` and `#` are kept for ground and walls.
fn take_spare(spare: &mut Vec<char>, graph: &Graph, kind: &Kind) -> Option<char> {
    let word = graph.terrains.name(kind.terrain).or(kind.details().tags.first().map(AsRef::as_ref));
    let initial = word.and_then(|word| word.chars().next()).filter(char::is_ascii_alphabetic);
    let wishes = [
        (*kind == Kind::default()).then_some('.'),
        kind.wall.then_some('#'),
        kind.details().up.map(|_| '<'),
        initial,
        initial.map(|initial| initial.to_ascii_uppercase()),
        kind.gated.then_some('+'),
        (kind.offset.0 != 0.0).then_some(if kind.offset.0 > 0.0 { '!' } else { '*' }),
        (kind.height.0 != 0.0).then_some('^'),
    ];
    let mut choices = wishes.into_iter().flatten().chain(SPARE.chars());
    choices.find_map(|choice| spare.iter().position(|&symbol| symbol == choice)).map(|at| spare.remove(at))
}

/// How much of `kind` differs from `base`; `None` if `base` has what an entry cannot take away.
fn differences(base: &Kind, kind: &Kind) -> Option<usize> {
    let old = base.details();
    let new = kind.details();
    let can_be_base = (base.terrain == 0 || kind.terrain != 0)
        && (old.data.is_none() || new.data.is_some())
        && (old.up.is_none() || new.up.is_some())
        && new.tags.starts_with(&old.tags);
    let fields = [
        // Counted twice, so that a wall is drawn as a wall where possible.
        base.wall != kind.wall,
        base.wall != kind.wall,
        base.terrain != kind.terrain,
        base.junction != kind.junction,
        base.height != kind.height,
        base.offset != kind.offset,
        old.gate != new.gate,
        old.blocks_until != new.blocks_until,
        old.gives != new.gives,
        old.gives_counts != new.gives_counts,
        old.up != new.up,
        old.tags != new.tags,
        old.data != new.data,
    ];
    can_be_base.then(|| fields.into_iter().filter(|&differs| differs).count())
}
