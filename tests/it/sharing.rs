//! One map, used from several threads or from inside its own queries.

use downhill::{Cell, Error, Field, Grid, Map, NodeId, Range, Route, Rules, Search, Shape, Step};
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};

fn board() -> (Map, Vec<[NodeId; 2]>) {
    let mut rng = fastrand::Rng::with_seed(1);
    let grid = Grid::from_fn(Shape::Square8, (40, 40), |_| if rng.u8(..5) == 0 { Cell::wall() } else { Cell::open() });
    let map = Map::builder().grid(grid.unwrap()).build().unwrap();
    let trips = (0..300).map(|_| [(); 2].map(|()| map.cell((rng.i32(0..40), rng.i32(0..40))).unwrap())).collect();
    (map, trips)
}

const _: () = {
    const fn fits_a_component<T: Send + Sync + Clone + 'static>() {}
    fits_a_component::<(Map, Rules, Route, Range, Field, Search, Error)>();
};

#[test]
fn threads_that_share_a_map_get_the_routes_of_one() {
    let (map, trips) = board();
    let routes = || trips.iter().map(|&[from, to]| map.route(from, to)).collect::<Vec<_>>();
    let alone = routes();
    std::thread::scope(|scope| {
        for _ in 0..6 {
            scope.spawn(|| assert_eq!(routes(), alone));
        }
    });
}

#[test]
fn a_querys_closure_can_query_the_same_map() {
    let ((map, trips), rules) = (board(), Rules::new());
    let by_route = |step: &Step| map.route(step.from, step.to).ok().map(|route| route.cost());
    for &[from, to] in &trips[..20] {
        let nested = map.query(&rules).price(&by_route).price_floor(1.0).route(from, to);
        let cost = |route: Route| route.cost() as f32;
        assert_eq!(nested.map(cost), map.route(from, to).map(cost));
    }
}

#[test]
fn a_closure_that_panics_leaves_the_map_usable() {
    let ((map, trips), rules) = (board(), Rules::new());
    for &[from, to] in &trips[..20] {
        let Ok(before) = map.route(from, to) else { continue };
        let panics = |step: &Step| if step.to == to { resume_unwind(Box::new(())) } else { Some(step.cost) };
        assert!(catch_unwind(AssertUnwindSafe(|| map.query(&rules).price(&panics).route(from, to))).is_err());
        assert_eq!(map.route(from, to), Ok(before));
    }
}
