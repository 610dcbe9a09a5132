//! The picture that a game asks for.

use super::board;
use super::canvas::Canvas;
use super::edges;
use super::frame::Frame;
use super::links;
use super::nodes;
#[cfg(feature = "png")]
use super::raster;
use super::subject::Subject;
use super::view::View;
use crate::cost::Route;
use crate::error::{Error, Result, shown_path};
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
    view: Option<View>,
    is_see_through: bool,
}

impl<'a> Drawing<'a> {
    /// The map alone.
    pub const fn new(query: Query<'a>) -> Self {
        Self { query, route: None, values: Vec::new(), meaning: "", view: None, is_see_through: false }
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

    /// Draws only what a window shows, with no title, key or background, and with as much detail as its scale allows.
    pub const fn view(mut self, view: View) -> Self {
        self.view = Some(view);
        self
    }

    /// Only tints a board's cells, so that a [`view`](Self::view) can be laid over the game's art.
    pub const fn see_through(mut self) -> Self {
        self.is_see_through = true;
        self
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
        let frame = match &self.view {
            Some(view) if graph.has_board() => Frame::of_view(graph, view, graph.floor_index(view.floor())?),
            Some(view) => Frame::of_view(graph, view, 0),
            None => Frame::new(graph),
        };
        let Self { meaning, is_see_through, .. } = *self;
        let subject = Subject { graph, model, frame, values, meaning, ends, stops, is_see_through };
        let mut canvas = Canvas::new(subject.frame.size);
        if graph.has_board() {
            board::draw(&subject, &mut canvas);
            edges::lines(&subject, &mut canvas);
        }
        links::draw(&subject, self.route, &mut canvas);
        if subject.frame.is_detailed() {
            edges::marks(&subject, &mut canvas);
        }
        nodes::draw(&subject, &mut canvas);
        Ok(if subject.frame.is_view { canvas.finish_bare() } else { canvas.finish(graph.title.as_deref()) })
    }

    /// The picture, as the bytes of a PNG file. It needs the `png` feature.
    #[cfg(feature = "png")]
    pub fn to_png(&self) -> Result<Vec<u8>> {
        raster::png(&self.to_svg()?)
    }

    /// What a window shows, for a texture: rows of red, green, blue and unmultiplied alpha. It needs the `png` feature.
    #[cfg(feature = "png")]
    pub fn to_rgba(self, view: View) -> Result<Vec<u8>> {
        Ok(raster::pixels(&self.view(view).to_svg()?)?.take_demultiplied())
    }

    /// Writes the picture to a file: as PNG if its name ends in `.png`, and otherwise as SVG. If that fails, the file is as it was.
    ///
    /// # Errors
    /// If the name promises a format that cannot be written, such as `.jpg`, or `.png` without the `png` feature.
    /// Otherwise as for [`to_svg`](Self::to_svg), or [`Error::Io`].
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        let path = path.as_ref();
        let name = path.file_name().unwrap_or_default().to_string_lossy().to_ascii_lowercase();
        let refused = |cause: &str| Err(Error::Invalid(format!("cannot write {}: {cause}", shown_path(path))));
        match name.rsplit_once('.').map(|(_, extension)| extension) {
            #[cfg(feature = "png")]
            Some("png") => file::write(path, self.to_png()?),
            #[cfg(not(feature = "png"))]
            Some("png") => {
                refused("downhill was built without its `png` feature; build it with that, or write an .svg")
            }
            Some(
                "avif" | "bmp" | "eps" | "gif" | "ico" | "jpeg" | "jpg" | "pdf" | "svgz" | "tga" | "tif" | "tiff"
                | "webp",
            ) => refused("a picture can be an .svg or a .png"),
            _ => file::write(path, self.to_svg()?),
        }
    }
}
