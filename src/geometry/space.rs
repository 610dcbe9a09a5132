//! Positions, and how they lie on the ground and on screen.

use super::vector;
use approx::{AbsDiffEq, RelativeEq};
use serde::{Deserialize, Serialize};

/// A position in world units.
///
/// It converts to arrays of two or three `f32` or `f64`, which every engine's vectors accept.
///
/// ```
/// let [x, y]: [f32; 2] = downhill::Pos::new(3.0, 4.0, 0.0).into();
/// assert_eq!((x, y), (3.0, 4.0));
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Pos {
    /// Grows to the right of the screen.
    pub x: f64,
    /// On the ground, or the height under [`Axes::XZ`].
    pub y: f64,
    /// The height, or on the ground under [`Axes::XZ`].
    pub z: f64,
}

impl Pos {
    /// The position with these coordinates.
    #[must_use]
    pub const fn new(x: f64, y: f64, z: f64) -> Self {
        Self { x, y, z }
    }

    /// The length of the straight line to `other`.
    #[must_use]
    #[inline]
    pub fn distance(self, other: Self) -> f64 {
        vector::distance(self.coordinates(), other.coordinates())
    }

    /// The position that lies `fraction` of the way to `other`.
    #[must_use]
    pub fn lerp(self, other: Self, fraction: f64) -> Self {
        let mix = |a: f64, b: f64| a + (b - a) * fraction;
        Self::new(mix(self.x, other.x), mix(self.y, other.y), mix(self.z, other.z))
    }

    /// The position that is some multiple of a vector away.
    pub(crate) fn shifted(self, by: Self, times: f64) -> Self {
        Self::new(self.x + by.x * times, self.y + by.y * times, self.z + by.z * times)
    }

    #[inline]
    pub(crate) const fn coordinates(self) -> [f64; 3] {
        [self.x, self.y, self.z]
    }
}

impl AbsDiffEq for Pos {
    type Epsilon = f64;

    fn default_epsilon() -> f64 {
        f64::default_epsilon()
    }

    fn abs_diff_eq(&self, other: &Self, epsilon: f64) -> bool {
        self.coordinates()[..].abs_diff_eq(&other.coordinates()[..], epsilon)
    }
}

impl RelativeEq for Pos {
    fn default_relative_epsilon() -> f64 {
        f64::default_relative_epsilon()
    }

    fn default_max_relative() -> f64 {
        f64::default_max_relative()
    }

    fn relative_eq(&self, other: &Self, epsilon: f64, max_relative: f64) -> bool {
        self.coordinates()[..].relative_eq(&other.coordinates()[..], epsilon, max_relative)
    }
}

impl From<Pos> for [f64; 3] {
    fn from(pos: Pos) -> Self {
        pos.coordinates()
    }
}

impl From<Pos> for [f32; 3] {
    fn from(pos: Pos) -> Self {
        pos.coordinates().map(|value| value as f32)
    }
}

/// Keeps `x` and `y`. Under [`Axes::XZ`], use [`Axes::ground`].
impl From<Pos> for [f64; 2] {
    fn from(pos: Pos) -> Self {
        [pos.x, pos.y]
    }
}

/// Keeps `x` and `y`. Under [`Axes::XZ`], use [`Axes::ground`].
impl From<Pos> for [f32; 2] {
    fn from(pos: Pos) -> Self {
        [pos.x as f32, pos.y as f32]
    }
}

/// A position as it is handed in: three numbers, or two on the map's ground plane.
///
/// Arrays and tuples of `f32`, `f64` or `i32` convert to it, and so does [`Pos`].
///
/// ```
/// assert_eq!(downhill::Point::from((3, 4.5)), downhill::Point::Ground([3.0, 4.5]));
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Point {
    /// On the ground: x and y, or x and z under [`Axes::XZ`].
    Ground([f64; 2]),
    /// Anywhere.
    Space(Pos),
}

impl From<Pos> for Point {
    fn from(pos: Pos) -> Self {
        Self::Space(pos)
    }
}

impl<T: Into<f64>> From<[T; 2]> for Point {
    fn from(ground: [T; 2]) -> Self {
        Self::Ground(ground.map(Into::into))
    }
}

impl<T: Into<f64>> From<[T; 3]> for Point {
    fn from([x, y, z]: [T; 3]) -> Self {
        (x, y, z).into()
    }
}

impl<A: Into<f64>, B: Into<f64>> From<(A, B)> for Point {
    fn from((a, b): (A, B)) -> Self {
        Self::Ground([a.into(), b.into()])
    }
}

impl<X: Into<f64>, Y: Into<f64>, Z: Into<f64>> From<(X, Y, Z)> for Point {
    fn from((x, y, z): (X, Y, Z)) -> Self {
        Self::Space(Pos::new(x.into(), y.into(), z.into()))
    }
}

/// Which plane is the ground, and which way is up on screen.
///
/// ```
/// assert_eq!(downhill::Axes::XZ.pos((3, 4)), downhill::Pos::new(3.0, 0.0, 4.0));
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Axes {
    /// The ground is x and y, and y grows down the screen.
    #[default]
    YDown,
    /// The ground is x and y, and y grows up the screen.
    YUp,
    /// The ground is x and z, z grows down the screen, and y is the height.
    XZ,
}

impl Axes {
    /// The position that `point` means under these axes.
    #[must_use]
    pub fn pos(self, point: impl Into<Point>) -> Pos {
        match point.into() {
            Point::Ground(ground) => self.raise(ground, 0.0),
            Point::Space(pos) => pos,
        }
    }

    /// The two coordinates of `pos` that lie on the ground.
    #[must_use]
    pub const fn ground(self, pos: Pos) -> [f64; 2] {
        match self {
            Self::YDown | Self::YUp => [pos.x, pos.y],
            Self::XZ => [pos.x, pos.z],
        }
    }

    /// How far `pos` is above the ground.
    #[must_use]
    pub const fn height(self, pos: Pos) -> f64 {
        match self {
            Self::YDown | Self::YUp => pos.z,
            Self::XZ => pos.y,
        }
    }

    pub(crate) const fn raise(self, [x, other]: [f64; 2], height: f64) -> Pos {
        match self {
            Self::YDown | Self::YUp => Pos::new(x, other, height),
            Self::XZ => Pos::new(x, height, other),
        }
    }

    /// Converts ground coordinates to rightwards and downwards on screen, or back.
    pub(crate) const fn flip(self, [x, other]: [f64; 2]) -> [f64; 2] {
        match self {
            Self::YUp => [x, 0.0 - other],
            Self::YDown | Self::XZ => [x, other],
        }
    }

    /// Rightwards and downwards on screen.
    pub(crate) const fn screen(self, pos: Pos) -> [f64; 2] {
        self.flip(self.ground(pos))
    }
}

/// The cosine up to a right angle, by its Taylor series, because the standard one differs between platforms.
pub(crate) fn cos(angle: f64) -> f64 {
    (1..=9).rev().fold(1.0, |rest, k| 1.0 - rest * angle * angle / f64::from(2 * k * (2 * k - 1)))
}

/// A joypad direction, as seen on screen.
///
/// ```
/// let stairs = downhill::Link::new("hall", "attic").from_dir(downhill::Dir::Up);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Dir {
    /// Towards the top of the screen.
    Up,
    /// Towards the bottom of the screen.
    Down,
    /// Towards the left of the screen.
    Left,
    /// Towards the right of the screen.
    Right,
}

impl Dir {
    pub(crate) const ALL: [Self; 4] = [Self::Up, Self::Down, Self::Left, Self::Right];
}

/// The angle of a unit vector, from 0 to 360 degrees. It is summed from a series for the same reason as [`cos`].
pub(crate) fn degrees([x, y]: [f64; 2]) -> f64 {
    // Halving the angle twice leaves a tangent for which a few terms are enough.
    let half = y.abs() / (1.0 + x.abs());
    let tangent = half / (1.0 + (1.0 + half * half).sqrt());
    let series = (0..8).rev().fold(0.0, |rest, k| 1.0 / f64::from(2 * k + 1) - tangent * tangent * rest);
    let acute = (4.0 * tangent * series).to_degrees();
    let upper = if x < 0.0 { 180.0 - acute } else { acute };
    if y < 0.0 { 360.0 - upper } else { upper }
}
