//! Draws maps, routes and ranges with lines.

use crate::agent::{AgentMember, AgentState, AgentWalker, AllRules, MapCrowd, Ties, TravelRules};
use crate::map::LiveMap;
use bevy::color::palettes::css;
use bevy::ecs::schedule::ScheduleConfigs;
use bevy::ecs::system::ScheduleSystem;
use bevy::prelude::*;
use downhill::{Gate, NodeRef, Pos, Range, Rules};

/// The group of this crate's gizmos, and their colours. Set their width or hide them in the `GizmoConfigStore`.
///
/// ```
/// # use {bevy::prelude::*, bevy_downhill::prelude::*};
/// fn restyle(mut store: ResMut<GizmoConfigStore>) {
///     let (config, colours) = store.config_mut::<MapGizmos>();
///     config.line.width = 4.0;
///     colours.route = Color::WHITE;
/// }
/// ```
#[derive(GizmoConfigGroup, Reflect, Clone, Debug)]
#[reflect(Default, Debug)]
#[non_exhaustive]
pub struct MapGizmos {
    /// Nodes and links that the map's own [`TravelRules`] leave open.
    pub open: Color,
    /// Those that they close, and edges that are doors or ledges.
    pub closed: Color,
    /// Walls, thick or thin.
    pub wall: Color,
    /// The way ahead of an agent.
    pub route: Color,
    /// The nodes in an agent's range.
    pub range: Color,
}

impl Default for MapGizmos {
    fn default() -> Self {
        Self {
            open: css::LIGHT_STEEL_BLUE.into(),
            closed: css::INDIAN_RED.into(),
            wall: css::DIM_GRAY.into(),
            route: css::GOLD.into(),
            range: css::SPRING_GREEN.into(),
        }
    }
}

/// Draws this entity's map: every stage, cell, link and edge, in every frame.
///
/// ```
/// # use {bevy::prelude::*, bevy_downhill::prelude::*};
/// fn spawn(mut commands: Commands, assets: Res<AssetServer>) {
///     commands.spawn((MapHandle(assets.load("island.ron")), ShowMapGizmo));
/// }
/// ```
#[derive(Component, Reflect, Clone, Copy, Debug, Default)]
#[reflect(Component, Default, Debug)]
pub struct ShowMapGizmo;

/// Draws the way ahead of this agent.
///
/// ```
/// # use {bevy::prelude::*, bevy_downhill::prelude::*};
/// fn select(commands: &mut Commands, unit: Entity) {
///     commands.entity(unit).insert(ShowRouteGizmo);
/// }
/// ```
#[derive(Component, Reflect, Clone, Copy, Debug, Default)]
#[reflect(Component, Default, Debug)]
pub struct ShowRouteGizmo;

/// Marks the nodes that this agent can reach from its own for at most this cost.
///
/// ```
/// # use {bevy::prelude::*, bevy_downhill::prelude::*};
/// fn select(commands: &mut Commands, unit: Entity) {
///     commands.entity(unit).insert(ShowRangeGizmo(4.0));
/// }
/// ```
#[derive(Component, Reflect, Clone, Copy, Debug, Default)]
#[reflect(Component, Default, Debug)]
#[require(ShownRange)]
pub struct ShowRangeGizmo(pub f32);

/// The range that was last drawn, which serves until it is stale.
#[derive(Component, Default)]
struct ShownRange(Option<Range>);

pub(crate) fn draw() -> ScheduleConfigs<ScheduleSystem> {
    (draw_maps, draw_ranges, draw_routes).chain()
}

/// Draws in a map's coordinates.
struct Pen<'a, 'w, 's> {
    gizmos: &'a mut Gizmos<'w, 's, MapGizmos>,
    map: &'a LiveMap,
}

impl Pen<'_, '_, '_> {
    fn line(&mut self, points: impl IntoIterator<Item = Pos>, colour: Color) {
        self.gizmos.linestrip(points.into_iter().map(|point| self.map.to_world(point)), colour);
    }

    /// Outlines a cell at a share of its size, or rings another node at that share of `radius`.
    fn node(&mut self, node: NodeRef, radius: f32, share: f32, colour: Color) {
        let (map, centre) = (self.map, self.map.to_local(node.pos()));
        let place = |offset: Vec3| map.world_from_local().transform_point3(centre + offset * share);
        if let Some((layout, cell)) = map.layout().zip(node.cell()) {
            let flat_centre = map.to_local(layout.centre(cell));
            self.gizmos.lineloop(layout.corners(cell).map(|corner| place(map.to_local(corner) - flat_centre)), colour);
        } else {
            let turn = |step: u8| Quat::from_axis_angle(map.up(), f32::from(step) * std::f32::consts::TAU / 24.0);
            self.gizmos.lineloop((0..24).map(|step| place(turn(step) * Vec3::X * radius)), colour);
        }
    }
}

/// A size for stages that suits the map's units: an eighth of a usual link.
fn stage_radius(map: &LiveMap) -> f32 {
    let end = |node| map.pos(node).map_or_default(|pos| map.to_local(pos));
    let lengths = map.links().filter(|link| !link.is_jump()).map(|link| end(link.from()).distance(end(link.to())));
    let (sum, count) = lengths.take(256).fold((0.0, 0.0), |(sum, count), length| (sum + length, count + 1.0));
    if sum > 0.0 { sum / count / 8.0 } else { 0.5 }
}

fn draw_maps(mut gizmos: Gizmos<MapGizmos>, maps: Query<(&LiveMap, Option<&TravelRules>), With<ShowMapGizmo>>) {
    let MapGizmos { open, closed, wall, .. } = *gizmos.config_ext;
    let no_rules = Rules::new();
    for (map, rules) in &maps {
        let query = map.query(rules.map_or(&no_rules, |rules| rules));
        let mut pen = Pen { gizmos: &mut gizmos, map };
        for link in map.links().filter(|link| !link.is_jump()) {
            let is_open = [link.from(), link.to()].iter().any(|&end| matches!(query.step(end, link.id()), Ok(Some(_))));
            pen.line(link.points(), if is_open { open } else { closed });
        }
        let radius = stage_radius(map);
        for node in map.nodes().filter(|node| !node.is_junction()) {
            let unless_wall = if query.is_walkable(node.id()) { open } else { closed };
            pen.node(node, radius, 0.9, if node.is_wall() { wall } else { unless_wall });
        }
        for edge in map.board_edges() {
            if edge.is_wall() {
                pen.line(edge.corners(), wall);
            } else if edge.is_one_way() || *edge.gate() != Gate::default() {
                pen.line(edge.corners(), closed);
            }
        }
    }
}

fn draw_ranges(
    mut gizmos: Gizmos<MapGizmos>,
    mut agents: Query<(Ties, &AgentState, Ref<ShowRangeGizmo>, &mut ShownRange)>,
    maps: Query<&LiveMap>,
    rules: AllRules,
) {
    let colour = gizmos.config_ext.range;
    for (ties, state, budget, mut shown) in &mut agents {
        let Ok(map) = maps.get(ties.map()) else { continue };
        let query = map.query(ties.rules(&rules));
        let is_current = |range: &Range| range.start() == state.node && range.is_current(query);
        if budget.is_changed() || !shown.0.as_ref().is_some_and(is_current) {
            shown.0 = query.range(state.node, f64::from(budget.0)).ok();
        }
        let (mut pen, radius) = (Pen { gizmos: &mut gizmos, map }, stage_radius(map));
        for node in shown.0.iter().flat_map(Range::iter).filter_map(|(node, _)| map.node(node).ok()) {
            pen.node(node, radius, 0.7, colour);
        }
    }
}

fn draw_routes(
    mut gizmos: Gizmos<MapGizmos>,
    agents: Query<(Ties, AnyOf<(&AgentWalker, &AgentMember)>), With<ShowRouteGizmo>>,
    maps: Query<(&LiveMap, &MapCrowd)>,
) {
    let colour = gizmos.config_ext.route;
    for (ties, (walker, member)) in &agents {
        let Ok((map, crowd)) = maps.get(ties.map()) else { continue };
        let member = member.and_then(|id| crowd.member(**id).ok());
        let walked = walker.into_iter().flat_map(|walker| walker.segments(map));
        let mut pen = Pen { gizmos: &mut gizmos, map };
        for segment in walked.chain(member.into_iter().flat_map(|member| member.segments(map))) {
            pen.line(segment, colour);
        }
    }
}
