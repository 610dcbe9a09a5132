//! Edges between cells: in files, code, edits and every query.

use crate::edits::edit_in_style;
use crate::plain::{AS_BUILT, Judge, SHAPES, STAGGERED, Setup, Style, Twin, for_seeds};
use downhill::{Cell, Concern, Edge, End, Error, Goals, Grid, Map, NodeId, Reason, Rules, Shape, Walker};
use fastrand::Rng;

/// Puts every kind of question to two travellers on a board of this style.
pub fn ask_everything(rng: &mut Rng, mut style: Style) {
    let shape =
        [Shape::Square8, SHAPES[rng.usize(..6)], SHAPES[rng.usize(..6)], STAGGERED[rng.usize(..4)]][rng.usize(..4)];
    let mut twin = Twin::new(style.board(rng, shape), [AS_BUILT, Map::prepare][rng.usize(..2)]);
    twin.check_rooms(rng);
    for _ in 0..2 {
        let traveller = style.traveller(rng, &twin.world);
        if twin.map.is_prepared() && rng.bool() {
            twin.map.prepare_for(&traveller.rules(&twin));
        }
        Judge::with(&twin, &traveller, |judge| {
            judge.check_routes(rng, 8);
            judge.check_strategies(rng);
            judge.check_partial(rng);
            judge.check_range(rng);
            judge.check_nearest(rng);
            judge.check_slices(rng);
            judge.check_steps(rng);
            judge.check_barrier(rng);
            let (field, goals) = judge.any_field(rng);
            judge.check_field(rng, &field, &goals);
        });
    }
}

/// Edits a board of each shape, as built and prepared.
pub fn edit_every_shape(rng: &mut Rng, style: impl Fn(&mut Rng, usize) -> Style) {
    for (shape, setup) in
        SHAPES.into_iter().chain(STAGGERED).flat_map(|shape| [AS_BUILT, Map::prepare as Setup].map(|it| (shape, it)))
    {
        let size = [20, 60, 150, 400, 400, 3000][rng.usize(..6)];
        let style = style(rng, size);
        let style = if rng.u8(..4) == 0 { style.storeyed(rng) } else { style };
        edit_in_style(rng, setup, Some(shape), style, size, if size > 1000 { 4 } else { 12 });
    }
}

#[test]
fn every_query_agrees_with_the_plain_model() {
    for_seeds(300, |rng| {
        let size = [8, 40, 150, 600][rng.usize(..4)];
        let style = Style::new(rng, size).edged(rng);
        ask_everything(rng, style);
    });
}

#[test]
fn every_shape_answers_rightly_after_any_edits() {
    for_seeds(4, |rng| edit_every_shape(rng, |rng, size| Style::new(rng, size).edged(rng)));
}

#[test]
fn rooms_and_areas_stay_true_through_single_edits_and_every_state_can_be_saved() {
    for_seeds(30, |rng| {
        let (mut style, shape) = (Style::new(rng, 300).edged(rng), SHAPES[rng.usize(..6)]);
        let mut twin = Twin::new(style.board(rng, shape), AS_BUILT);
        for _ in 0..60 {
            twin.edit(rng, &style, 1);
            twin.check_rooms(rng);
        }
        let saved = Map::from_ron(&twin.map.to_ron()).unwrap();
        assert_eq!(saved, twin.map);
        assert_eq!(saved.to_ron(), twin.map.to_ron());
    });
}

const VALLEY: &str = r#"Map(
    version: 1,
    terrains: {
        "road": 0.5,
    },
    grid: (
        shape: Square4,
        rows: [
            "....",
            "....",
            "....",
        ],
    ),
    edges: [
        // The river.
        (from: ["1,0", "1,2"], to: ["2,0", "2,2"], offset: 4),
        // The high road.
        (along: ["0,1", "1,1", "2,1", "3,1"], terrain: "road"),
        (from: "3,0", to: "3,1", needs: "key"), // The mill door.
    ],
)
"#;

fn cells<const N: usize>(map: &Map, names: [&str; N]) -> [NodeId; N] {
    names.map(|name| map.id(name).unwrap())
}

#[test]
fn a_named_edge_takes_the_place_of_one_between_banks() {
    let banks = r#"["1,0", "1,1", "1,2"], to: ["2,0", "2,1", "2,2"]"#;
    let map = Map::from_ron(&VALLEY.replace(r#"["1,0", "1,2"], to: ["2,0", "2,2"]"#, banks)).unwrap();
    let bank = |column| (0..3).map(move |row| End::cell((column, row)));
    let built = Map::builder()
        .terrain("road", 0.5)
        .grid(Grid::from_fn(Shape::Square4, (4, 3), |_| Cell::open()).unwrap())
        .edge(Edge::new("3,1", "3,0").needs(["key"]))
        .edge(Edge::along((0..4).map(|column| End::cell((column, 1)))).terrain("road"))
        .edge(Edge::between(bank(1), bank(2)).offset(4));
    assert_eq!(built.build().unwrap(), map);
    assert_eq!(map, Map::from_ron(VALLEY).unwrap());
    let [west, east] = cells(&map, ["1,0", "2,0"]);
    assert_eq!((map.route(west, east).unwrap().cost(), map.board_edges().len()), (2.5, 6));
}

#[test]
fn lists_are_saved_as_lists_with_their_comments_as_far_as_edits_allow() {
    let mut map = Map::from_ron(VALLEY).unwrap();
    assert_eq!(map.to_ron(), VALLEY);
    let [west, east, mill, road] = cells(&map, ["0,1", "1,1", "3,0", "3,1"]);
    map.edit(|edit| edit.remove_edge(west, east).and_then(|()| edit.remove_edge(mill, road))).unwrap();
    let door = "        (from: \"3,0\", to: \"3,1\", needs: \"key\"), // The mill door.\n";
    assert_eq!(map.to_ron(), VALLEY.replace(r#""0,1", "#, "").replace(door, ""));
    assert_eq!(serde_json::from_str::<Map>(&serde_json::to_string(&map).unwrap()).unwrap(), map);
}

#[test]
fn a_reload_names_the_edges_that_changed() {
    let mut map = Map::from_ron(VALLEY).unwrap();
    let text = VALLEY.replace(r#""0,1", "1,1""#, r#""1,2", "1,1""#).replace("key", "rope");
    let edges = map.reload(&text).unwrap().edges;
    let expected = [["1,2", "1,1"], ["0,1", "1,1"], ["3,0", "3,1"]].map(|names| vec![cells(&map, names)]);
    assert_eq!([edges.added, edges.removed, edges.changed], expected);
}

#[test]
fn a_mistake_is_reported_with_its_place_and_cause() {
    for (entry, marked, says) in [
        (r#"(from: "0,0", to: "2,0")"#, r#""2,0""#, "do not touch"),
        (r#"(from: "0,0", to: "0,0")"#, r#""0,0")"#, "do not touch"),
        (r#"(from: "0,0", to: "1,1")"#, r#""1,1""#, "only at a corner"),
        (r#"(from: "inn", to: "1,1")"#, r#""inn""#, "is no cell"),
        (r#"(from: "1,0", to: "0,0"), (from: "0,0", to: "1,0" )"#, r#""1,0" )"#, "given twice"),
        (r#"(along: ["0,0", "1,0", "0,0"])"#, r#"["0,0""#, "given twice"),
        (r#"(along: ["0,0", "9,0"])"#, r#""9,0""#, "unknown cell"),
        (r#"(along: "0,0")"#, r#""0,0""#, "two cells or more"),
        (r#"(from: ["0,0", "1,0"], to: ["1,0"])"#, r#"["1,0"]"#, "in both"),
        (r#"(from: ["0,0", "0,1"], to: [])"#, "[]", "do not touch"),
        (r#"(from: "0,0", wall: true)"#, "(from", "needs both"),
        (r#"(from: "0,0", along: ["0,0", "1,0"])"#, r#"["0,0""#, "not both"),
        (r#"(from: "0,0", to: "1,0", terrain: "raod")"#, r#""raod""#, "road"),
        (r#"(from: "0,0", to: "1,0", needs: "kye")"#, r#""kye""#, "key"),
        (r#"(from: "0,0", to: "1,0", offset: NaN)"#, "NaN", "finite"),
        (r#"(from: "0,0", to: "1,0", distance: 2)"#, "distance", "unknown field"),
    ] {
        let head = r#"(flags: "key", terrains: {"road": 1}, grid: (shape: Square8, rows: ["...", "..."]),"#;
        let text = format!("{head} nodes: [(id: \"inn\", pos: (0, 0))], edges: [\n{entry}])");
        let Err(Error::File(error)) = Map::from_ron(&text) else { panic!("{entry} loads") };
        assert_eq!((error.line, error.column), (2, entry.find(marked).unwrap() + 1), "{error}");
        assert!(error.cause.to_string().contains(says), "{error}");
    }
}

/// A board of 80×80 with thin walls round the cell 70,70, but for this edge on its west side.
fn closet(shape: Shape, west: impl FnOnce(Edge) -> Edge) -> (Map, NodeId, NodeId) {
    let mut map = Map::builder().grid(Grid::from_fn(shape, (80, 80), |_| Cell::open()).unwrap()).build().unwrap();
    let around = map.layout().unwrap().neighbours((70, 70)).map(End::cell);
    map.edit(|edit| {
        edit.set_edge(Edge::between(["70,70"], around).wall())?;
        edit.set_edge(west(Edge::new("70,70", "69,70")))
    })
    .unwrap();
    let [from, to] = cells(&map, ["0,0", "70,70"]);
    (map, from, to)
}

#[test]
fn a_goal_shut_in_by_edges_is_refused_without_an_expansion() {
    for shape in SHAPES {
        for west in [Edge::wall, Edge::one_way, |edge: Edge| edge.needs(["key"])] {
            let ((map, from, to), rules) = (closet(shape, west), Rules::new());
            let query = map.query(&rules).max_expansions(0);
            assert_eq!(query.route(from, to), Err(Error::Unreachable));
            assert_eq!(query.nearest(from, to, None), Err(Error::Unreachable));
            assert_eq!(query.reachable(from, map.id("69,70").unwrap()), Ok(true));
        }
    }
}

#[test]
fn a_door_is_a_barrier_and_a_thin_wall_keeps_cells_from_being_beside_each_other() {
    let ((map, from, to), rules) = (closet(Shape::Square8, |edge| edge.needs(["key"])), Rules::new());
    let barrier = map.query(&rules).barrier(from, to).unwrap().unwrap();
    assert!(matches!(barrier.reason, Reason::LinkGate(gate) if gate.needs().eq(["key"])));
    assert_eq!(map.beside(to).unwrap(), [barrier.route.goal()]);
    assert_eq!(map.query(&rules).nearest(from, Goals::Beside(to), None).unwrap().goal(), barrier.route.goal());
}

#[test]
fn one_key_opens_one_door() {
    let grid = Grid::from_rows(Shape::Square4, [], &["..."]).unwrap();
    let map = Map::builder().grid(grid).edge(Edge::along(["0,0", "1,0", "2,0"]).toll([("key", 1)])).build().unwrap();
    let [from, to] = cells(&map, ["0,0", "2,0"]);
    let reaches = |keys| map.query(Rules::new().set_count("key", keys)).reachable(from, to);
    assert_eq!([reaches(1), reaches(2)], [Ok(false), Ok(true)]);
}

#[test]
fn a_smoothed_line_keeps_to_the_bridge() {
    let bank = |column| (0..9).map(move |row| End::cell((column, row)));
    for shape in SHAPES {
        let map = Map::builder()
            .grid(Grid::from_fn(shape, (20, 9), |_| Cell::open()).unwrap())
            .edges([Edge::between(bank(9), bank(10)).offset(30), Edge::new("9,8", "10,8")]);
        let (map, rules) = (map.build().unwrap(), Rules::new());
        let [from, to, bridge] = cells(&map, ["0,0", "19,0", "10,8"]);
        let line = map.query(&rules).smooth(map.route(from, to).unwrap()).unwrap();
        assert!(line.waypoints().any(|node| node == bridge), "{shape:?}");
    }
}

#[test]
fn a_walker_goes_round_a_wall_that_is_put_in_its_way() {
    let grid = Grid::from_rows(Shape::Square4, [], &["...", "..."]).unwrap();
    let (mut map, rules) = (Map::builder().grid(grid).build().unwrap(), Rules::new());
    let [from, next, to] = cells(&map, ["0,0", "1,0", "2,0"]);
    let mut walker = Walker::new(&map, from, 1).unwrap();
    walker.travel_to(map.query(&rules), to).unwrap();
    walker.advance(map.query(&rules), 0.25).unwrap();
    map.edit(|edit| edit.set_edge(Edge::new(from, next).wall())).unwrap();
    walker.advance(map.query(&rules), 3.5).unwrap();
    assert!(walker.is_moving());
    walker.advance(map.query(&rules), 1).unwrap();
    assert_eq!(walker.pos(), map.pos(to).unwrap());
}

#[test]
fn check_knows_ledges_doors_and_links_that_were_meant_as_edges() {
    let concerns = |rest: &str| {
        let map = Map::from_ron(&format!(r#"(grid: (shape: Square4, rows: ["..."]), {rest})"#)).unwrap();
        map.check().iter().map(|warning| warning.concern).collect::<Vec<_>>()
    };
    assert_eq!(concerns(r#"edges: [(from: "1,0", to: "2,0", one_way: true)]"#), [Concern::Trap]);
    assert_eq!(concerns(r#"edges: [(along: ["0,0", "1,0", "2,0"], offset: -2)]"#), [Concern::OffsetCutShort]);
    assert_eq!(concerns(r#"flags: "key", edges: [(from: "1,0", to: "2,0", needs: "key")]"#), []);
    let door = r#"links: [(from: "1,0", to: "2,0", distance: 1, needs: "key")]"#;
    assert_eq!(concerns(door), [Concern::LinkMeantAsEdge]);
    assert_eq!(concerns(&format!(r#"{door}, edges: [(from: "1,0", to: "2,0", wall: true)]"#)), []);
}

#[cfg(feature = "svg")]
#[test]
fn a_drawing_shows_and_explains_each_kind_of_edge() {
    let mut map = Map::from_ron(VALLEY).unwrap();
    let more = [Edge::new("0,2", "1,2").wall(), Edge::new("0,0", "1,0").one_way()];
    map.edit(|edit| more.into_iter().try_for_each(|edge| edit.set_edge(edge))).unwrap();
    let svg = downhill::Drawing::new(map.query(&Rules::new())).to_svg().unwrap();
    for meaning in ["thin wall", "crossing +4", "road ×0.5", "door", "closed gate", "ledge", "one way"] {
        assert!(svg.contains(meaning), "{meaning}");
    }
}
