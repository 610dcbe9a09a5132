//! Known answers on maps that change, goals out of reach, and searches in slices.

use downhill::{Cell, Error, Goals, Grid, Link, Map, Node, NodeId, Outcome, Presence, Rules, Shape};

/// Nodes named by one letter each, in a row, with links of stated distance.
pub fn lettered(links: &[(&str, f64)]) -> Map {
    let letters: std::collections::BTreeSet<char> = links.iter().flat_map(|link| link.0.chars()).collect();
    let nodes = (0..).zip(letters).map(|(x, letter)| Node::new(letter.to_string(), (x, 0)));
    let links = links.iter().map(|&(ends, distance)| Link::new(&ends[..1], &ends[1..]).name(ends).distance(distance));
    Map::builder().nodes(nodes).links(links).build().unwrap()
}

pub fn ids<const N: usize>(map: &Map, names: [&str; N]) -> [NodeId; N] {
    names.map(|name| map.id(name).unwrap())
}

/// A straight road from S to G, and the two ends of a pipe that would beat it.
fn road() -> Map {
    let nodes = [("S", 0), ("G", 10), ("P", -2), ("Q", 11)].map(|(name, x)| Node::new(name, (x, 0)));
    let links = [("S", "G"), ("S", "P"), ("Q", "G")].map(|(from, to)| Link::new(from, to));
    Map::builder().nodes(nodes).links(links).build().unwrap()
}

fn add_pipe(map: &mut Map) {
    map.edit(|edit| edit.add_link(Link::new("P", "Q").jump().one_way())).unwrap();
}

/// An open board with `ring` all round the cell (300, 300), which holds food.
fn ringed(ring: &Cell) -> (Map, [NodeId; 2]) {
    let cell = |(column, row): (i32, i32)| match (column - 300).abs().max((row - 300).abs()) {
        0 => Cell::open().tags(["food"]),
        1 => ring.clone(),
        _ => Cell::open(),
    };
    let map = Map::builder().grid(Grid::from_fn(Shape::Square8, (600, 600), cell).unwrap()).build().unwrap();
    let ends = ids(&map, ["0,0", "300,300"]);
    (map, ends)
}

#[test]
fn a_route_reports_itself_broken_and_the_next_goes_round() {
    let map = lettered(&[("AB", 1.0), ("BC", 1.0), ("AD", 3.0), ("DC", 3.0)]);
    let ([a, b, c], mut rules) = (ids(&map, ["A", "B", "C"]), Rules::new());
    let route = map.route(a, c).unwrap();
    assert_eq!((route.cost(), map.query(&rules).first_break(&route)), (2.0, None));
    rules.set_presence(b, Presence::Blocked);
    assert_eq!(map.query(&rules).first_break(&route), Some(0));
    assert_eq!(map.query(&rules).cost(a, c), Ok(6.0));
}

#[test]
fn a_removed_nodes_id_is_not_the_next_nodes() {
    let mut map = lettered(&[("AB", 1.0)]);
    let [a, b] = ids(&map, ["A", "B"]);
    map.edit(|edit| edit.remove_node(b)).unwrap();
    let c = map.edit(|edit| edit.add_node(Node::new("C", (1, 0)))).unwrap();
    assert_eq!(map.node(a).unwrap().links().count(), 0);
    assert_eq!((map.route(a, b), map.route(a, c)), (Err(Error::NoSuchNode), Err(Error::Unreachable)));
}

#[test]
fn ids_differ_when_one_batch_empties_a_slot_and_fills_it_again() {
    let mut map = lettered(&[("AB", 1.0)]);
    let batch = map.edit(|edit| {
        let (node, link) = (edit.add_node(Node::new("C", (0, 1)))?, edit.add_link(Link::new("A", "B"))?);
        edit.remove_link(link)?;
        edit.add_link(Link::new("B", "A"))?;
        edit.remove_node(node)?;
        edit.add_node(Node::new("D", (0, 1))).map(|_| (node, link))
    });
    let (node, link) = batch.unwrap();
    assert_eq!((map.node(node).err(), map.link(link).err()), (Some(Error::NoSuchNode), Some(Error::NoSuchLink)));
}

#[test]
fn a_new_pipe_is_taken_prepared_or_not() {
    for setup in [crate::plain::AS_BUILT, Map::prepare] {
        let mut map = road();
        setup(&mut map);
        let [start, goal] = ids(&map, ["S", "G"]);
        assert_eq!(map.route(start, goal).unwrap().cost(), 10.0);
        add_pipe(&mut map);
        assert_eq!(map.route(start, goal).unwrap().cost(), 3.0);
    }
}

#[test]
fn a_search_of_one_node_a_slice_ends_in_the_one_shot_route_and_stays_ended() {
    let (mut map, rules) = (road(), Rules::new());
    add_pipe(&mut map);
    let ([start, goal], query) = (ids(&map, ["S", "G"]), map.query(&rules));
    let (mut search, whole) = (query.begin(start, goal).unwrap(), query.search(start, goal).unwrap());
    for _ in 1..whole.expanded {
        assert_eq!(search.advance(query, 1).unwrap().outcome, Outcome::Searching);
    }
    for _ in 0..3 {
        assert_eq!(search.advance(query, 1), Ok(&whole));
    }
    assert_eq!(whole.outcome.into_route().unwrap().nodes(), ids(&map, ["S", "P", "Q", "G"]));
}

#[test]
fn an_edit_or_new_rules_between_slices_restart_the_search() {
    let (mut map, mut rules) = (road(), Rules::new());
    let [start, goal, pipe] = ids(&map, ["S", "G", "P"]);
    let mut search = map.query(&rules).begin(start, goal).unwrap();
    search.advance(map.query(&rules), 1).unwrap();
    add_pipe(&mut map);
    assert_eq!(search.best_so_far(map.query(&rules)), Err(Error::Stale));
    assert_eq!(search.advance(map.query(&rules), 99).unwrap().forward_cost, Some(3.0));
    rules.set_presence(pipe, Presence::Blocked);
    assert_eq!(search.advance(map.query(&rules), 99).unwrap().forward_cost, Some(10.0));
    assert_eq!((search.restarts(), search.revision()), (2, 1));
    map.edit(|edit| edit.remove_node(goal)).unwrap();
    assert_eq!(search.advance(map.query(&rules), 99), Err(Error::NoSuchNode));
}

#[test]
fn a_spent_cap_is_not_unreachable() {
    let (map, rules) = (lettered(&[("AB", 1.0), ("BC", 1.0)]), Rules::new());
    let ([a, c], query) = (ids(&map, ["A", "C"]), map.query(&rules).max_expansions(1));
    assert_eq!(query.route(a, c), Err(Error::Unfinished));
    assert_eq!(query.nearest(a, c, None), Err(Error::Unfinished));
    assert_eq!(query.partial().search(a, c).unwrap().outcome, Outcome::Searching);
    assert_eq!(query.max_expansions(3).cost(a, c), Ok(2.0));
}

#[test]
fn seventy_thousand_queries_give_one_route() {
    let map = lettered(&[("AB", 1.0), ("BC", 1.0)]);
    let [a, b, c] = ids(&map, ["A", "B", "C"]);
    assert!((0..70_000).all(|_| map.route(a, c).unwrap().nodes() == [a, b, c]));
}

#[test]
fn a_goal_behind_walls_or_locked_doors_is_refused_with_no_node_expanded() {
    for ring in [Cell::wall(), Cell::open().needs(["key"]), Cell::open().blocks_until(["key"])] {
        let ((map, [start, goal]), rules) = (ringed(&ring), Rules::new());
        let query = map.query(&rules).max_expansions(0);
        let report = query.search(start, goal).unwrap();
        assert_eq!((report.outcome, report.expanded), (Outcome::Unreachable, 0));
        assert_eq!(query.reachable(start, goal), Ok(false));
        assert_eq!(query.nearest(start, Goals::Tag("food"), None), Err(Error::Unreachable));
    }
}

#[test]
fn the_nearest_goal_in_another_room_is_refused_at_once_among_one_way_links() {
    let nodes = (0..50).map(|x| Node::new(x.to_string(), (x, 0)));
    let links = (1..49).map(|x| Link::new((x - 1).to_string(), x.to_string()).one_way());
    let map = Map::builder().nodes(nodes).links(links).build().unwrap();
    let [start, goal] = ids(&map, ["0", "49"]);
    assert_eq!(map.query(&Rules::new()).max_expansions(0).nearest(start, goal, None), Err(Error::Unreachable));
}

#[test]
fn a_tap_on_a_wall_floods_nothing() {
    let ((map, [start, goal]), rules) = (ringed(&Cell::wall()), Rules::new());
    let report = map.query(&rules).partial().search(start, goal).unwrap();
    assert!(
        matches!(report.outcome, Outcome::Partial(route) if map.pos(route.goal()).unwrap().distance(map.pos(goal).unwrap()) == 2.0)
    );
    assert!(report.expanded < 2000, "{} nodes expanded", report.expanded);
}

#[test]
fn a_repair_redoes_only_what_changed() {
    let ((mut map, [start, goal]), rules) = (ringed(&Cell::open()), Rules::new());
    let mut field = map.query(&rules).field(goal).unwrap();
    let range = map.query(&rules).range(start, 3).unwrap();
    let [near, wall] = ids(&map, ["0,1", "2,2"]);
    for walled in [true, false] {
        map.edit(|edit| edit.set_wall(wall, walled)).unwrap();
        assert_eq!(field.cost(map.query(&rules), start), Err(Error::Stale));
        assert_eq!(range.route(map.query(&rules), near), Err(Error::Stale));
        assert!((1..20).contains(&field.repair(map.query(&rules)).unwrap()));
        assert_eq!(field.repair(map.query(&rules)), Ok(0));
    }
}

#[test]
fn a_field_catches_up_with_more_edits_than_the_map_remembers_and_with_a_clone() {
    let (mut map, rules) = (lettered(&[("AB", 1.0), ("BC", 1.0)]), Rules::new());
    let [a, b, c] = ids(&map, ["A", "B", "C"]);
    let (mut field, mut clone) = (map.query(&rules).field(c).unwrap(), map.clone());
    map.edit(|edit| edit.set_offset(b, 5)).unwrap();
    (1..=70_000).try_for_each(|offset| map.edit(|edit| edit.set_offset(a, offset))).unwrap();
    clone.edit(|edit| edit.set_offset(c, 1)).unwrap();
    for (map, cost) in [(&map, 7.0), (&clone, 3.0)] {
        field.repair(map.query(&rules)).unwrap();
        assert_eq!(field.cost(map.query(&rules), a), Ok(cost));
    }
}

#[test]
fn only_an_edit_that_changes_something_bumps_the_revision() {
    let mut map = lettered(&[("AB", 1.0)]);
    let [a, b] = ids(&map, ["A", "B"]);
    map.edit(|edit| edit.set_offset(a, 0)).unwrap();
    assert!(map.edit(|edit| [a, b].into_iter().try_for_each(|node| edit.remove_node(node))).is_err());
    assert_eq!((map.revision(), map.node_count()), (0, 2));
    map.edit(|edit| edit.set_offset(a, 1).and_then(|()| edit.set_offset(b, 1))).unwrap();
    assert_eq!(map.revision(), 1);
}

#[test]
fn a_diagonal_passes_between_uncleared_stages_but_not_walls_or_locked_doors_wherever_it_is() {
    for (column, row) in (0..18).flat_map(|column| (0..18).map(move |row| (column, row))) {
        let [near, far, door, other] =
            [(0, 0), (1, 1), (1, 0), (0, 1)].map(|(x, y)| ((column + x) % 18, (row + y) % 18));
        let cell = |cell| match cell {
            _ if cell == near || cell == far => Cell::open(),
            _ if cell == door || cell == other => Cell::open().blocks_until(["key"]),
            _ => Cell::wall(),
        };
        let grid = Grid::from_fn(Shape::Square8, (18, 18), cell).unwrap().wrap_x().wrap_y();
        let mut map = Map::builder().grid(grid).build().unwrap();
        let [near, far, door] = [near, far, door].map(|cell| map.cell(cell).unwrap());
        let stage = Cell::open().blocks_until(["key"]);
        for cell in [Cell::wall(), stage.clone(), stage.clone().needs(["key"]), stage.clone()] {
            map.edit(|edit| edit.set_cell(door, cell.clone())).unwrap();
            assert_ne!(map.area(near), map.area(far));
            let reachable = map.query(&Rules::new()).max_expansions(0).reachable(near, far);
            assert_eq!(reachable, Ok(cell == stage), "at {column},{row}");
        }
    }
}

#[test]
fn a_favoured_cell_does_not_open_the_corners_of_blocked_terrain() {
    let map = downhill::Map::from_ron(
        r#"(terrains: {"lava": "blocked"}, grid: (shape: Square8, legend: {'.': (), '~': (terrain: "lava")}, rows: [".~.", "...", "..."]))"#,
    )
    .unwrap();
    let [from, to, far] = [(0, 0), (1, 1), (2, 2)].map(|cell| map.cell(cell).unwrap());
    let mut rules = downhill::Rules::new();
    rules.set_offset(far, -0.5).unwrap();
    assert_eq!(map.query(&rules).cost(from, to), Ok(2.0));
}
