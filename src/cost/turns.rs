//! Turns: points that are spent on steps, and given again each turn.

use crate::error::{Error, Result, amount};
use crate::graph::{FORGIVEN, rounded};

/// How far a unit of a turn-based game moves in a turn, for [`Query::turns`](crate::Query::turns). A number converts to it.
///
/// Each step is paid from the turn's points at its cost, and points that are left over are lost.
///
/// ```
/// # use downhill::{Cell, Grid, Map, Rules, Shape, Turns};
/// let map = Map::builder().grid(Grid::from_fn(Shape::Square4, (9, 1), |_| Cell::open())?).build()?;
/// let tired = Turns::new(5).first(2);
/// let route = map.query(&Rules::new()).turns(tired).route(map.cell((0, 0))?, map.cell((8, 0))?)?;
/// assert_eq!(route.stops(), [2, 7, 8]);
/// # Ok::<(), downhill::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
pub struct Turns {
    points: f64,
    first: f64,
    overdraft: Overdraft,
}

/// When a step may cost more than the points that are left. It then takes them all.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Overdraft {
    Never,
    OnFullTurn,
    OnAnyPoints,
}

/// How far a journey has got.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct TurnClock {
    /// How many turns are over.
    pub turn: u32,
    /// The points that are gone from the present one.
    pub spent: f64,
}

impl<T: Into<f64>> From<T> for Turns {
    fn from(points: T) -> Self {
        Self::new(points)
    }
}

impl Turns {
    /// So many points in each turn, which must be more than 0. A step that costs more is closed.
    pub fn new(points: impl Into<f64>) -> Self {
        let points = points.into();
        Self { points, first: points, overdraft: Overdraft::Never }
    }

    /// Fewer points in the first turn, for a unit that has already moved.
    pub fn first(mut self, points: impl Into<f64>) -> Self {
        self.first = points.into();
        self
    }

    /// A turn with all of its points may always take one step, whatever that costs.
    pub const fn always_one_step(mut self) -> Self {
        self.overdraft = Overdraft::OnFullTurn;
        self
    }

    /// Any points that are left may take one more step, whatever that costs.
    pub const fn any_points_one_step(mut self) -> Self {
        self.overdraft = Overdraft::OnAnyPoints;
        self
    }

    pub(crate) fn check(&self) -> Result<()> {
        if amount("the points of a turn", self.points)? < 1e-9 {
            return Err(Error::Invalid("a turn needs more than 0 points".into()));
        }
        if amount("the points of the first turn", self.first)? > self.points {
            return Err(Error::Invalid("the first turn cannot have more points than the others".into()));
        }
        Ok(())
    }

    pub(crate) fn start(&self) -> TurnClock {
        TurnClock { turn: 0, spent: self.points - self.first }
    }

    pub(crate) fn left(&self, clock: TurnClock) -> f64 {
        Some(self.points - clock.spent).filter(|&left| left > self.points * FORGIVEN).unwrap_or(0.0)
    }

    /// Whether every step is charged in full, so that a bound on costs also bounds points.
    pub(crate) fn charges_in_full(&self) -> bool {
        self.overdraft == Overdraft::Never
    }

    /// The clock after a step within the same turn, if the points allow it.
    #[inline]
    pub(crate) fn spend(&self, clock: TurnClock, cost: f64) -> Option<TurnClock> {
        let fits = clock.spent + cost <= self.points * (1.0 + FORGIVEN);
        let may_overdraw = match self.overdraft {
            Overdraft::Never => false,
            Overdraft::OnFullTurn => clock.spent == 0.0,
            Overdraft::OnAnyPoints => self.left(clock) > 0.0,
        };
        let spent = if fits { clock.spent + cost } else { self.points };
        (fits || may_overdraw).then_some(TurnClock { spent, ..clock })
    }

    /// What a whole turn adds to a search's value: a little more than its points, so that fewer turns always win.
    pub(crate) fn stride(&self) -> f64 {
        rounded(self.points * 1.001, self.points)
    }
}
