//! A few roads or stairs leave the heuristic sharp, and true.

use crate::plain::{AS_BUILT, Judge, SHAPES, Style, Twin, for_seeds};
use downhill::{Cell, Edge, Grid, Link, Map, Rules, Shape};

#[test]
fn routes_beside_a_few_roads_are_the_cheapest() {
    for_seeds(20, |rng| {
        let (size, shape) = (rng.usize(4000..6000), SHAPES[rng.usize(..SHAPES.len())]);
        let style = Style::new(rng, size);
        let mut style = [style, style.storeyed(rng)][rng.usize(..2)].mostly_uniform(rng);
        let mut world = style.board(rng, shape);
        world.terrains[0] = Some([0.25, 0.5, 0.8][rng.usize(..3)]);
        for _ in 0..rng.usize(1..=2) {
            let mut cell = rng.usize(..world.cells());
            let side = rng.usize(..6);
            for _ in 0..12 {
                world.places[cell].terrain = Some(0);
                let sides = world.sides(cell);
                cell = sides[if rng.u8(..4) == 0 { rng.usize(..6) } else { side } % sides.len()];
            }
        }
        let mut twin = Twin::new(world, AS_BUILT);
        for _ in 0..3 {
            Judge::with(&twin, &style.traveller(rng, &twin.world), |judge| {
                judge.check_routes(rng, 15);
                judge.check_strategies(rng);
                judge.check_nearest(rng);
            });
            twin.edit(rng, &style, 6);
        }
    });
}

fn expanded(map: &Map, from: &str, to: &str) -> usize {
    map.query(&Rules::new()).search(map.id(from).unwrap(), map.id(to).unwrap()).unwrap().expanded
}

#[test]
fn a_road_does_not_widen_a_search_that_has_no_use_for_it() {
    let grid = Grid::from_fn(Shape::HexOddRows, (100, 100), |_| Cell::open()).unwrap();
    let mut map = Map::builder().terrain("road", 0.5).grid(grid).build().unwrap();
    let bare = expanded(&map, "0,80", "99,90");
    map.edit(|edit| edit.set_edge(Edge::along((30..=70).map(|column| format!("{column},5"))).terrain("road"))).unwrap();
    for map in [&Map::from_ron(&map.to_ron()).unwrap(), &map] {
        assert_eq!(expanded(map, "0,80", "99,90"), bare);
        assert_eq!(map.route(map.id("20,5").unwrap(), map.id("80,5").unwrap()).unwrap().cost(), 40.0);
    }
}

#[test]
fn eight_stairs_between_floors_that_lie_side_by_side_lead_the_search() {
    let cell = |(column, _)| if column == 100 { Cell::wall() } else { Cell::open() };
    let stairs = (1..=8).map(|at| Link::new(format!("50,{}", 10 * at), format!("151,{}", 10 * at)).distance(2));
    let grid = Grid::from_fn(Shape::HexOddRows, (201, 100), cell).unwrap();
    let map = Map::builder().grid(grid).links(stairs).build().unwrap();
    let count = expanded(&map, "0,0", "200,99");
    assert!(count < 300, "{count}");
}
