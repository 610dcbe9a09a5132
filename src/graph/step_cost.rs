//! The formula for the cost of a step, and the rounded form of it that searches add up.

/// The share by which a sum may pass a budget, so that rounding is forgiven, that of an `f32` included.
pub(crate) const FORGIVEN: f64 = 2e-7;

/// `travel` is distance × terrain.
#[inline(always)]
pub(crate) fn step_cost(travel: f64, offset: f64) -> f64 {
    let cost = travel + offset;
    if cost > 0.0 { cost } else { 0.0 }
}

/// Rounds a cost down, by at most 2⁻²⁷ of itself and at most 2⁻²⁰ of the step's travel.
///
/// Sums of such costs are exact, so equally cheap routes tie in whatever order their steps come.
/// Rounding is never upwards, so the route found is off by no more than its own steps' rounding.
#[inline(always)]
pub(crate) fn rounded(cost: f64, travel: f64) -> f64 {
    let exponent = |value: f64| (value.to_bits() >> 52) as u32;
    let dropped = 25u32.saturating_sub(exponent(cost).saturating_sub(exponent(travel) + 7));
    f64::from_bits(cost.to_bits() >> dropped << dropped)
}

/// The [`rounded`] cost of a step; infinite if `factor` is.
#[inline]
pub(crate) fn search_cost(distance: f64, factor: f64, offset: f64) -> f64 {
    if factor == f64::INFINITY {
        return factor;
    }
    let travel = distance * factor;
    rounded(step_cost(travel, offset), travel)
}
