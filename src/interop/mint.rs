//! Conversions to and from `mint`'s points and vectors.

use crate::geometry::{Point, Pos};

macro_rules! convert {
    ($($type:ident: $size:literal),*) => {$(
        impl<T: Into<f64>> From<mint::$type<T>> for Point {
            fn from(value: mint::$type<T>) -> Self {
                <[T; $size]>::from(value).into()
            }
        }

        /// For `f32` and `f64`.
        impl<T> From<Pos> for mint::$type<T> where [T; $size]: From<Pos> {
            fn from(pos: Pos) -> Self {
                <[T; $size]>::from(pos).into()
            }
        }
    )*};
}

convert!(Point2: 2, Vector2: 2, Point3: 3, Vector3: 3);
