//! Draws the map on a thread of its own, so that a large one never holds up a frame.

use downhill::{Drawing, Map, Result, Rules, View};
use std::sync::Arc;
use std::thread::JoinHandle;

/// All that a picture depends on.
#[derive(Clone, PartialEq)]
pub struct Subject {
    /// How often the map has been reloaded.
    pub reloads: u64,
    pub rules: Rules,
    pub view: View,
    pub is_over_art: bool,
}

pub struct Picture {
    pub view: View,
    pub rgba: Vec<u8>,
}

#[derive(Default)]
pub struct Painter {
    /// That of the last picture that was begun.
    subject: Option<Subject>,
    work: Option<JoinHandle<Result<Picture>>>,
}

impl Painter {
    /// Gives a picture if one has been finished, and begins the next if the subject has changed.
    pub fn paint(&mut self, map: &Arc<Map>, subject: Subject) -> Option<Result<Picture>> {
        let picture = self.work.take_if(|work| work.is_finished()).and_then(|work| work.join().ok());
        if self.work.is_none() && self.subject.as_ref() != Some(&subject) {
            self.subject = Some(subject.clone());
            let map = Arc::clone(map);
            self.work = Some(std::thread::spawn(move || {
                let drawing = Drawing::new(map.query(&subject.rules));
                let drawing = if subject.is_over_art { drawing.see_through() } else { drawing };
                Ok(Picture { view: subject.view, rgba: drawing.to_rgba(subject.view)? })
            }));
        }
        picture
    }
}
