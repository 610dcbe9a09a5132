//! The picture that a game asks for.

use super::board;
use super::canvas::Canvas;
use super::edges;
use super::links;
use super::nodes;
use super::scene::{Frame, Scene};
use crate::cost::Route;
use crate::error::Result;
use crate::file;
use crate::graph::NodeId;
use crate::query::{Query, Range};
use std::path::Path;

/// A picture of a map as one traveller sees it, with gates open or closed by its rules.
///
/// Detail that would not be legible is left out, so a map of any size can be drawn.
///
/// ```
/// use downhill::{Drawing, Map, Rules};
/// let (map, rules) = (Map::load("data/island.ron")?, Rules::new());
/// let (query, harbour) = (map.query(&rules), map.id("harbour")?);
/// let (route, range) = (query.route(harbour, map.id("castle")?)?, query.range(harbour, 4)?);
/// let svg = Drawing::new(query).route(&route).range(&range).to_svg()?;
/// assert!(svg.contains("harbour"));
/// # Ok::<(), downhill::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Drawing<'a> {
    query: Query<'a>,
    route: Option<&'a Route>,
    values: Vec<(NodeId, f64)>,
    /// What the key calls the nodes that have values.
    meaning: &'static str,
}

impl<'a> Drawing<'a> {
    /// The map alone.
    pub const fn new(query: Query<'a>) -> Self {
        Self { query, route: None, values: Vec::new(), meaning: "" }
    }

    /// Shows a route, and numbers the ends of any turns.
    pub const fn route(mut self, route: &'a Route) -> Self {
        self.route = Some(route);
        self
    }

    /// Shades the nodes of a range and shows their costs, in place of any [`values`](Self::values).
    pub fn range(self, range: &Range) -> Self {
        Self { meaning: "in range", ..self.values(range.iter()) }
    }

    /// Shades nodes and shows a number for each, such as a [`Search::visits`](crate::Search::visits), in place of any range.
    pub fn values(self, values: impl IntoIterator<Item = (NodeId, f64)>) -> Self {
        Self { values: values.into_iter().collect(), meaning: "value", ..self }
    }

    /// The picture, as the text of an SVG file. It is the same on every run.
    pub fn to_svg(&self) -> Result<String> {
        let graph = &self.query.map.graph;
        let model = self.query.cost_model()?;
        let mut values: Vec<(u32, f64)> =
            self.values.iter().map(|&(node, value)| Ok((graph.index(node)?, value))).collect::<Result<_>>()?;
        values.sort_by_key(|&(node, _)| node);
        let mut ends = Vec::new();
        let mut stops = Vec::new();
        if let Some(route) = self.route {
            route.nodes().iter().try_for_each(|&node| graph.index(node).map(drop))?;
            route.links().iter().try_for_each(|&link| graph.ends(link).map(drop))?;
            ends = vec![graph.at(route.start()), graph.at(route.goal())];
            ends.dedup();
            stops.extend(route.stops().iter().map(|&stop| graph.at(route.nodes()[stop])));
            stops.pop();
        }
        let scene = Scene { graph, model, frame: Frame::new(graph), values, meaning: self.meaning, ends, stops };
        let mut canvas = Canvas::new(scene.frame.size);
        if graph.has_board() {
            board::draw(&scene, &mut canvas);
            edges::lines(&scene, &mut canvas);
        }
        links::draw(&scene, self.route, &mut canvas);
        if scene.frame.is_detailed() {
            edges::marks(&scene, &mut canvas);
        }
        nodes::draw(&scene, &mut canvas);
        Ok(canvas.finish(graph.title.as_deref()))
    }

    /// Writes [`to_svg`](Self::to_svg) to a file. If that fails, the file is as it was.
    ///
    /// # Errors
    /// As for [`to_svg`](Self::to_svg), or [`Error::Io`](crate::Error::Io).
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        file::write(path.as_ref(), &self.to_svg()?)
    }
}
