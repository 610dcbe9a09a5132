//! The colony, played without a window.

use super::*;

const FRAME: f32 = 1.0 / 60.0;

/// Lets time pass until nobody walks or works. Gives the least gap between two dwarves meanwhile.
fn settle(colony: &mut Colony) -> Result<f64> {
    let is_still = |colony: &Colony| colony.dwarves.iter().all(|it| !it.walker.is_moving() && it.job.is_none());
    let mut least = f64::INFINITY;
    for _ in 0..60 * 60 {
        let was_still = is_still(colony);
        colony.update(FRAME)?;
        for (me, dwarf) in colony.dwarves.iter().enumerate() {
            let gaps = colony.others(me).map(|other| other.walker.pos().distance(dwarf.walker.pos()));
            least = gaps.fold(least, f64::min);
        }
        if was_still && is_still(colony) {
            return Ok(least);
        }
    }
    panic!("someone is still busy after a minute");
}

/// Has the first two dwarves change places, and gives how near they came.
fn swap(cells: [(i32, i32); 2]) -> Result<f64> {
    let mut colony = Colony::new()?;
    let tiles = [colony.map.cell(cells[0])?, colony.map.cell(cells[1])?];
    colony.dwarves.truncate(2);
    for (dwarf, (from, to)) in colony.dwarves.iter_mut().zip([(tiles[0], tiles[1]), (tiles[1], tiles[0])]) {
        dwarf.walker.place(&colony.map, from)?;
        dwarf.walker.travel_to(colony.map.query(&colony.rules), to)?;
    }
    let least = settle(&mut colony)?;
    assert_eq!([colony.dwarves[1].spot(), colony.dwarves[0].spot()], tiles);
    Ok(least)
}

#[test]
fn dwarves_sidestep_in_a_hall_and_squeeze_past_in_a_corridor() -> Result<()> {
    for east in [18, 19, 20] {
        let gap = swap([(13, 3), (east, 3)])?;
        assert!(gap > 0.6, "{gap}");
        assert!(swap([(17, 8), (east + 1, 8)])? < 0.2);
    }
    Ok(())
}

#[test]
fn dwarves_who_go_the_same_way_walk_in_file() -> Result<()> {
    let mut colony = Colony::new()?;
    colony.select(|index| index < 2);
    colony.click(colony.map.cell((20, 1))?)?;
    let gap = settle(&mut colony)?;
    assert!(gap > 0.6, "{gap}");
    Ok(())
}

#[test]
fn a_click_on_a_wall_leads_beside_it_and_a_locked_door_says_so() -> Result<()> {
    let mut colony = Colony::new()?;
    colony.click(colony.map.cell((7, 2))?)?;
    settle(&mut colony)?;
    assert_eq!((colony.dwarves[0].spot(), &*colony.news), (colony.map.cell((7, 3))?, "A wall is in Brokk's way."));
    // The cistern is nearer this tile in a straight line than the door is.
    colony.click(colony.map.cell((25, 4))?)?;
    colony.update(0.1)?;
    colony.toggle_lock();
    settle(&mut colony)?;
    let outside = colony.map.cell((20, 3))?;
    assert_eq!((colony.dwarves[0].spot(), &*colony.news), (outside, "A locked door is in Brokk's way."));
    Ok(())
}

#[test]
fn a_wall_divides_a_room_and_mining_joins_it_again() -> Result<()> {
    let mut colony = Colony::new()?;
    let (entrance, neck, pocket) = (colony.map.id("entrance")?, colony.map.cell((4, 12))?, colony.map.id("cellar")?);
    for (key, is_joined) in [(KeyCode::Key3, false), (KeyCode::Key2, true)] {
        colony.press(key);
        colony.click(neck)?;
        settle(&mut colony)?;
        assert_eq!(colony.map.room(entrance)? == colony.map.room(pocket)?, is_joined);
    }
    Ok(())
}

#[test]
fn any_play_comes_to_rest_with_each_dwarf_on_open_ground() -> Result<()> {
    use KeyCode::{A, Key1, Key2, Key3, Key4, L};
    for seed in 0..40 {
        let (mut colony, mut rng) = (Colony::new()?, fastrand::Rng::with_seed(seed));
        for _ in 0..60 {
            let one = rng.usize(..colony.dwarves.len());
            colony.select(|index| index == one);
            colony.press([A, A, Key1, Key1, Key1, Key2, Key3, Key4, L][rng.usize(..9)]);
            let near = colony.map.node(colony.dwarves[rng.usize(..4)].walker.node())?.cell().unwrap();
            let reach = [1, 3, 20][rng.usize(..3)];
            let cell = (near.0 + rng.i32(-reach..=reach), near.1 + rng.i32(-reach..=reach));
            colony.click(colony.map.cell((cell.0.clamp(0, 27), cell.1.clamp(0, 15)))?)?;
            (0..rng.u32(..90)).try_for_each(|_| colony.update(FRAME))?;
        }
        settle(&mut colony)?;
        for (me, dwarf) in colony.dwarves.iter().enumerate() {
            let (here, query) = (dwarf.spot(), colony.map.query(&colony.rules));
            assert!(!colony.map.node(here)?.is_wall(), "seed {seed}");
            let is_free = |tile| colony.others(me).all(|other| other.spot() != tile);
            assert!(is_free(here) || query.nearest(here, Goals::Where(&is_free), None).is_err(), "seed {seed}");
        }
    }
    Ok(())
}
