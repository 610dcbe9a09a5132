//! The way that a walker has just come, for others to follow it along.

use super::track::Track;
use crate::graph::Graph;
use std::collections::VecDeque;

/// A part of one link that was walked without turning round.
#[derive(Clone, Copy, Debug)]
pub(super) struct Stretch {
    /// The share of the link at which it began.
    pub began: f64,
    /// The place at which it ended.
    pub track: Track,
}

impl Stretch {
    fn length(&self) -> f64 {
        (self.track.share - self.began).abs() * self.track.distance
    }

    fn leads_into(&self, leg: &Track) -> bool {
        let way = |track: &Track| (track.link, track.from, track.back, track.share, track.line());
        way(&self.track) == way(leg)
    }
}

#[derive(Clone, Debug)]
pub(super) struct Wake {
    /// How much of the way is kept.
    pub length: f64,
    /// The latest is last.
    pub stretches: VecDeque<Stretch>,
    /// The length of all but the latest.
    earlier: f64,
}

impl Wake {
    pub fn new(length: f64) -> Self {
        // Turning round is no event, and so should find room for its stretch.
        Self { length, stretches: VecDeque::with_capacity(8), earlier: 0.0 }
    }

    pub fn clear(&mut self) {
        self.stretches.clear();
        self.earlier = 0.0;
    }

    /// Notes that a leg was walked from its place to another share.
    #[inline(never)]
    pub fn record(&mut self, leg: &Track, share: f64) {
        let stretch = Stretch { began: leg.share, track: leg.at(share) };
        match self.stretches.back_mut() {
            Some(last) if last.leads_into(leg) => last.track = stretch.track,
            // A follower spends no time in a pipe, unless that is where it has to wait.
            Some(_) if stretch.length() == 0.0 => {}
            None if share == leg.share => {}
            _ => self.push(stretch),
        }
    }

    pub fn push(&mut self, stretch: Stretch) {
        self.earlier += self.stretches.back().map_or(0.0, Stretch::length);
        self.stretches.push_back(stretch);
        while self.stretches.len() > 1 && self.earlier - self.stretches[0].length() > self.length {
            self.earlier -= self.stretches.pop_front().as_ref().map_or(0.0, Stretch::length);
        }
    }

    /// The place that lies a distance back along the way, or the farthest that is kept and that the map still has.
    pub fn behind(&self, graph: &Graph, mut distance: f64) -> Option<Track> {
        let mut farthest = None;
        for stretch in self.stretches.iter().rev() {
            let Some(track) = stretch.track.on(graph) else { break };
            let length = Stretch { track, ..*stretch }.length();
            if distance < length {
                return Some(track.at(track.share + (stretch.began - track.share) * (distance / length)));
            }
            distance -= length;
            farthest = Some(track.at(stretch.began));
        }
        farthest
    }
}
