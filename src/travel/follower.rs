//! Followers, who keep a distance behind a walker on the very way that it took.

use super::exit::facing;
use super::wake::Wake;
use super::walker::Walker;
use crate::error::{Error, Result, amount};
use crate::geometry::{Dir, Pos};
use crate::graph::LinkId;
use crate::map::Map;

/// Where to draw someone who trails a walker, from [`Walker::follower`].
///
/// ```
/// use downhill::{Dir, Link, Map, Node, Pos, Rules, Walker};
/// let map = Map::builder()
///     .nodes([Node::new("gate", (0, 0)), Node::new("crypt", (4, 4))])
///     .link(Link::new("gate", "crypt").via([(4, 0)]))
///     .build()?;
/// let (rules, mut hero) = (Rules::new(), Walker::new(&map, map.id("gate")?, 1)?);
/// hero.set_wake(2)?;
/// hero.travel_to(map.query(&rules), map.id("crypt")?)?;
/// hero.advance(map.query(&rules), 5)?;
/// let dog = hero.follower(&map, 2)?;
/// assert_eq!((dog.pos, dog.facing), (Pos::new(3.0, 0.0, 0.0), Dir::Right));
/// # Ok::<(), downhill::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Follower {
    /// Where it is.
    pub pos: Pos,
    /// A unit vector along the way that the leader was going there.
    pub heading: Pos,
    /// The direction on screen that is nearest its heading.
    pub facing: Dir,
    /// The link that it is on or about to take, once the leader has moved.
    pub link: Option<LinkId>,
}

impl Walker {
    /// Has it remember this much of the way that it walks from now on, for [`follower`](Self::follower). By default, none.
    pub fn set_wake(&mut self, length: impl Into<f64>) -> Result<()> {
        let length = amount("the length of the wake", length.into())?;
        match &mut self.wake {
            Some(wake) if length > 0.0 => wake.length = length,
            wake => *wake = (length > 0.0).then(|| Box::new(Wake::new(length))),
        }
        Ok(())
    }

    /// Where it was a distance ago, through bends, reversals and pipes.
    ///
    /// Until it has walked that far, the follower waits where it set out. So it does after the walker is placed or displaced.
    ///
    /// # Errors
    /// If the distance is more than was given to [`set_wake`](Self::set_wake).
    pub fn follower(&self, map: &Map, distance: impl Into<f64>) -> Result<Follower> {
        self.check_map(map)?;
        let graph = &map.graph;
        let distance = amount("the follower's distance", distance.into())?;
        let length = self.wake.as_ref().map_or(0.0, |wake| wake.length);
        if distance > length {
            return Err(Error::Invalid(format!("the follower is {distance} behind, but set_wake keeps only {length}")));
        }
        let mut place = self.wake.as_ref().filter(|_| distance > 0.0).and_then(|wake| wake.behind(graph, distance));
        let pos = place.as_mut().map_or(self.pos(), |track| track.locate_body(graph, self.footing.size));
        let heading = place.and_then(|track| track.heading()).unwrap_or(self.heading());
        let link = place.map(|track| track.link).or(self.link());
        Ok(Follower { pos, heading, facing: facing(graph, heading), link })
    }
}
