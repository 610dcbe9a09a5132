//! A crowd's time. It is counted in whole ticks, so that how frames add up cannot change the order of two events.

use crate::error::{Error, Result, amount};
use serde::{Deserialize, Serialize};

/// A time or a duration, in microseconds.
pub(super) type Tick = u64;

const TICKS_A_SECOND: f64 = 1e6;
/// No step takes longer, which is 35 years.
const LONGEST: Tick = 1 << 50;
/// The clock stops here. The room above is for what is booked ahead.
pub(super) const END_OF_TIME: Tick = 1 << 60;

/// The time that a distance takes. Even a jump takes a tick, so that time always moves on.
pub(super) fn duration(distance: f64, speed: f64) -> Tick {
    ((distance / speed * TICKS_A_SECOND).round() as Tick).clamp(1, LONGEST)
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Clock {
    pub now: Tick,
    /// What rounding to a tick left over, from -0.5 to 0.5.
    pub carry: f64,
}

impl Clock {
    pub fn after(self, seconds: f64) -> Result<Self> {
        let ticks = amount("the time", seconds)? * TICKS_A_SECOND + self.carry;
        let whole = ticks.round().max(0.0);
        let now = self.now + whole as Tick;
        if now > END_OF_TIME {
            return Err(Error::Limit("the crowd is past the limit of 1e12 seconds in all".into()));
        }
        Ok(Self { now, carry: ticks - whole })
    }
}
